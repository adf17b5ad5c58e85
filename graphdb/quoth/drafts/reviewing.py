"""The review of a draft: all that someone needs to approve or reject it, what matters first."""

from collections import Counter
from itertools import islice

from pydantic import Field

from quoth.checks import CheckResult
from quoth.checks.running import Runner, compare
from quoth.drafts.changes import SHOWN, DraftChange, Effects, PredicateCounts
from quoth.drafts.listing import Draft, described, get_draft, open_draft
from quoth.drafts.obstacles import Obstacle, obstacles
from quoth.drafts.overturning import Overturned, overturned
from quoth.forwarding import forwarded
from quoth.ledger import Repository, reader_of, writer_of
from quoth.model import limits
from quoth.views.moving import Progress


class DraftReview(Draft):
    """What approving a draft would do to the graph of commit `as_of`.

    It is `approvable` if it has no obstacle and fails no check. Only a failed check can be
    overruled. The rows of `checks` and `watches` are those that would come and go. `judged_right`
    and `judged_wrong` count the new claims that earlier verdicts reach, and `gained`, `lost` and
    `changed` count beliefs. A draft that is not open has none of this.
    """

    as_of: int
    approvable: bool
    obstacles: list[Obstacle] = Field(default_factory=list)
    checks: list[CheckResult] = Field(default_factory=list)
    watches: list[CheckResult] = Field(default_factory=list)
    overturned: list[Overturned] = Field(default_factory=list)
    overturned_total: int = 0
    judged_right: int = 0
    judged_wrong: int = 0
    gained: int = 0
    lost: int = 0
    changed: int = 0
    predicates: list[PredicateCounts] = Field(default_factory=list)
    changes: list[DraftChange] = Field(default_factory=list)


@forwarded
def show_draft(
    repo: Repository,
    name: str,
    *,
    offset: int = 0,
    limit: int = SHOWN,
    timeout: float = limits.RULE_SECONDS,
    confined: bool = False,
    progress: Progress | None = None,
) -> DraftReview:
    """Review a draft: the checks that it fails, and the answers and beliefs that it would change.

    It has one page of the changes, as `draft_changes` gives them. To approve exactly what was
    reviewed, give the review's `revision`. `confined` is as for `query`.
    """
    if (draft := get_draft(repo, name)).status != "open":
        is_approved = draft.status == "approved"
        return DraftReview(**dict(draft), as_of=repo.now().commit, approvable=is_approved)
    head, held = open_draft(repo, name)
    effects = Effects(repo, held)
    changes = effects.changes(offset, limit)
    before, predicates = effects.before, effects.predicates()
    barring = list(islice(obstacles(writer_of(repo).own, reader_of(before), held), limits.LISTED))
    findings = compare(before, effects.after, Runner(None, timeout, confined, progress))
    decisions, total = overturned(before, effects.differences)
    judged = Counter(effects.verdicts.values())
    return DraftReview(
        **dict(described(head)),
        as_of=before.commit,
        approvable=not (barring or any(each.failed for each in findings)),
        obstacles=barring,
        checks=[each for each in findings if each.kind == "check"],
        watches=[each for each in findings if each.kind == "watch"],
        overturned=decisions,
        overturned_total=total,
        judged_right=judged["right"],
        judged_wrong=judged["wrong"],
        gained=sum(each.gained for each in predicates),
        lost=sum(each.lost for each in predicates),
        changed=sum(each.changed for each in predicates),
        predicates=predicates,
        changes=changes,
    )
