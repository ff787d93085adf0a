"""Cleaning a keyword and cutting it into words."""

import re
import sys
import unicodedata
from collections.abc import Iterable

Words = tuple[str, ...]

#: Words that carry no topic. A topic term neither holds one nor spans one.
FUNCTION_WORDS = frozenset(
    """a about after am an and are as at be before by can could did do does during for from had has have how
    i if in into is it its me my near no not of on or our s should so than that the their there these they
    this to vs was we were what when where which who why will with without would you your""".split()  # noqa: SIM905
)

# Combining marks are named because `\w` omits them, which would shred Indic and Thai words.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e])+(?:\+\+|#)?")


def words_of(keyword: str) -> Words:
    """Lower-case words without punctuation, so that `[Running Shoes]` is `running shoes`."""
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", keyword).lower()))


def as_words(keywords: Iterable[str]) -> list[Words]:
    """The input of an estimator, which is a sequence of keywords."""
    if isinstance(keywords, str) or getattr(keywords, "ndim", 1) != 1:
        raise ValueError("expected a list of keywords, not one string or a table")
    # Interning makes a million keywords share one copy of each word.
    return [tuple(map(sys.intern, words_of(keyword))) for keyword in keywords]


def singular(word: str) -> str:
    """A stem that a word shares with its regular plural. It need not be a word itself."""
    if len(word) <= 3 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word.removesuffix("s")


def twin_key(words: Words) -> str:
    """Equal for near twins: keywords that differ only in word order, plurals and function words."""
    return " ".join(sorted({singular(word) for word in words if word not in FUNCTION_WORDS} or words))
