"""Finds the steps of a draft that the graph has moved away from."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, islice

from quoth.format.encoding import Document
from quoth.format.record import commit_of
from quoth.ledger.held.documents import page_of
from quoth.ledger.held.steps import Held
from quoth.ledger.plan.planned import Scope, Step, WholeReading
from quoth.ledger.plan.replay import Replay
from quoth.ledger.read.reader import Reader
from quoth.ledger.write import cutting
from quoth.ledger.write.writer import Writer


def stale_steps(
    writer: Writer, steps: Iterable[tuple[int, Step]]
) -> Iterator[tuple[int, Step, str]]:
    """The place of each step that could not be applied now, the step, and why.

    A step that rests on a stale one, or on one that is not among them, is stale too.
    """
    remaining, earlier = iter(steps), Held()
    some = list(islice(remaining, cutting.BATCH))
    while some:
        replay = Replay([step for _, step in some], skips_stale=True)
        planned = writer.plan([replay], earlier)
        yield from ((*some[index], cause) for index, cause in planned.results[0].stale.items())
        if some := list(islice(remaining, cutting.BATCH)):
            earlier = earlier.plus(earlier.page_of(planned.changes))


def loaded_since(reader: Reader, held: Held, sources: Collection[str] | None = None) -> list[Scope]:
    """Each source and extractor that a draft read whole, and that has been loaded since."""
    readings = (WholeReading(*each["read"]) for each in held.documents("read", sources))
    last = {reading[:2]: list(reading) for reading in readings}
    rows = reader.rows("ledger/drafts/loaded_since", readings=list(last.values())) if last else []
    return [(row["source"], row["extractor"]) for row in rows]


def pages_of(steps: Iterable[tuple[int, Step]]) -> Iterator[list[Document]]:
    """What is left of a draft's steps, as the pages of a new edition. There is at least one."""
    schemas: set[str] = set()
    yield []
    for _, page in groupby(steps, key=lambda each: commit_of(each[0])):
        yield page_of([step for _, step in page], schemas)
