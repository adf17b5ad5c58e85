"""quoth bundle"""

from pathlib import Path
from typing import Annotated

import typer

from quoth import InvalidInput
from quoth_cli.options import AsOf, Graph, Json, snapshot
from quoth_cli.output import emit, remark, short
from quoth_cli.render import clip, count, fields_text, id_text, receipt_text, say

app = typer.Typer(help="Share claims with all that explains them, in a file that checks alone.")


@app.command()
def create(
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="The claims.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The bundle.")],
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    as_of: AsOf = None,
    graph: Graph = None,
    json: Json = False,
) -> None:
    """Write claims, with their inputs, receipts and the whole text of their sources.

    For the results of a fixture, use `quoth fixture verify --bundle`.

    Example: `quoth bundle create 3f9a1c -o refund.bundle.jsonl`
    """
    from quoth.explain import create_bundle

    if output.exists() and not force:
        raise InvalidInput(f"{output} exists. Choose another file, or pass --force.")
    with snapshot(graph, as_of) as then:
        report = create_bundle(then, ids, output)
    if json:
        emit({"file": str(output), **dict(report)})
        return
    say(f"Wrote {output}: {count(report.claims, 'claim')}, {count(report.sources, 'source')}.")
    say(f"Head: {report.head}")
    if report.ended:
        some = ", ".join(map(short, report.ended[:5]))
        remark(f"The bundle does not say that {len(report.ended):,} of them had ended: {some}.")


@app.command()
def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The bundle.")],
    expect: Annotated[
        str | None, typer.Option(metavar="TOKEN", help="A head token that it must lead to.")
    ] = None,
    json: Json = False,
) -> None:
    """Check a bundle, with no database. Exits with 1 if anything was changed or is missing.

    Example: `quoth bundle verify refund.bundle.jsonl --expect "$(cat head.txt)"`
    """
    from quoth.explain import verify_bundle

    bundle = verify_bundle(file, expect=expect)
    if json:
        emit(bundle)
        return
    held = f"{count(len(bundle.claims), 'claim')} and {count(len(bundle.sources), 'source')}"
    say(f"{file} is intact: {held}, up to head {bundle.head}.", style="green")
    chosen = set(bundle.chosen)
    for claim in bundle.claims:
        if claim.id in chosen:
            parts = ["(no content)"]
            if said := claim.statement:
                parts = [*map(clip, (said.kind, said.subject, said.predicate, said.object))]
                parts.append(fields_text(said.fields) if said.kind != "system" else "")
            say(id_text(claim.id), *parts, f"({receipt_text(claim.provenance)})", indent=2)
    empty = sum(claim.statement is None or not claim.provenance.source for claim in bundle.claims)
    if empty:
        say(f"The content or source of {count(empty, 'claim')} was erased or withheld.")
    if bundle.anchored:
        say("It leads to the saved head.")
    else:
        say("That does not show who made it. For that, give a head that you trust, as --expect.")
