"""The Hortora garden's recorded retrievals and judgements, replayed."""

import json
import tarfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePosixPath

import pytest

from quoth import Provenance, Source, usage

OUTCOMES = ["failure", "partial", "success"]


def name_of(hit):
    path = PurePosixPath(hit["id"])
    return path.stem if path.name.startswith("GE-") else hit["id"].removesuffix(".md")


@pytest.mark.slow
def test_replayed_lineage_equals_the_files_both_ways(repo, data):
    folder = data / "hortora-garden"
    searches = []
    with tarfile.open(folder / "retrieval-runs.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            for result in json.load(archive.extractfile(member))["results"]:
                names = [name_of(hit) for hit in result["entries"]]
                searches.append((result["scenario_id"], result["query_text"], names))
    judgements = json.loads((folder / "baseline_scores.json").read_bytes())
    judged = defaultdict(dict)
    for name, scenarios in judgements.items():
        for scenario, judgement in scenarios.items():
            judged[scenario][name] = OUTCOMES[judgement["benchmark_score"]]
    returned = {name for _, _, names in searches for name in names}
    assert (len(searches), len(returned), sum(map(len, judged.values()))) == (616, 500, 724)

    everything = sorted(returned | set(judgements))
    repo.record_many([Source(name=name) for name in everything], Provenance(run="garden"))

    def replay(scenario):
        for work, query, names in searches:
            if work == scenario:
                usage.record_retrieval(repo, query, sources=names, work=work, engine="hortora")
        outcomes = judged[scenario]
        usage.record_use(repo, scenario, sources=list(outcomes))
        for outcome in set(outcomes.values()):
            names = [name for name in outcomes if outcomes[name] == outcome]
            usage.record_outcome(repo, scenario, outcome, sources=names)

    with ThreadPoolExecutor(7) as pool:
        list(pool.map(replay, list(judged)))
        now, some = repo.now(), everything[::5]
        lineages = list(pool.map(lambda n: usage.lineage(now, source=n, limit=None), some))
    for scenario, outcomes in judged.items():
        found = usage.lineage(now, work=scenario, limit=None)
        title = {entry.id: entry.title for entry in found.retrieved}
        assert {use.entry.title: use.outcome for use in found.uses} == outcomes
        assert [
            (each.query, [title[id] for id in each.returned]) for each in found.retrievals[::-1]
        ] == [(q, list(dict.fromkeys(names))) for s, q, names in searches if s == scenario]
    for name, found in zip(some, lineages, strict=True):
        assert {use.work: use.outcome for use in found.uses} == {
            scenario: outcomes[name] for scenario, outcomes in judged.items() if name in outcomes
        }
        assert Counter(each.work for each in found.retrievals) == Counter(
            scenario for scenario, _, names in searches if name in names
        )
    summary = usage.summary(now)
    totals = summary.totals
    assert (totals.failures, totals.partials, totals.successes) == (351, 265, 108)
    assert (summary.funnel.retrieved, summary.funnel.used) == (500, len(returned & set(judgements)))
