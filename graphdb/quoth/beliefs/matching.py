"""Which names look like one another, from the names alone. No I/O.

Comparing every pair would take hours for 100,000 names. So only names that sort near one another,
share a rare word or fit an acronym are compared, which is about ten comparisons for each name.
"""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, product
from math import log, sqrt
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq

SAME_BUT_FOR_FORM = 1.0
"""The score of names that differ only in case, accents, spacing or punctuation."""

_SAME_BUT_FOR_FILLERS, _REORDERED, _ALIKE, _MISSPELT, _ACRONYM = 0.95, 0.9, 0.9, 0.7, 0.6
_OTHER_SIGNS = 0.4
"""What is left of a score if the names differ in a sign or symbol."""

_FILLERS = frozenset(
    {"the", "of", "and"}
    | {"inc", "incorporated", "corp", "corporation", "co", "cos", "company", "companies"}
    | {"ltd", "limited", "llc", "lp", "plc", "gmbh", "ag", "sa", "nv"}
)
# A symbol tells C, C++ and C# apart. So does a hyphen at one end of a word: CD4- and -5.
_SIGN = (
    r"[+#%*$<=>^|~\u00a2-\u00a5\u00b0\u00b1\u0338\u2030\u2032\u20a0-\u20cf\u2190-\u22ff\u266d-\u266f]"
    r"|(?<=[\w(])-(?![-\w])|(?<![-\w)])-(?=[\w.])"
)
_SIGNS = re.compile(_SIGN)
_WORD = re.compile(
    rf"{_SIGN}|(?:(?<!\w)\.)?\d+(?:[.,]\d+)*"
    rf"|(?:(?!{_SIGN})[^\s\d!-/:-@\[-`{{-¿\u2000-\u206f\u3000-\u3004])+"
)
_MINUS = str.maketrans("\u2212\u2013", "--")
# U+0338 is no accent: it is the stroke that makes "≠" of "=".
_DROPPED = re.compile("['’`\u0300-\u0337\u0339-\u036f]")
_DIGIT = re.compile(r"\d")
_ORDINAL = re.compile(r"-?\d.*|[ivx]{1,4}|.|jr|sr")

_LONGEST = 200
_NEIGHBOURS = 4
_RARE = 12
_LARGEST_GROUP = 30


class NameMatch(NamedTuple):
    """Two names, by their positions in the list, and why they look alike."""

    score: float
    first: int
    second: int
    why: str


class _Form(NamedTuple):
    """A name's `words` without fillers, those `joined`, and all its words joined: its `letters`."""

    words: tuple[str, ...]
    joined: str
    letters: str
    signs: tuple[str, ...]


def matches(names: Sequence[str], at_least: float) -> Iterator[NameMatch]:
    """The pairs of names that score at least so much, in no order. A pair may come again."""
    forms = [_form(name) for name in names]
    counts = Counter(word for form in forms for word in set(form.words))
    scorer = _Scorer(counts, len(forms))
    for first, second in _candidates(forms, counts):
        score, why = scorer.score(forms[first], forms[second])
        if score >= at_least and first != second:
            yield NameMatch(score, min(first, second), max(first, second), why)


def _form(name: str) -> _Form:
    text = _DROPPED.sub("", unicodedata.normalize("NFKD", name).casefold().translate(_MINUS))
    words: list[str] = []
    # Initials are one word, however they are spaced: "C. H. Robinson" and "CH Robinson".
    for initials, run in groupby(
        _WORD.findall(text), lambda word: len(word) == 1 and word.isalpha()
    ):
        parts = list(run)
        words += ["".join(parts)] if initials else parts
    kept = tuple(sys.intern(word) for word in [w for w in words if w not in _FILLERS] or words)
    # Digits keep a mark after them, so that "1 23" is not "12 3".
    letters, joined = ("".join(w + " " * w[-1].isdigit() for w in each) for each in (words, kept))
    signs = tuple(_SIGNS.findall(text))
    return _Form(kept if len(name) <= _LONGEST else (letters,), joined, letters, signs)


