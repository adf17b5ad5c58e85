"""`quoth prefer`."""

from typing import Annotated

import typer

from quoth.beliefs import Preference
from quoth.beliefs.values import PreferBy
from quoth.format.encoding import shown
from quoth_cli import options
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import remark, when
from quoth_cli.render import clip, print_table


@command_for("prefer")
def command(
    call: Invocation,
    withdraw: Annotated[
        PreferBy | None, typer.Option(help="Withdraw the order of sources, or of extractors.")
    ] = None,
    as_of: options.AsOf = None,
) -> None:
    """Say which sources or extractors win where claims disagree. With no flags, list the orders.

    Example: `quoth prefer --source filings --source wiki --predicate ceo`
    """
    given = dict(call.given)
    sources, extractors = given.pop("sources"), given.pop("extractors")
    actions = sum(map(bool, (sources, extractors, withdraw)))
    if actions > 1:
        raise typer.BadParameter("Give only one of --source, --extractor and --withdraw.")
    if not actions:
        then, predicate = options.pin(call.repo, as_of), given["predicate"]
        found = [p for p in then.preferences() if not predicate or p.predicate in (predicate, None)]
        none = f"No preferences as of commit {then.commit}. Add --source or --extractor."
        call.show(found, _print, none=none)
        return
    if as_of:
        raise typer.BadParameter("it is only for listing.", param_hint="--as-of")
    done = call.repo.withdraw_preference(withdraw, **given) if withdraw else call()
    verb, order = "Withdrawn" if withdraw else "Preferred", ", then ".join(map(shown, done.order))
    call.tell(done, f"{verb} for {_scope(done)}: the {done.by} {order}.")
    for name in sources:
        if not any(call.snapshot.claims(source=name, kind=None, status=None, limit=1)):
            remark(f"No claim is from the source {shown(name)} yet.")


def _scope(preference: Preference) -> str:
    return "all predicates" if preference.predicate is None else clip(preference.predicate, 60)


def _print(found: list[Preference]) -> None:
    rows = (
        (
            _scope(p),
            p.by,
            clip(" > ".join(p.order)),
            p.agent or "",
            when(p.recorded_at),
            clip(p.reason),
        )
        for p in found
    )
    print_table(["For", "By", "Order", "Agent", "Recorded", "Reason"], rows)
