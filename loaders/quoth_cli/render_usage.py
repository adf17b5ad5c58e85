"""How usage looks, in `usage`, `search` and `impact`, and when a claim that was used ends."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from quoth import Snapshot
from quoth_cli.output import remark, short, when
from quoth_cli.render import clip, count, id_text, print_table, say, status_text

if TYPE_CHECKING:
    from quoth.usage import Entry, Lineage, Standing, Summary, Tally, Use

_OUTCOME_STYLES = {"success": "green", "partial": "yellow", "failure": "red"}
_NAMED = 10


def entry_text(entry: "Entry") -> Text:
    kind = Text("source", "blue") if entry.type == "source" else id_text(entry.id)
    parts = [kind, Text(clip(entry.title, 80))]
    if entry.status != "active":
        parts.append(Text.assemble("[", status_text(entry.status), "]"))
    return Text(" ").join(part for part in parts if part)


def standing_text(standing: "Standing") -> Text:
    """Such as "15 uses, 90% success, learned confidence 0.93, validated"."""
    parts = [Text(count(standing.uses, "use"))]
    if standing.success_rate is not None:
        parts.append(Text(f"{standing.success_rate:.0%} success"))
        parts.append(Text(f"learned confidence {standing.learned_confidence:.2f}"))
    if standing.verdict:
        parts.append(Text(standing.verdict, "green" if standing.verdict == "validated" else "red"))
    if standing.load_bearing:
        parts.append(Text("load-bearing"))
    return Text(", ").join(parts)


def print_entries(entries: Iterable["Entry"]) -> None:
    for entry in entries:
        say(entry_text(entry))


def print_uses(uses: Iterable["Use"], *, by_version: bool = False) -> None:
    """Print a table of uses. With `by_version`, all are of one entry, which is not spelled out."""
    rows = (
        (
            clip(use.work, 60),
            id_text(use.entry.id) if by_version else entry_text(use.entry),
            clip(", ".join(use.documents), 60),
            Text(use.outcome or "", _OUTCOME_STYLES.get(use.outcome or "", "")),
            clip(use.note, 60),
        )
        for use in uses
    )
    print_table(["Work", "Version" if by_version else "Used", "Document", "Outcome", "Note"], rows)


def print_lineage(lineage: "Lineage") -> None:
    if lineage.entry and lineage.standing:
        say(entry_text(lineage.entry))
        say(standing_text(lineage.standing), indent=2)
    elif not lineage.total_uses and not lineage.total_retrievals:
        say(f"Nothing is recorded for {clip(lineage.work)}. See `quoth usage used --help`.")
        return
    if lineage.total_uses:
        _heading("Uses", len(lineage.uses), lineage.total_uses, first=not lineage.entry)
        print_uses(lineage.uses, by_version=lineage.entry is not None)
    if lineage.total_retrievals:
        _heading("Retrievals", len(lineage.retrievals), lineage.total_retrievals)
        rows = (
            (
                *(when(each.recorded_at), clip(each.query, 60), f"{len(each.returned):,}"),
                *(clip(each.engine, 30), "" if lineage.work else clip(each.work, 60)),
            )
            for each in lineage.retrievals
        )
        print_table(["When", "Query", "Hits", "Engine", "Work"], rows)
    used = {use.entry.id for use in lineage.uses}
    unused = [entry for entry in lineage.retrieved if entry.id not in used]
    if unused and len(lineage.uses) == lineage.total_uses:
        shown = unused[: max(len(lineage.retrievals), _NAMED)]
        _heading("Retrieved but not used", len(shown), len(unused))
        print_entries(shown)


def print_tallies(tallies: Iterable["Tally"]) -> None:
    rows = []
    for tally in tallies:
        standing = tally.standing
        rate, learned = standing.success_rate, standing.learned_confidence
        figures = ("", "") if rate is None else (f"{rate:.0%}", f"{learned:.2f}")
        rows.append(
            (entry_text(tally.entry), f"{standing.uses:,}", *figures, standing.verdict or "")
        )
    print_table(["Entry", "Uses", "Success", "Learned", "Verdict"], rows)


def print_summary(summary: "Summary") -> None:
    totals, funnel = summary.totals, summary.funnel
    say(
        f"{count(totals.retrievals, 'retrieval')}; {count(totals.uses, 'use')} in "
        f"{count(totals.works, 'piece of work', 'pieces of work')}; outcomes: "
        f"{totals.successes:,} success, {totals.partials:,} partial, {totals.failures:,} failure."
    )
    say(
        f"Funnel: {count(funnel.retrieved, 'entry', 'entries')} retrieved, "
        f"{funnel.used:,} of them used, {funnel.helped:,} of those helped."
    )
    for title, tallies, total in (
        ("Most used", summary.most_used, totals.entries_used),
        ("Load-bearing", summary.load_bearing, totals.load_bearing),
        ("Validated", summary.validated, totals.validated),
        ("Misleading", summary.misleading, totals.misleading),
    ):
        if tallies:
            _heading(title, len(tallies), total)
            print_tallies(tallies)
    if summary.never_consulted:
        say()
        say("Never consulted", Text("(for all: --list never-consulted)", "not bold"), style="bold")
        print_entries(summary.never_consulted)


def tell_what_rested(snapshot: Snapshot, ids: Sequence[str]) -> None:
    """Name the work that rested on these ending claims, on standard error so as to spare --json."""
    from quoth import usage

    standings = usage.standings(snapshot, ids)
    most_first = sorted(standings, key=lambda id: -standings[id].works)
    for id in most_first[:_NAMED]:
        standing, uses = standings[id], usage.lineage(snapshot, claim=id, limit=_NAMED).uses
        what = "is load-bearing: it informed" if standing.load_bearing else "informed"
        remark(
            f"Claim {short(id)} {what} {count(standing.works, 'piece of work', 'pieces of work')}, "
            "which may need another look:"
        )
        for use in uses:
            details = ", ".join(filter(None, [*use.documents, use.outcome]))
            remark(f"  {clip(use.work)}" + (f" ({clip(details)})" if details else ""))
        if standing.uses > len(uses):
            remark(f"  ... see `quoth usage show {short(id)}`.")
    if (others := len(most_first) - _NAMED) > 0:
        remark(f"Work also rested on {count(others, 'other claim')}.")


def _heading(title: str, shown: int, total: int, *, first: bool = False) -> None:
    if not first:
        say()
    say(f"{title} ({shown:,} of {total:,})" if shown < total else title, style="bold")