def _candidates(forms: list[_Form], counts: Counter[str]) -> Iterator[tuple[int, int]]:
    usable = [index for index, form in enumerate(forms) if form.letters]
    for backward in (False, True):
        order = sorted(usable, key=lambda index: forms[index].joined[:: -1 if backward else 1])
        for gap in range(1, (_NEIGHBOURS // 2 if backward else _NEIGHBOURS) + 1):
            yield from zip(order, order[gap:], strict=False)

    groups: dict[str, list[int]] = defaultdict(list)
    for index in usable:
        form = forms[index]
        rarest = sorted(form.words, key=counts.__getitem__)
        shared = [word for word in rarest if 1 < counts[word] <= _RARE][:2]
        for key in {*shared, "=" + form.joined, "=" + "".join(sorted(form.words))}:
            groups[key].append(index)
    for group in groups.values():
        yield from combinations(group[:_LARGEST_GROUP], 2)
    for index in usable:
        if len(forms[index].words) > 2:
            yield from product([index], groups.get("=" + _initials(forms[index]), [])[:_RARE])


def _initials(form: _Form) -> str:
    return "".join(word[0] for word in form.words)


class _Scorer:
    """Weighs each word by its rarity among all the names."""

    def __init__(self, counts: Counter[str], names: int) -> None:
        self._counts = counts
        self._weights = {word: log(1 + (names + 1) / count) for word, count in counts.items()}

    def score(self, a: _Form, b: _Form) -> tuple[float, str]:
        score, why = self._by_words(a, b)
        if a.signs != b.signs:
            return score * _OTHER_SIGNS, "They are alike, but differ in a sign or symbol."
        return score, why

    def _by_words(self, a: _Form, b: _Form) -> tuple[float, str]:
        if a.letters == b.letters:
            return SAME_BUT_FOR_FORM, "They differ only in case, accents, spacing or punctuation."
        if a.joined == b.joined:
            return _SAME_BUT_FOR_FILLERS, 'They differ only in words such as "the" or "Inc".'
        if len(a.words) > len(b.words):
            a, b = b, a
        if len(a.words) == 1 and len(b.words) > 2 and a.joined == _initials(b):
            return _ACRONYM, "One is the initials of the other."
        return self._aligned(a, b)

    def _aligned(self, a: _Form, b: _Form) -> tuple[float, str]:
        """Pair off the words of `a`, which has no more than `b`, and weigh what is left over."""
        weights = self._weights
        shared = [word for word in a.words if word in b.words]
        only_a, only_b = ([word for word in form.words if word not in shared] for form in (a, b))
        if not only_a and not only_b:
            numbered = sum(word[-1].isdigit() for word in shared) > 1
            return _REORDERED / (
                2 if numbered else 1
            ), "They have the same words, in another order."
        if not shared:
            typo = (
                len(a.joined) > 5 and _misspelt(a.joined, b.joined) and not _DIGIT.search(a.joined)
            )
            return _MISSPELT if typo else 0, "They differ in a letter or two."
        common = sum(weights[word] for word in shared)
        closeness, same_start = 1.0, a.words[0] == b.words[0]
        for word in only_a.copy():
            likes = [
                (_likeness(word, other, (a.words[-1], b.words[-1])), other) for other in only_b
            ]
            if (best := max(likes, default=(0, "")))[0]:
                only_a.remove(word)
                only_b.remove(best[1])
                common += min(weights[word], weights[best[1]])
                closeness *= best[0]
                same_start |= (word, best[1]) == (a.words[0], b.words[0])
        left_a, left_b = (sum(weights[word] for word in only) for only in (only_a, only_b))
        # Words that only one name has may have been left out. Words that both add contradict.
        score = (
            _ALIKE
            * closeness
            * (common / (common + min(left_a, left_b))) ** (1 if same_start else 2)
        )
        score *= 0.6 + 0.4 * sqrt(common / (common + max(left_a, left_b)))
        if not same_start:
            score *= 0.8
        if any(_ORDINAL.fullmatch(word) for word in only_a + only_b):
            # "Alien 3" is not "Alien", and still less "Alien 2".
            both = all(any(map(_ORDINAL.fullmatch, only)) for only in (only_a, only_b))
            score *= 0.4 if both else 0.75
        if only_a or only_b:
            score *= min(1, 1.15 - 0.1 * log(min(self._counts[word] for word in shared)))
        if only_a and only_b:
            return score, "They share their rarest words."
        if only_a or only_b:
            return score, "One has the words of the other, and more."
        return score, "They differ in a spelling or an abbreviation."


def _likeness(a: str, b: str, last_words: tuple[str, str]) -> float:
    """How likely two different words are to be one, misspelt or abbreviated. 0 if they are not."""
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if short[-1].isdigit() or long[-1].isdigit():
        return 0
    if len(short) < 3:
        # A letter before other words is an initial. At the end, it tells two things apart.
        return 0.8 if len(short) == 1 and short == long[0] and short not in last_words else 0
    if len(short) > 4 and _misspelt(short, long):
        return 0.92
    if short[0] != long[0]:
        return 0
    contracted = short[-1] == long[-1] and LCSseq.similarity(short, long) == len(short)
    return 0.85 if contracted or long.startswith(short) else 0


def _misspelt(a: str, b: str) -> bool:
    return OSA.distance(a, b, score_cutoff=2) <= 1 + (min(len(a), len(b)) > 8)
