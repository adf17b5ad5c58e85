"""When a verdict on a version of a source withdraws the source, and for which extractors."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from quoth.beliefs.evidence import Evidence, Judgement
from quoth.format.record import commit_of


class WrongVersion(NamedTuple):
    """A version of a source whose latest verdict is `wrong`. `id` is that of its node."""

    id: str
    name: str
    digest: str | None


class Withdrawal(NamedTuple):
    """A source that has `wrong` versions. With a `verdict`, that one keeps its claims out.

    The extractors in `read_since` have made a whole reading of a newer version.
    """

    wrong: tuple[WrongVersion, ...]
    verdict: Judgement | None
    read_since: frozenset[str | None]

    def keeping_out(self, claim: Evidence, own: Judgement | None) -> Judgement | None:
        """The verdict by which one of the source's claims is withdrawn, given its `own` verdict."""
        if self.verdict is None or claim.extractor in self.read_since or claim.correction:
            return None
        found_right = own and own.verdict == "right" and own.place > self.verdict.place
        return None if found_right else self.verdict


def withdrawal(name: str, versions: Sequence[Mapping[str, Any]]) -> Withdrawal | None:
    """From a source's versions, as `beliefs/judged_sources` gives them."""
    # Each is a commit, the order within it, the version, and an extractor or a verdict.
    events: list[tuple[int, int, int, Mapping[str, Any], Judgement | str | None]] = []
    for version in versions:
        made = version["commit"]
        events.append((made, 0, made, version, None))
        events += [(commit_of(at), 1, at, version, None) for at in version["arrivals"]]
        events += [(commit, 2, made, version, by) for commit, by in version["readings"]]
        for place, id, word in version["verdicts"]:
            events.append((commit_of(place), 3, place, version, Judgement(place, id, word, False)))
    current: str | None = None
    wrong: dict[str, Judgement] = {}
    verdict: Judgement | None = None
    read_since: set[str | None] = set()
    for _, sort, _, version, detail in sorted(events, key=lambda event: event[:3]):
        id = version["id"]
        if sort < 2:
            current = id
        elif not isinstance(detail, Judgement):
            read_since.add(detail)
        elif detail.verdict == "wrong":
            wrong[id] = detail
        elif wrong.pop(id, None) == verdict or id == current:
            verdict = None
        if current in wrong:
            verdict, read_since = wrong[current], set()
    found = tuple(
        WrongVersion(each["id"], name, each["digest"]) for each in versions if each["id"] in wrong
    )
    return Withdrawal(found, verdict, frozenset(read_since)) if found else None
