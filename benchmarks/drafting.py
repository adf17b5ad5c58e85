"""A draft of 1,000 changes, beside a small graph and a large one whose views are ready."""

import json
from functools import partial
from itertools import cycle
from statistics import median
from uuid import uuid4

import inputs
from loads import growing, loaded
from rig import in_turn, quiet, timed

QUESTION = "MATCH (a {name: $name})-[r:calls]->(b) RETURN b.name, r.confidence"


def drafts(rig):
    """Seconds to show a draft, to approve it, and to load as much; milliseconds of a question."""
    repos = {"small": rig.repo("large", f"drafts-{uuid4().hex[:8]}"), "large": growing(rig)}
    size = rig.size(10_000, 1_000)
    loaded(rig, inputs.claims(rig, size), repos["small"].graph, created=size)
    for name, repo in repos.items():
        command = partial(rig.command, "large", "--graph", repo.graph)
        yield name, compare(repo, rig.folder, rig.size(1_000, 50), command, rig.size(4, 1))


def compare(repo, folder, changes, command, rounds):
    """No check is saved, so none of the time is a check's own. The first round is not counted.

    A load and an approval both end with the view up to date. `first_question` lays the draft over
    the view, and `question_ms` is of the questions after that.
    """
    # Another section gives some of these entities other names.
    now = repo.now()
    names = [next(now.beliefs(subject=inputs.entity(number))).subject for number in range(changes)]
    draft, question_ms = repo.draft("next"), {}
    _asking(repo, names)()
    quiet()
    times = {way: [] for way in ("load", "show", "show_command", "first_question", "approve")}
    for turn in range(rounds + 1):
        times["load"].append(timed(repo.load, _file(folder, names)))
        (report,) = draft.load(_file(folder, names))
        times["show"].append(timed(repo.show_draft, "next"))
        seconds, _, output = command("draft", "show", "next", "--json")
        assert json.loads(output)["gained"] == report.created == changes
        times["show_command"].append(seconds)
        times["first_question"].append(timed(_asking(draft, names)))
        if turn == rounds:
            for way, each in (("draft", draft), ("live", repo)):
                question_ms |= in_turn({way: _asking(each, names)}, 50 * rounds, 25 * rounds)
        # Others go on asking the graph while a draft waits.
        _asking(repo, names)()
        times["approve"].append(timed(repo.approve_draft, "next"))
    seconds = {way: round(median(taken[1:]), 3) for way, taken in times.items()}
    return {"changes": changes, **seconds, "question_ms": question_ms}


def _file(folder, names):
    """A new source, which gives each of these entities one more link."""
    path = folder / f"{uuid4().hex}.jsonl"
    claims = ({"subject": each, "predicate": "calls", "object": path.stem} for each in names)
    path.write_text("".join(json.dumps(claim) + "\n" for claim in claims))
    return path


def _asking(repo, names):
    turns = cycle(names)
    return lambda: repo.now().query(QUESTION, {"name": next(turns)}).rows[0]
