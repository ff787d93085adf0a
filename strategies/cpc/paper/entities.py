"""Named entities. The paper's recogniser, AlchemyAPI, is gone; a gazetteer takes its place."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from strategies.cpc.paper.wordnet import load_wordnet
from strategies.cpc.text import FUNCTION_WORDS, Words, words_of

#: By WordNet's lexicographer file.
_TYPES = {
    6: "Facility",
    10: "Work",
    14: "Organization",
    15: "Location",
    17: "Geographic Feature",
    18: "Person",
}
_ORGANIZATIONS, _STATES = 14, 26
_CONDITIONS = ("disease", "disorder", "injury", "syndrome", "symptom", "infection")
#: Below this, a name is taken for an ordinary word: few who type "best" mean Charles Best.
MIN_RELEVANCE = 0.5


class Reading(NamedTuple):
    """One thing that a name may denote, and how likely it is to."""

    type: str
    subtype: str
    relevance: float


Gazetteer = Mapping[Words, Sequence[Reading]]


@cache
def wordnet_gazetteer() -> Gazetteer:
    """WordNet's proper names and health conditions. Relevance is a sense's share of the name's uses."""
    wordnet = load_wordnet()

    @cache
    def condition(offset: str) -> str | None:
        for parent in wordnet.synsets[offset].parents:
            name = wordnet.synsets[parent].name
            if found := name if name in _CONDITIONS else condition(parent):
                return found
        return None

    def types(offset: str) -> list[tuple[str, str]]:
        name, category, parents, proper = wordnet.synsets[offset]
        if proper or (category == _ORGANIZATIONS and name[0].isupper()):
            return [
                (_TYPES.get(category, "Other"), wordnet.synsets[p].name.replace("_", " ")) for p in parents
            ]
        subtype = condition(offset) if category == _STATES else None
        return [("Health Condition", subtype)] if subtype else []

    gazetteer: dict[Words, list[Reading]] = defaultdict(list)
    for lemma, uses in wordnet.uses.items():
        named = {offset: found for offset in uses if (found := types(offset))}
        if not named or FUNCTION_WORDS.issuperset(words_of(lemma)):
            continue
        # "jobs" is first of all the plural of "job".
        total = sum(
            sum(wordnet.uses[stem].values()) + wordnet.other_uses[stem] for stem in wordnet.stems(lemma)
        )
        if sum(uses[offset] for offset in named) >= MIN_RELEVANCE * total:
            readings = [Reading(*kind, uses[offset] / total) for offset in named for kind in named[offset]]
            gazetteer.setdefault(words_of(lemma), readings)
    return dict(gazetteer)
