"""Every error that quoth raises. Each has a `code` that programs can rely on."""

from typing import Any, ClassVar


class QuothError(Exception):
    """The root of quoth's errors. The message says what happened and what to do next."""

    code: ClassVar[str] = "error"

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses take extra arguments, which the default pickling would lose on the way out
        # of a worker process.
        return (Exception.__new__, (type(self),), {**self.__dict__, "args": self.args})


class InvalidInput(QuothError):
    """A value, argument or file is malformed."""

    code = "invalid_input"


class MissingReceipt(InvalidInput):
    """A write does not name its source, run and schema version."""

    code = "missing_receipt"


class SchemaViolation(InvalidInput):
    """A statement does not fit the schema version on its receipt."""

    code = "schema_violation"


class LimitExceeded(InvalidInput):
    """Input is larger than a stated limit."""

    code = "limit_exceeded"


class InvalidDerivation(InvalidInput):
    """A claim breaks the rules of its kind, or rests on a claim that has ended."""

    code = "invalid_derivation"


class InvalidQuestion(InvalidInput):
    """A question in Cypher has a mistake. The message points at it."""

    code = "invalid_question"


class RefusedQuestion(InvalidQuestion):
    """A question would write, call a procedure or leave its view, or quoth cannot be sure of it."""

    code = "refused_question"


class NotFound(QuothError):
    """No such claim, run, source, schema, commit or graph."""

    code = "not_found"


class AmbiguousId(QuothError):
    """A shortened id fits more than one claim."""

    code = "ambiguous_id"


class Conflict(QuothError):
    """A write disagrees with what is already recorded."""

    code = "conflict"


class AlreadySuperseded(Conflict):
    """The claim has a successor already: `successor_id`."""

    code = "already_superseded"

    def __init__(self, message: str, successor_id: str) -> None:
        super().__init__(message)
        self.successor_id = successor_id


class AlreadyRetracted(Conflict):
    """The claim was retracted already."""

    code = "already_retracted"


class EditInPlace(Conflict):
    """A known claim name or schema version arrived with other content."""

    code = "edit_in_place"


class Outdated(Conflict):
    """The active claim is under a later schema version than the one being recorded."""

    code = "outdated"


class Backdated(Conflict):
    """A commit is dated before the last change to a claim, or in the future."""

    code = "backdated"


class Erased(Conflict):
    """The content was erased, and cannot be written or restored."""

    code = "erased"


class Busy(QuothError):
    """Another writer held the graph for too long. Nothing was written; try again."""

    code = "busy"


class NoView(QuothError):
    """A question needs a view that is not ready, and the database user may not write one."""

    code = "no_view"


class MissingExtra(QuothError):
    """A feature needs an optional package or a server plugin that is not installed."""

    code = "missing_extra"


class NeedsDatabase(QuothError):
    """It needs the database's password, so it cannot be done through a team's server."""

    code = "needs_database"


class NewerStore(QuothError):
    """The database or file was written by a later quoth than this one."""

    code = "newer_store"


class DatabaseError(QuothError):
    """Neo4j refused a statement for a reason that quoth does not expect."""

    code = "database_error"


class Unavailable(QuothError):
    """The database cannot be started, reached or logged in to."""

    code = "unavailable"


class OutcomeUnknown(Unavailable):
    """The connection broke during a commit, and the server could not be asked how it ended."""

    code = "outcome_unknown"
