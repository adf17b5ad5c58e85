"""Why a draft cannot be approved as the graph stands."""

from collections.abc import Iterator, Sequence

from quoth.checks import CheckResult
from quoth.ledger import Held, Reader, Writer, loaded_since, stale_steps, users_changes
from quoth.model.base import Frozen
from quoth.model.errors import Conflict

_IN_MESSAGE = 10


class Obstacle(Frozen):
    """A cause that bars approval. `change` is the id of the claim that it concerns, if any."""

    cause: str
    change: str | None = None


class NotApprovable(Conflict):
    """A draft cannot be approved. `obstacles` holds the first thousand causes."""

    code = "not_approvable"

    def __init__(self, message: str, obstacles: Sequence[Obstacle] = ()) -> None:
        super().__init__(message)
        self.obstacles = tuple(obstacles)


def refusal(name: str, found: Sequence[Obstacle]) -> NotApprovable:
    causes = list(dict.fromkeys(each.cause for each in found))
    lines = [f"Draft {name} cannot be approved, because the graph has changed:"]
    lines += [f"  {cause}" for cause in causes[:_IN_MESSAGE]]
    lines += ["  ... and more."] * (len(causes) > _IN_MESSAGE)
    lines.append("Nothing was written. Run the draft's command again, or leave those changes out.")
    return NotApprovable("\n".join(lines), found)


def failing(name: str, failed: Sequence[CheckResult]) -> NotApprovable:
    found = [
        Obstacle(cause=f"{each.name}: {'it could not run' if each.error else 'it adds rows'}.")
        for each in failed
    ]
    lines = [f"Draft {name} fails these checks:", *(f"  {each.cause}" for each in found)]
    lines.append(
        f"Nothing was written. `quoth draft show {name}` says more. To approve it anyway, give a "
        "reason, which is recorded."
    )
    return NotApprovable("\n".join(lines), found)


def obstacles(writer: Writer, head: Reader, held: Held) -> Iterator[Obstacle]:
    """All that would keep a draft's steps from being applied after the commit of `head`."""
    for source, extractor in loaded_since(head, held):
        by = f" by {extractor}" if extractor else ""
        yield Obstacle(cause=f"{source} has been loaded{by} since the draft read it.")
    last = {
        (note.content["subject"], fields.get("extractor")): note.content["predicate"]
        for note in held.notes(None, "loading", "loaded")
        if "digest" in (fields := note.content["fields"])
    }
    for (source, _), predicate in last.items():
        if predicate == "loading":
            yield Obstacle(cause=f"The load of {source} into the draft did not finish.")
    for _, step, cause in stale_steps(writer, held.steps()):
        yield Obstacle(cause=cause, change=next((it.id for it in users_changes([step])), None))
