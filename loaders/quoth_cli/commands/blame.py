"""quoth blame"""

import getpass
import shlex
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit, plain, remark, short
from quoth_cli.render import claim_line, clip, count, quote_text, say

if TYPE_CHECKING:
    from quoth.explain import Blame, Suspect
    from quoth.review import Verdict

_ANSWERS: "dict[str, Verdict]" = {"r": "right", "w": "wrong", "u": "unsure"}
_LINES = 20


@command_for("blame")
def command(
    call: Invocation,
    ask: Annotated[
        bool | None,
        typer.Option(
            "--ask/--no-ask",
            help="Ask where reviews do not settle it. Default: in a terminal, without --json.",
            show_default=False,
        ),
    ] = None,
    reviewer: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", envvar="QUOTH_AGENT", help="Who answers. Default: your login."
        ),
    ] = None,
) -> None:
    """Find the earliest wrong link behind a claim, and name the layer to fix.

    It goes by recorded reviews, and asks as little as it can. Your answers are recorded as reviews.

    Example: `quoth blame 3f9a1c`
    """

    def record(suspect: "Suspect") -> "Verdict | None":
        verdict, source = _ask(suspect), suspect.source
        if verdict:
            call.repo.review(
                suspect.claim.id if suspect.claim else None,
                source=source.name if source else None,
                digest=source.digest or "" if source else None,
                verdict=verdict,
                reviewer=reviewer or getpass.getuser(),
            )
        return verdict

    asking = sys.stdin.isatty() and not call.as_json if ask is None else ask
    result = call(ask=record if asking else None)
    emit(result) if call.as_json else _report(result)


def _ask(suspect: "Suspect") -> "Verdict | None":
    if claim := suspect.claim:
        remark(f"{claim_line(claim, receipt=True).plain}")
        if claim.quote:
            remark(f"    {quote_text(claim).plain}")
    elif source := suspect.source:
        remark(f"source {clip(source.name)} {clip(source.uri)}")
        lines = (source.text or "").splitlines()
        for line in lines[:_LINES]:
            remark(f"    {clip(line)}")
        if len(lines) > _LINES:
            remark(f"    … and {count(len(lines) - _LINES, 'more line')}")
    while True:
        print("Is this [r]ight, [w]rong, or are you [u]nsure? [q]uit: ", end="", file=sys.stderr)
        sys.stderr.flush()
        answer = (sys.stdin.readline() or "q").strip().lower()
        if answer in (*_ANSWERS, *_ANSWERS.values(), "q", "quit"):
            print(file=sys.stderr)
            return _ANSWERS.get(answer[0])


def _report(result: "Blame") -> None:
    say("Earliest wrong link:" if result.certain else "Earliest link known to be wrong:")
    _show(result.culprit)
    say(f"Layer: {result.layer}" + ("" if result.certain else " (not certain)"), style="bold")
    say("" if result.certain else "If all behind it is right:", result.advice)
    if question := result.question:
        say("The fault may lie further back. Judge this next, and blame again:")
        _show(question)
        if question.claim:
            topic = short(question.claim.id)
        elif source := question.source:
            version = ["--digest", source.digest] if source.digest else []
            topic = shlex.join(["--source", source.name, *version])
        say(plain(f"quoth review {topic} --reviewer NAME --verdict VERDICT"), indent=2, style="dim")
    elif not result.certain:
        say("The fault may lie further back, in a link that was judged unsure.")


def _show(suspect: "Suspect") -> None:
    if suspect.claim:
        say(claim_line(suspect.claim, receipt=True), indent=2)
    elif suspect.source:
        say("source", clip(suspect.source.name), clip(suspect.source.uri), indent=2)
