"""How the review of a draft looks, on a terminal and in Markdown."""

import re
from collections.abc import Iterator

from rich.text import Text

from quoth import Claim
from quoth.drafts import DraftChange, DraftReview, Overturned
from quoth_cli.answers import CHANGE_MARKS
from quoth_cli.findings import finding_lines
from quoth_cli.output import when
from quoth_cli.render import clip, count, id_text, line_of, quote_text, say, statement_text

_LISTED = 20

_Section = tuple[str, list[Text]]
"""A heading, which holds none of users' text, and the lines under it."""


def print_review(review: DraftReview, offset: int) -> None:
    say(f"Draft {review.name}, revision {review.revision}: {_standing(review)}", style="bold")
    for heading, lines in _sections(review, offset):
        say()
        say(heading, style="bold")
        for line in lines:
            say(line, indent=2)
    if review.status == "open" and not review.obstacles:
        say()
        say("To approve:", _approval(review))


def markdown(review: DraftReview, offset: int) -> str:
    """Users' text stands only inside code fences, where it can link to and mention nothing."""
    parts = [f"## Draft `{review.name}`, revision `{review.revision}`", _standing(review)]
    for heading, lines in _sections(review, offset):
        parts.append(f"### {heading}")
        # A diff is coloured only by the marks that start its lines.
        if text := "\n".join(re.sub(r"^( +)([+-]) ", r"\2\1 ", line.plain) for line in lines):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            parts.append(f"{fence}diff\n{text}\n{fence}")
    if review.status == "open" and not review.obstacles:
        parts.append(f"To approve: `{_approval(review)}`")
    return "\n\n".join(parts)


def _standing(review: DraftReview) -> str:
    if review.status == "closing":
        return "It is being approved or rejected. If that was cut short, run that command again."
    if review.status != "open":
        return f"It was {review.status} in commit {review.commit}, at {when(review.written_at)}."
    if review.obstacles:
        return f"It cannot be approved as of commit {review.as_of}."
    if not review.approvable:
        return f"It fails {count(sum(each.failed for each in review.checks), 'check')}."
    return f"It can be approved as of commit {review.as_of}."


def _approval(review: DraftReview) -> str:
    reason = "" if review.approvable else " --reason WHY"
    return f"quoth draft approve {review.name} --revision {review.revision}{reason}"


def _sections(review: DraftReview, offset: int) -> Iterator[_Section]:
    if review.status != "open":
        return
    if causes := list(dict.fromkeys(each.cause for each in review.obstacles)):
        lines = _capped([Text(clip(cause, 400), "red") for cause in causes], len(causes))
        lines.append(Text("Run the draft's command again, or leave those changes out."))
        yield "The graph has changed", lines
    yield from _findings(review)
    if review.overturned:
        lines = _capped(list(map(_overturned, review.overturned)), review.overturned_total)
        yield f"Decisions that it overturns: {review.overturned_total:,}", lines
    if review.judged_right or review.judged_wrong:
        judged = f"{review.judged_right:,} right, {review.judged_wrong:,} wrong"
        yield f"Its claims that were judged before: {judged}", []
    beliefs = f"{review.gained:,} gained, {review.lost:,} lost, {review.changed:,} changed"
    table = [
        Text(f"{each.gained:>6,} {each.lost:>7,} {each.changed:>8,}  {clip(each.predicate)}")
        for each in review.predicates
    ]
    header = [Text("gained    lost  changed  predicate", "dim")] if table else []
    yield f"Beliefs: {beliefs}", header + _capped(table, len(table))
    yield _changes(review, offset)


def _findings(review: DraftReview) -> Iterator[_Section]:
    checks = sorted(review.checks, key=lambda each: not each.failed)
    shown = [each for each in checks if each.failed or each.rows or each.hints]
    failed = f"{sum(each.failed for each in checks):,} of {len(checks):,} failed"
    lines = [line for each in shown for line in finding_lines(each)]
    yield f"Checks: {failed if checks else 'none are saved'}", lines
    if review.watches:
        moved = [each for each in review.watches if each.rows or each.error]
        lines = [line for each in moved for line in finding_lines(each)]
        yield f"Watches: {len(moved):,} of {len(review.watches):,} changed", lines


def _overturned(found: Overturned) -> Text:
    what = {"correction": "corrected to this", "retraction": "retracted"}
    decided = what.get(found.decision) or f"judged {found.verdict}"
    by = f" by {clip(found.by)}" if found.by else ""
    reason = f": {clip(found.reason)}" if found.reason else ""
    said = statement_text(found.claim)
    return line_of(id_text(found.claim.id), said, Text(f"({decided}{by}{reason})", "yellow"))


def _changes(review: DraftReview, offset: int) -> _Section:
    lines, heading = list[Text](), None
    for change in review.changes:
        if heading != (heading := (change.source, change.belief is None)):
            quiet = " (no change of belief)" if change.belief is None else ""
            lines.append(Text.assemble((f"In {clip(change.source)}", "underline"), quiet))
        lines += _change(change)
    shown = offset + len(review.changes)
    if (more := review.created + review.superseded + review.retracted - shown) > 0:
        lines.append(Text(f"and {more:,} more: go on with --offset {shown}", "dim"))
    counts = (
        f"{review.created:,} created, {review.superseded:,} superseded, "
        f"{review.retracted:,} retracted"
    )
    return f"Claims: {counts}", lines


def _change(change: DraftChange) -> Iterator[Text]:
    """Only the id that leaves the change out is shown."""
    for claim in change.before:
        yield from _claim("removed", claim, change)
    if change.after:
        yield from _claim("added", change.after, change)


def _claim(mark: str, claim: Claim, change: DraftChange) -> Iterator[Text]:
    id = id_text(change.id)
    is_own = claim is (change.after or change.before[0])
    notes = [
        f"[judged {change.verdict}]" if is_own and change.verdict else "",
        f"[{claim.status} later in the draft]" if mark == "added" and claim.ended_commit else "",
    ]
    shown = id if is_own else " " * len(id)
    yield line_of(
        CHANGE_MARKS[mark], shown, statement_text(claim), *(Text(n, "red") for n in notes)
    )
    if claim.quote:
        missing = Text("[not found in the source]" * (claim.quote_match == "not_found"), "red")
        yield line_of(quote_text(claim), missing, indent=len(id) + 3)


def _capped(lines: list[Text], total: int) -> list[Text]:
    more = [Text(f"and {total - _LISTED:,} more, which --json lists", "dim")]
    return lines[:_LISTED] + more * (total > _LISTED)
