"""`quoth show`. It is run often, so it imports little."""

from datetime import datetime

from quoth import Claim, Receipt
from quoth.beliefs import Assessment
from quoth.review import Confirmation, Review
from quoth_cli.declared import Invocation, command_for
from quoth_cli.output import emit, plain, short, when

_MATCHES = {
    "exact": "found in the source",
    "whitespace": "found in the source, but for white space",
    "not_found": "NOT found in the source",
    None: "not checked: the source has no text",
}


@command_for("get")
def command(call: Invocation) -> None:
    """Show one claim in full: whether it is believed, and its receipt, quote, links and reviews.

    Example: `quoth show 3f2a91`
    """
    claim, pinned = call(), call.snapshot
    verdicts, confirmed = pinned.reviews(claim.id), pinned.last_confirmed(claim.id)
    standing = pinned.assess(claim.id)
    if call.as_json:
        more = {"believed": standing.believed, "assessment": standing}
        emit({**claim.model_dump(), "reviews": verdicts, "last_confirmed": confirmed, **more})
    else:
        _print(claim, standing, verdicts, confirmed)


def _print(
    claim: Claim, standing: Assessment, verdicts: list[Review], confirmed: Confirmation | None
) -> None:
    from quoth_cli.render import print_pairs, receipt_text, status_text, valid_text

    ending, quoted = claim.retracted_by, claim.quote is not None or claim.span is not None
    print_pairs(
        [
            ("Claim", claim.id),
            ("Name", claim.name),
            ("Content", "erased" if claim.erased else None),
            ("Subject", claim.subject),
            ("Predicate", claim.predicate),
            ("Object", plain(claim.object)),
            *(
                ("Field", f"{k} = {'null' if v is None else plain(v)}")
                for k, v in claim.fields.items()
            ),
            ("Valid", valid_text(claim)),
            ("Key", claim.key),
            ("Kind", claim.kind),
            ("Status", status_text(claim.status)),
            ("Believed", f"{'yes' if standing.believed else 'no'}. {standing.explanation}"),
            ("Recorded", _commit(claim.recorded_at, claim.commit)),
            ("Ended", _commit(claim.ended_at, claim.ended_commit)),
            *_receipt(claim.provenance),
            ("Quote", claim.quote and f'"{claim.quote}"'),
            ("Page", plain(claim.page)),
            ("Span", claim.span and f"{claim.span[0]} to {claim.span[1]}"),
            ("Match", _MATCHES[claim.quote_match] if quoted else None),
            ("Rule", claim.rule),
            ("Derived from", ", ".join(map(short, claim.derived_from))),
            ("Supersedes", ", ".join(map(short, claim.supersedes))),
            ("Restores", short(claim.restores or "")),
            ("Superseded by", short(claim.superseded_by or "")),
            ("Retracted by", receipt_text(ending) if ending else None),
            ("Because", ending.reason if ending else None),
            *(("Review", _review(each)) for each in verdicts),
            ("Last confirmed", _confirmation(confirmed) if confirmed else None),
        ]
    )


def _commit(moment: datetime | None, number: int | None) -> str:
    return f"{when(moment)} UTC, commit {number}" if moment else ""


def _receipt(receipt: Receipt) -> list[tuple[str, str | None]]:
    return [
        ("Source", receipt.source or "(erased)"),
        ("Digest", receipt.source_digest),
        ("Run", receipt.run),
        ("Schema", receipt.schema_version),
        ("Agent", receipt.agent),
        ("Extractor", receipt.extractor),
        ("Reason", receipt.reason),
    ]


def _review(review: Review) -> str:
    scope = " from any source" if review.any_source else ""
    said = f"{review.verdict}{scope}, by {review.reviewer}, {when(review.recorded_at)} UTC"
    return f"{said}: {review.note}" if review.note else said


def _confirmation(found: Confirmation) -> str:
    return f"{_commit(found.recorded_at, found.commit)}, run {found.run}"
