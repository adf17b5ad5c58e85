"""Widens a search to the other spellings of the names that it holds."""

import re
from collections.abc import Iterable
from itertools import chain

from quoth.beliefs.gathering import Gatherer
from quoth.search import lucene

_WORDS, _WORDS_A_NAME, _SPELLINGS = 48, 6, 12
_AFTER_A_NAME = re.compile(r"['’]s$|\.$")


def runs(text: str) -> list[str]:
    """Whatever in a text could be a name: each run of a few words, in the usual letter cases."""
    words = text.replace('"', " ").split()[:_WORDS]
    found = (
        " ".join(words[start : start + length]).rstrip(",;:?!")
        for start in range(len(words))
        for length in range(1, _WORDS_A_NAME + 1)
    )
    bare = (each for run in found for each in (run, _AFTER_A_NAME.sub("", run)))
    cased = (each for run in bare for each in (run, run.lower(), run.title(), run.upper()))
    return list(dict.fromkeys([text.strip(), *cased]))


def widened(gatherer: Gatherer, text: str, seen: Iterable[str]) -> str:
    """The text, and as a phrase each name that an alias joins to a name in it.

    A name is recognised in the usual letter cases, and in any case if it is among the names `seen`
    in what the text itself finds.
    """
    terms = set(lucene.terms(text))
    named = [
        name
        for name in dict.fromkeys(chain(runs(text), seen))
        if (its := lucene.terms(name)) and terms.issuperset(its)
    ]
    names = gatherer.families(named)
    others = (each for name in named for each in names.spellings(names.canonical(name)))
    new = [each for each in dict.fromkeys(others) if not terms.issuperset(lucene.terms(each))]
    return " ".join([text, *(lucene.phrase(each) for each in new[:_SPELLINGS])])
