"""In the demo, what reviewers made of the claims, and how the work that used them went."""

from quoth import Claim, Repository, usage
from quoth.review import review

_RUN, _AGENT = "triage", "triage-bot"

_HELPED: list[tuple[str, usage.Outcome | None, str | None]] = [
    ("shop/infra#212", "success", "Added a daily certificate probe"),
    ("shop/infra#230", "success", "Renewal is now automatic"),
    ("shop/checkout#871", "partial", "Retries hide only short outages"),
    ("shop/infra#244", None, None),
]
_MISLED: list[tuple[str, usage.Outcome | None, str | None]] = [
    ("INC-2140", "failure", "The errors came back within a minute"),
    ("INC-2163", "failure", "It was the certificate again"),
    ("INC-2188", "success", None),
    ("INC-2201", "failure", "The restart dropped payments in flight"),
    ("INC-2235", "failure", None),
]


def put_to_use(repo: Repository, *, cause: Claim, advice: Claim, owner: Claim) -> None:
    """Make `cause` load-bearing and `advice` misleading, and review `cause` and `owner`."""
    for query, found, sources in (
        ("expired certificate", [cause], [cause.provenance.source]),
        ("gateway handshake errors", [advice, cause], [advice.provenance.source]),
        ("who owns search", [owner], []),
    ):
        ids = [claim.id for claim in found]
        usage.record_retrieval(repo, query, claims=ids, sources=sources, run=_RUN, agent=_AGENT)
    for claim, sources, works in (
        (cause, [cause.provenance.source], _HELPED),
        (advice, [], _MISLED),
    ):
        for work, outcome, note in works:
            usage.record_use(repo, work, claims=[claim.id], sources=sources, run=_RUN, agent=_AGENT)
            if outcome:
                usage.record_outcome(repo, work, outcome, note=note, run=_RUN, agent=_AGENT)
    review(repo, cause.id, verdict="right", reviewer="payments on-call", note="Matches the logs")
    review(repo, owner.id, verdict="unsure", reviewer="catalogue audit", note="The wiki looks old")
