"""Finds the document's own words for a quote that a model has tidied, shortened or miscopied."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from rapidfuzz.fuzz import partial_ratio_alignment

from quoth.model.pages import find_quote

_ALIKE, _SHORTEST = 85, 16
"""How alike, out of 100, a quote of at least so many letters must be to a passage."""

_OMITTED = 300
"""The most letters that an ellipsis may stand for."""

_ELLIPSIS = re.compile(r"\.\.\.|…")
_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*")
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|without|neither|nor)\b|n['’]t\b", re.IGNORECASE)


def as_written(quote: str, text: str, names: Sequence[str] = ()) -> str | None:
    """The passage of the text that a quote stands for, or None if there is none.

    The two may differ a little, but not in a number, in an English negation, or in one of `names`.
    """
    if quote.strip() and (span := find_quote(quote, text)):
        return text[slice(*span)]
    letters, offsets = _letters(text)
    pieces = [piece for each in _ELLIPSIS.split(quote) if (piece := _letters(each)[0])]
    wanted = "".join(pieces)
    if not wanted:
        return None
    for start, end in _candidates(pieces, letters):
        first, last = _whole_words(text, offsets[start], offsets[end - 1] + 1)
        passage = text[first:last]
        found = _letters(passage)[0]
        named = (name for each in names if (name := _letters(each)[0]) in wanted)
        if (
            (found == wanted or len(wanted) >= _SHORTEST)
            and all(name in found for name in named)
            and _numbers(quote) <= _numbers(passage)
            and len(_NEGATION.findall(quote)) == len(_NEGATION.findall(passage))
        ):
            return passage
    return None


def _candidates(pieces: list[str], letters: str) -> Iterator[tuple[int, int]]:
    """Stretches of the text's letters: those that equal the quote's, and then the most alike."""
    # An atomic group for each gap keeps many ellipses from taking exponential time.
    exact = re.compile(pieces[0] + "".join(f"(?>.{{0,{_OMITTED}}}?{each})" for each in pieces[1:]))
    wanted = "".join(pieces)
    yield from (found.span() for found in exact.finditer(letters))
    if len(wanted) > len(letters) * 1.2:
        return
    if near := partial_ratio_alignment(wanted, letters, score_cutoff=_ALIKE):
        # That stretch is as long as the quote, but the passage may have words more or fewer.
        slack = len(wanted) // 4
        start = max(near.dest_start - slack, 0)
        matcher = SequenceMatcher(None, wanted, letters[start : near.dest_end + slack], False)
        if blocks := [block for block in matcher.get_matching_blocks() if block.size >= 3]:
            yield start + blocks[0].b, start + blocks[-1].b + blocks[-1].size


@lru_cache(maxsize=32)
def _letters(text: str) -> tuple[str, list[int]]:
    """A text's letters and digits, without case, accents or ligatures, and the offset of each."""
    found = [
        (letter, offset)
        for offset, character in enumerate(text)
        for letter in unicodedata.normalize("NFKD", character).casefold()
        if letter.isalnum()
    ]
    return "".join(letter for letter, _ in found), [offset for _, offset in found]


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """A span widened to the ends of its words, and to the sign of a number that begins it."""

    def in_word(character: str) -> bool:
        # Chinese and Japanese put no spaces between words.
        return character.isalnum() and unicodedata.east_asian_width(character) != "W"

    while start and in_word(text[start - 1]) and in_word(text[start]):
        start -= 1
    while end < len(text) and in_word(text[end]) and in_word(text[end - 1]):
        end += 1
    return start - (text[start].isdigit() and text[start - 1 : start] == "-"), end


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text.replace("−", "-")))
