"""A draft of 1,000 changes, beside a small graph and a large one whose views are ready."""

import json
from functools import partial
from itertools import cycle
from statistics import median

import inputs
from loads import loaded, warm
from rig import in_turn, timed

QUESTION = "MATCH (a {name: $name})-[r:calls]->(b) RETURN b.name, r.confidence"


def drafts(rig):
    """Seconds to show a draft, to approve it, and to load as much; milliseconds of a question."""
    warm(rig)
    sizes = {"small": rig.size(10_000, 1_000), "large": rig.size(1_000_000, 2_000)}
    for name, size in sizes.items():
        graph = f"drafts-{name}"
        loaded(rig, inputs.claims(rig, size), graph, created=size)
        command = partial(rig.command, "large", "--graph", graph)
        repo, changes = rig.repo("large", graph), rig.size(1_000, 50)
        yield name, {"claims": size, **compare(repo, rig.folder, changes, command)}


def compare(repo, folder, changes, command, rounds=5):
    """No check is saved, so none of the time is a check's own. The first round is not counted."""
    names = [inputs.entity(number) for number in range(changes)]
    repo.now().query(QUESTION, {"name": names[0]})
    times = {way: [] for way in ("load", "show", "show_command", "first_question", "approve")}
    for turn in range(rounds + 1):
        draft = repo.draft("next")
        times["load"].append(timed(repo.load, _file(folder, names, f"live{turn}")))
        assert draft.load(_file(folder, names, f"drafted{turn}")).created == changes
        times["show"].append(timed(repo.show_draft, "next"))
        seconds, _, output = command("draft", "show", "next", "--json")
        assert json.loads(output)["gained"] == changes
        times["show_command"].append(seconds)
        times["first_question"].append(timed(_asking(draft, names)))
        if turn == rounds:
            asked = {
                way: in_turn({way: _asking(each, names)}, 50, 100)[way]
                for way, each in (("draft", draft), ("live", repo))
            }
            in_turns = in_turn(
                {"draft": _asking(draft, names), "live": _asking(repo, names)}, 5, 20
            )
        times["approve"].append(timed(repo.approve_draft, "next"))
    seconds = {way: round(median(taken[1:]), 3) for way, taken in times.items()}
    return {**seconds, "question_ms": asked, "question_in_turn_ms": in_turns}


def _file(folder, names, version):
    path = folder / f"{version}.jsonl"
    claims = ({"subject": each, "predicate": "calls", "object": version} for each in names)
    path.write_text("".join(json.dumps(claim) + "\n" for claim in claims))
    return path


def _asking(repo, names):
    turns = cycle(names)
    return lambda: repo.now().query(QUESTION, {"name": next(turns)}).rows[0]
