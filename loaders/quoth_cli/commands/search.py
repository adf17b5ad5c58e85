"""quoth search"""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

import quoth
from quoth import Repository
from quoth.model.times import parse_as_of
from quoth_cli.declared import Invocation, command_for
from quoth_cli.hints import other_graphs
from quoth_cli.output import console, emit, remark
from quoth_cli.render import claim_line, clip, count, say
from quoth_cli.render_usage import standing_text

if TYPE_CHECKING:
    from quoth.search import Hit

_EXCERPT = 160


@command_for("search", without=["text", "record"])
def command(
    call: Invocation,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="TEXT", help="What to look for. No character is special."),
    ] = None,
    fields: Annotated[
        list[str] | None,
        typer.Option("--field", metavar="NAME=VALUE", help="Only claims with this field."),
    ] = None,
    no_record: Annotated[
        bool, typer.Option("--no-record", help="Do not record this search as a retrieval.")
    ] = False,
    build: Annotated[
        bool, typer.Option("--build-vectors", help="Cache the vectors that hybrid search lacks.")
    ] = False,
    rebuild: Annotated[
        bool, typer.Option("--rebuild-vectors", help="Drop the cached vectors and make them anew.")
    ] = False,
) -> None:
    """Search the active claims and the text of sources, favouring what has helped.

    Example: `quoth search expired certificate --work 'org/repo#14'`
    """
    from quoth.search import search

    if not words and not (build or rebuild):
        raise typer.BadParameter("Give some text to search for.")
    pairs = [field.partition("=") for field in fields or ()]
    if not all(name and equals for name, equals, _ in pairs):
        raise typer.BadParameter("Write --field as NAME=VALUE, such as --field team=payments.")
    if len({name for name, _, _ in pairs}) < len(pairs):
        raise typer.BadParameter("Give --field once for each name.")
    repo, as_of = call.repo, call.scope["as_of"]
    if build or rebuild or call.given["mode"] != "text":
        made = _build(repo, rebuild)
        if made or not words:
            remark(f"Cached {count(made, 'vector')}.")
    if not words:
        return
    _cache_words(repo)
    # Given the repository, it also records the retrieval.
    results = search(
        repo,
        " ".join(words),
        fields={name: value for name, _, value in pairs},
        as_of=None if as_of is None else parse_as_of(as_of),
        record=False if no_record else None,
        **call.given,
    )
    for hit in results.hits:
        emit(hit) if call.as_json else _print(hit, results.query)
    for warning in results.warnings:
        remark(warning)
    if not results.commit:
        other_graphs(repo)
    if not results.hits and not call.as_json:
        say(f"Nothing matches in graph {repo.graph} as of commit {results.commit}.")


def _cache_words(repo: Repository) -> None:
    from quoth.search import cache_words

    # Without the cache the search still runs, and warns if it could not read all.
    with (
        console(errors=True).status("Searching") as status,
        suppress(quoth.Busy, quoth.DatabaseError),
    ):
        cache_words(repo, progress=lambda commit: status.update(f"Caching words: commit {commit}"))


def _build(repo: Repository, rebuild: bool) -> int:
    from quoth.search import build_vectors

    with console(errors=True).status("Caching vectors") as status:
        return build_vectors(
            repo, rebuild=rebuild, progress=lambda made: status.update(f"Caching vectors: {made:,}")
        )


def _print(hit: "Hit", query: str) -> None:
    score = Text(f"{hit.score:6.2f}", "bold")
    flag = Text("MISLEADING" if hit.misleading else "", "bold red")
    if hit.claim:
        say(score, flag, claim_line(hit.claim, receipt=True))
        if hit.explanation:
            say(Text("Not believed:", "bold red"), hit.explanation, indent=7)
    elif hit.source:
        page = f"(page {hit.source.page})" if hit.source.page else ""
        say(score, flag, Text("source", "blue"), Text(clip(hit.source.name), "bold"), page)
        say(_excerpt(hit.source.text, query), indent=7)
    if hit.scores.vector is not None or hit.scores.rerank is not None:
        stages = hit.scores.model_dump(exclude_defaults=True)
        say(
            ", ".join(f"{name} {value:.2f}" for name, value in stages.items()),
            style="dim",
            indent=7,
        )
    if hit.own_standing:
        say(standing_text(hit.own_standing), indent=7)


def _excerpt(passage: str, query: str) -> Text:
    """A line of a passage, from just before the longest word of the query that it holds."""
    text = " ".join(passage.split())
    words = sorted(re.findall(r"\w+", query), key=len, reverse=True)
    places = (re.search(re.escape(word[:6]), text, re.IGNORECASE) for word in words)
    first = next((found.start() for found in places if found), 0)
    start = text.rfind(" ", 0, max(first - _EXCERPT // 4, 0)) + 1
    if first - start > _EXCERPT // 2:
        start = first
    line = Text(("…" if start else "") + clip(text[start:], _EXCERPT))
    line.highlight_words([word for word in words if len(word) > 2], "bold", case_sensitive=False)
    return line
