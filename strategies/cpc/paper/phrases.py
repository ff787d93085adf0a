"""Finding known phrases among a keyword's words. Entities and topic terms are both found this way."""

from collections.abc import Container

from strategies.cpc.text import Words

MAX_PHRASE_WORDS = 6
Span = tuple[int, int]


def all_combinations(words: Words, known: Container[Words]) -> list[Span]:
    """Every known phrase, overlapping or not: longest first, then from the left."""
    return [
        (start, start + size)
        for size in range(min(len(words), MAX_PHRASE_WORDS), 0, -1)
        for start in range(len(words) - size + 1)
        if words[start : start + size] in known
    ]


def longest_first(words: Words, known: Container[Words]) -> list[Span]:
    """The known phrases that overlap no longer one."""
    chosen: list[Span] = []
    for start, end in all_combinations(words, known):
        if all(end <= first or last <= start for first, last in chosen):
            chosen.append((start, end))
    return chosen
