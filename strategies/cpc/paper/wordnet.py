"""WordNet's nouns, read from its database files (formats: the manual pages wndb and cntlist)."""

from collections import Counter, defaultdict
from functools import cache
from importlib.resources.abc import Traversable
from typing import NamedTuple

from strategies.cpc.resources import find_wordnet

#: WordNet's own rules of detachment for nouns (the manual page morphy).
_ENDINGS = (
    *(("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z")),
    *(("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y")),
)


class Synset(NamedTuple):
    name: str  # its first lemma
    category: int  # the number of its lexicographer file
    parents: tuple[str, ...]  # offsets
    proper: bool  # whether it names one thing rather than a kind


class WordNet:
    def __init__(self, folder: Traversable) -> None:
        def lines(name: str) -> list[list[str]]:
            text = (folder / name).read_text(encoding="utf-8")
            return [line.partition("|")[0].split() for line in text.splitlines() if line[:1].strip()]

        tagged = {key: int(count) for key, _, count in lines("cntlist.rev")}
        #: Per lemma: how often the sense-tagged corpus has it as something other than a noun.
        self.other_uses: Counter[str] = Counter()
        for key, count in tagged.items():
            if "%1:" not in key:
                self.other_uses[key.partition("%")[0]] += count
        self.synsets: dict[str, Synset] = {}
        #: Per lemma and synset offset: its tagged uses plus one, so that no sense is impossible.
        self.uses: dict[str, dict[str, int]] = defaultdict(dict)
        for offset, category, _, size, *rest in lines("data.noun"):
            end = 2 * int(size, 16)
            lemmas, links = rest[:end:2], rest[end + 1 :]
            for lemma, number in zip(map(str.lower, lemmas), rest[1:end:2], strict=True):
                self.uses[lemma][offset] = 1 + tagged.get(f"{lemma}%1:{category}:{int(number, 16):02}::", 0)
            parents = tuple(to for kind, to in zip(links[::4], links[1::4], strict=True) if kind[0] == "@")
            self.synsets[offset] = Synset(lemmas[0], int(category), parents, "@i" in links)
        self._irregular = {form: stems for form, *stems in lines("noun.exc")}

    def stems(self, word: str) -> list[str]:
        """The nouns of which `word` is a form."""
        regular = [word.removesuffix(ending) + stem for ending, stem in _ENDINGS if word.endswith(ending)]
        return [
            stem for stem in dict.fromkeys([word, *self._irregular.get(word, regular)]) if stem in self.uses
        ]

    def senses(self, word: str) -> dict[str, float]:
        """The synsets that match a word's stems, with their frequency counts normalised to a sum of 1."""
        counts: Counter[str] = Counter()
        for stem in self.stems(word):
            counts.update(self.uses[stem])
        total = counts.total()
        return {f"{self.synsets[offset].name}.{offset}": count / total for offset, count in counts.items()}


@cache
def load_wordnet() -> WordNet:
    return WordNet(find_wordnet())
