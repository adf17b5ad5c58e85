"""Turns the driver's errors into quoth's, in one place."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from neo4j import exceptions as driver

from quoth.model import errors

_TIMEOUTS = ("LockClientStopped", "TransactionTimedOut", "LockAcquisitionTimeout")
_OUT_OF_MEMORY = ("MemoryPoolOutOfMemoryError", "TransactionMemoryLimit", "OutOfMemoryError")
_RACES = ("Outdated", "DeadlockDetected", "EquivalentSchemaRuleAlreadyExists", "ConstraintsChanged")
_READ_ONLY = ("Forbidden", "AccessMode", "WriteOnReadOnlyAccessDatabase")


class Raced(errors.Busy):
    """Another transaction got in the way. Trying again at once is likely to work."""


class TimedOut(errors.Busy):
    """The transaction's time ran out, while it waited for a lock or while Neo4j planned it.

    `statement` names the statement that was running, if one was.
    """

    statement: str | None = None


class MayNotWrite(errors.DatabaseError):
    """This user, or this database, is read-only."""


class Disconnected(errors.Unavailable):
    """The connection failed before any commit was asked for. A new one may work.

    `patience` is the number of seconds for which it is worth trying. `was_answered` says that a
    server is there, though it cannot serve.
    """

    patience: float = 1.0
    was_answered = False


@contextmanager
def translated(uri: str) -> Iterator[None]:
    """Raise a `QuothError` in place of any error of the driver."""
    try:
        yield
    except driver.Neo4jError as error:
        raise _from_server(error, uri) from error
    except driver.IncompleteCommit as error:
        raise outcome_unknown(uri) from error
    except driver.ConfigurationError as error:
        raise errors.Unavailable(
            f'"{uri}" is not a usable Neo4j address, such as bolt://localhost:7687: {error}'
        ) from error
    except (driver.ServiceUnavailable, driver.SessionExpired, OSError) as error:
        raise _unreached(error, uri) from error
    except driver.DriverError as error:
        raise errors.Unavailable(f"The connection to {uri} cannot be used: {error}.") from error
    except (OverflowError, UnicodeEncodeError) as error:
        raise errors.InvalidInput(f"Neo4j cannot take one of these values: {error}.") from error


@contextmanager
def running(statement: str) -> Iterator[None]:
    """Name the statement in the error, if its transaction times out."""
    try:
        yield
    except driver.Neo4jError as error:
        if not isinstance(failure := _from_server(error, ""), TimedOut):
            raise
        failure.statement = statement
        raise failure from error


def outcome_unknown(uri: str) -> errors.OutcomeUnknown:
    return errors.OutcomeUnknown(
        f"The connection to {uri} broke during a commit, which may or may not have happened. "
        "When the server is back, look at `quoth log`, or run the same load again."
    )


@contextmanager
def committing() -> Iterator[None]:
    """A server that stumbles in a commit, as a cluster's leader can, may yet have made it."""
    try:
        yield
    except driver.Neo4jError as error:
        if isinstance(_from_server(error, ""), Disconnected):
            raise driver.IncompleteCommit(error.message) from error
        raise


def _unreached(error: BaseException, uri: str) -> errors.Unavailable:
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return errors.Unavailable(
                f"The certificate of {uri} is not trusted ({cause.verify_message.rstrip('.')}). "
                "Name its authority's certificate in SSL_CERT_FILE or, if it is self-signed and "
                "you trust the network, write +ssc in the address in place of +s."
            )
    if any(isinstance(cause, ssl.SSLError) for cause in causes):
        return Disconnected(
            f"Something answers at {uri}, but not with encryption. Check that this is Neo4j's Bolt "
            "port, and that the server has TLS switched on."
        )
    return Disconnected(
        f"No Neo4j answers at {uri}. Check that it is running, and that this is its Bolt port."
    )


def _causes(error: BaseException) -> Iterator[BaseException]:
    """An error and all that led to it. The driver groups the failures of several addresses."""
    yield error
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    for cause in filter(None, inner):
        yield from _causes(cause)


def _from_server(error: driver.Neo4jError, uri: str) -> errors.QuothError:
    title = (error.code or "").rpartition(".")[2]
    if isinstance(error, driver.AuthError) or title == "AuthenticationRateLimit":
        return errors.Unavailable(
            f"Neo4j at {uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if title == "DatabaseNotFound":
        return errors.Unavailable(
            f"Neo4j at {uri} has no such database. Check NEO4J_DATABASE. ({error.message})"
        )
    if title.startswith(_TIMEOUTS):
        return TimedOut(
            "The write timed out, most likely because another writer held the graph. "
            "Nothing was written; try again."
        )
    if title in _OUT_OF_MEMORY:
        return errors.LimitExceeded(
            "Neo4j ran out of memory. Ask for less at once, or give the server a larger heap."
        )
    if title in _RACES:
        return Raced(f"Other transactions kept getting in the way ({title}). Try again.")
    # In a cluster, the last of these only means that another member is now the one to write to.
    is_routed = uri.lower().startswith("neo4j")
    if title in _READ_ONLY or (title == "ForbiddenOnReadOnlyDatabase" and not is_routed):
        return MayNotWrite(
            f"This needs a right that the database user lacks at {uri}, or the database is "
            f"read-only. Nothing was written. Neo4j said: {error.message}"
        )
    if error.is_retryable():
        failure = Disconnected(f"Neo4j at {uri} cannot serve the request now: {error.message}")
        failure.was_answered = True
        return failure
    return errors.DatabaseError(f"Neo4j refused a statement ({error.code}): {error.message}")
