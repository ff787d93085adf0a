"""Topic terms: the phrases of a keyword that lie outside its entities."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from strategies.cpc.paper.phrases import MAX_PHRASE_WORDS, Span
from strategies.cpc.text import FUNCTION_WORDS, Words


def topic_runs(words: Words, entities: Sequence[Span]) -> list[Words]:
    """The stretches of words between entities and function words."""
    taken = {place for start, end in entities for place in range(start, end)}
    runs = groupby(enumerate(words), lambda pair: pair[0] not in taken and pair[1] not in FUNCTION_WORDS)
    return [tuple(word for _, word in run) for topical, run in runs if topical]


def build_lexicon(runs: Iterable[Words]) -> frozenset[Words]:
    """Each run is a term, and so are its two parts: its head, which comes last, and the head's modifier."""
    phrases = {run[-MAX_PHRASE_WORDS:] for run in runs}
    return frozenset(term for phrase in phrases for term in (phrase, phrase[:-1], phrase[-1:]) if term)
