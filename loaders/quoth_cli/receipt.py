"""The receipt flags of the commands that write."""

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from quoth import MissingReceipt, Provenance, Repository, Source
from quoth.ledger import Enclosing, inside


def _flag(name: str, metavar: str, help: str, envvar: str | None = None) -> Any:
    return typer.Option(
        name,
        metavar=metavar,
        help=help,
        envvar=envvar,
        show_envvar=False,
        rich_help_panel="Receipt",
    )


RunFlag = Annotated[str | None, _flag("--run", "ID", "The process or task. Default: QUOTH_RUN.")]
AgentFlag = Annotated[
    str | None, _flag("--agent", "NAME", "Who is responsible. Default: QUOTH_AGENT.", "QUOTH_AGENT")
]
ReasonFlag = Annotated[str | None, _flag("--reason", "TEXT", "Why, for whoever reads this later.")]


@dataclass
class Flags:
    """The flags of a claim's receipt."""

    source: Annotated[str | None, _flag("--source", "NAME", "The document or observation.")] = None
    run: RunFlag = None
    schema: Annotated[str | None, _flag("--schema", "VERSION", "The schema version.")] = None
    agent: AgentFlag = None
    extractor: Annotated[str | None, _flag("--extractor", "NAME", "What read the source.")] = None
    reason: ReasonFlag = None

    def provenance(self, source: str | Source | None = None, *, need_run: bool) -> Provenance:
        """The receipt that they give. With no run here or in QUOTH_RUN, says what to add."""
        run = self.run or os.environ.get("QUOTH_RUN") or None
        if run is None and need_run:
            raise MissingReceipt(
                "The receipt has no run. Add --run with a name for this piece of work, such as "
                "--run manual-fix-1, or set QUOTH_RUN. Nothing was written."
            )
        return Provenance(
            source=source,
            run=run,
            schema_version=self.schema,
            agent=self.agent or None,
            extractor=self.extractor or None,
            reason=self.reason,
        )


def in_run(repo: Repository, run: str | None, agent: str | None) -> AbstractContextManager[object]:
    """A block whose decisions go in `run`, if one is given. They have no parameter for it."""
    run = Provenance(run=run).run
    return inside(Enclosing(run, agent, repo.graph)) if run else nullcontext()
