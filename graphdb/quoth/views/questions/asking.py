"""`query`: a user's unchanged Cypher, answered as of a snapshot."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any

from quoth.forwarding import forwarded
from quoth.ledger import Snapshot, reader_of
from quoth.model import limits
from quoth.model.base import expect
from quoth.model.errors import InvalidInput
from quoth.model.statement import Kinds
from quoth.model.times import ValidAt, stamp, utc
from quoth.store.questions import Failed, Session
from quoth.views.language.confining import OVERDUE
from quoth.views.language.periods import filters_on_period
from quoth.views.language.tree import Question
from quoth.views.lens import Lens
from quoth.views.moving import Progress
from quoth.views.private import Ready, on_view
from quoth.views.questions import mismatches
from quoth.views.questions.answers import Answer
from quoth.views.questions.causes import Causes
from quoth.views.questions.changes import changed_rows
from quoth.views.questions.comparisons import Comparisons
from quoth.views.questions.compiling import blame, compiled, refuse_ids, understood
from quoth.views.questions.disputes import UNTRACED, meets_disputes
from quoth.views.questions.failures import failure
from quoth.views.questions.hints import hints
from quoth.views.questions.receipts import with_receipts
from quoth.views.questions.rows import Rows

_LONGEST_TIMEOUT = 86_400


@forwarded
def query(
    snapshot: Snapshot,
    cypher: str,
    params: Mapping[str, Any] | None = None,
    *,
    why: bool = False,
    since: Snapshot | int | datetime | None = None,
    valid_at: ValidAt | None = None,
    kind: Kinds = "fact",
    limit: int = limits.ROWS,
    timeout: float = limits.SECONDS,
    read_only: bool = False,
    confined: bool = False,
    progress: Progress | None = None,
) -> Answer:
    """Answer a question in Cypher from the plain graph of what the snapshot believes.

    It sees what is valid at `valid_at`, by default the snapshot's moment. With "any", or if it
    filters on a period, it sees every period.

    With `since`, it gives the rows that came and went after that moment. Each of the two answers
    is about its own moment, unless `valid_at` is given.

    With `why`, each row comes with the claims behind it. More than `limit` rows, or more than
    `timeout` seconds, raises `LimitExceeded`: an answer is never cut short. The first question
    builds a view, and tells `progress`. A question makes no commit, with or without `read_only`.

    Neo4j's message about a failure at run time can quote a value of another graph in the database.
    `confined` leaves such messages out.
    """
    expect(cypher, str, "a question in Cypher")
    expect(params, Mapping | None, "a mapping of parameters")
    asking = Asking(params or {}, why, limit, timeout, confined)
    question = asking.understand(snapshot, cypher)
    lens = lens_for(question, kind, valid_at)
    if since is None:
        return asking.ask(snapshot, question, lens, progress)
    earlier, later = _earlier(snapshot, since), exact(snapshot)
    before = asking.ask(earlier, question, lens, progress)
    changes = changed_rows(question, before, asking.ask(later, question, lens, progress))
    if not (why and changes.rows):
        return changes

    def ask_at(commit: int) -> Answer:
        between = Snapshot(reader_of(later).without_held().back_to(commit))
        return replace(asking, why=False).ask(between, question, lens.at(later), progress)

    return Causes(question, lens, (earlier, later), before, changes, ask_at).added_to_answer()


def exact(snapshot: Snapshot) -> Snapshot:
    """The same snapshot, whose questions are answered as of its own commit and no later one."""
    return Snapshot(replace(reader_of(snapshot), or_later=False))


def _earlier(snapshot: Snapshot, since: Snapshot | int | datetime) -> Snapshot:
    expect(since, Snapshot | int | datetime, "a Snapshot, a commit number or a datetime")
    reader = reader_of(snapshot).without_held()
    if isinstance(since, Snapshot):
        if since.graph != snapshot.graph:
            raise InvalidInput(f"Graphs {since.graph} and {snapshot.graph} share no history.")
        if since.commit <= snapshot.commit and not since.draft:
            return exact(since)
    elif isinstance(since, int):
        if 0 <= since <= snapshot.commit:
            return Snapshot(reader.back_to(since))
    elif utc(since) <= snapshot.moment:
        return Snapshot(reader.back_to_moment(since))
    raise InvalidInput(
        f"`since` must come before the moment that is asked about, which is commit "
        f"{snapshot.commit}, at {stamp(snapshot.moment)[:19]} UTC. A bare date means its end."
    )


def lens_for(question: Question, kind: Kinds, valid_at: ValidAt | None = None) -> Lens:
    """The beliefs that a question sees."""
    return Lens.of(kind, "any" if valid_at is None and filters_on_period(question) else valid_at)


@dataclass(frozen=True)
class Asking:
    """How questions are put."""

    parameters: Mapping[str, Any] = field(default_factory=dict)
    why: bool = False
    limit: int = limits.ROWS
    timeout: float = limits.SECONDS
    confined: bool = False

    def __post_init__(self) -> None:
        expect(self.limit, int, "a number of rows")
        expect(self.timeout, int | float, "a number of seconds")
        if self.limit < 1:
            raise InvalidInput("The limit must be at least one row.")
        if not 0.001 <= self.timeout <= _LONGEST_TIMEOUT:
            raise InvalidInput("The timeout must be between a millisecond and a day.")

    def understand(self, snapshot: Snapshot, cypher: str, *, compile: bool = False) -> Question:
        """Parse a question. With `compile`, Neo4j looks for mistakes now, not when it is put."""
        session = Session(reader_of(snapshot).database, None, self.timeout)
        question = understood(cypher, self.parameters, session)
        if self.confined:
            refuse_ids(question)
        if compile:
            blame(question.text, self.parameters, session)
        return question

    def ask(
        self, snapshot: Snapshot, question: Question, lens: Lens, progress: Progress | None = None
    ) -> Answer:
        """The answer from a view of the snapshot, with the receipts of its claims."""

        def on(view: Ready) -> Answer:
            return with_receipts(question, self.answer(question, view), view.reader)

        return on_view(snapshot, on, lens, progress=progress)

    def answer(self, question: Question, view: Ready) -> Answer:
        session = Session(view.reader.database, view.reader.pin, self.timeout)
        compared = Comparisons(question, self.parameters)
        mismatches.check(question, compared.uses, view)
        disputes = meets_disputes(question, view.names().sorts)
        statement = compiled(
            question, view.label, self.parameters, session, why=self.why, disputes=disputes
        )
        try:
            found = session.read(statement.text, self.parameters, partial(Rows, limit=self.limit))
        except Failed as error:
            if OVERDUE in str(error):
                raise session.overdue() from None
            if error.status.endswith(("SyntaxError", "SemanticError")):
                # The statement was confirmed with parameters of other types.
                blame(question.text, self.parameters, session)
            raise failure(error, confined=self.confined) from None
        if found.unnamed:
            ends = view.reader.rows("questions/entities", ids=list(found.unnamed))
            found.name_ends({end["id"]: end["entity"] for end in ends})
        unsure = disputes and not statement.followed and bool(found.rows)
        return Answer(
            found.columns,
            found.rows,
            view.commit,
            found.claims,
            [whole and statement.complete for whole in found.whole],
            [UNTRACED] * unsure + hints(question, compared, view, found.rows),
            valid_at=view.valid_at,
            why=self.why,
            disputed=[unsure or disputed for disputed in found.disputed],
            rivals=found.rivals,
        )
