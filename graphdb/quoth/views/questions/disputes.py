"""Whether a question can meet a disputed belief at all. If it cannot, nothing is traced for it."""

from functools import lru_cache

from quoth.views import layout
from quoth.views.language.reads import Reads
from quoth.views.language.tree import Question
from quoth.views.sorts import disputed_in

UNTRACED = (
    "The question reads something that is disputed, where quoth cannot follow it to single rows. "
    "So every row is marked. `quoth conflicts` lists the disputes."
)


def meets_disputes(question: Question, sorts: frozenset[str]) -> bool:
    """`sorts` are those of the view's manifest."""
    if not (disputed := disputed_in(sorts)):
        return False
    reads = reads_of(question)
    return any(each in reads or each[0] in reads for each in disputed)


@lru_cache(maxsize=256)
def reads_of(question: Question) -> frozenset[str]:
    """As in `Reads`, with the types of relationship. A node that is returned tells for itself."""
    reads = Reads(question.root).everything()
    for link in question.root.find("relationship"):
        types = link.one("labels")
        if types is None or types.one("wildcard") or "!" in question.source(types):
            reads.add(layout.LINK)
        else:
            reads.update(layout.LINK + each.name for each in types.all("label"))
    return frozenset(reads)
