"""Recognising the keyword, price and currency columns by their names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from strategies.cpc.files.money import MARK, fold

# Each role's patterns come best first. They match whole names, in lower case and without accents.
_KEYWORD = (
    r"search terms?|suggestions?|termino de busqueda|terme de recherche|suchbegriffe?",
    r"(search |target |keyword data )?key ?(words?|phrases?)( text| ideas?| by relevance| phrase)?",
    r"(top |search )?(query|queries)|terms?|phrases?|search phrase|kw|ad words"
    r"|palabras? claves?|palavras? chaves?|mots? cles?|parol[ae] chiave|schlusselwort|zoekwoord(en)?"
    r"|słow[oa] kluczowe|anahtar kelime|ключев(ое|ые) (слов[оа]|фразы)|фраза|запрос|キーワート|关键[字词]",  # noqa: RUF001
)
_PRICE = (
    r"((avg|average|mean|est|estimated|durchschn|gem|sr) )?(cpc|cost (per )?click|price per click)"
    r"( (avg|average|medio|med|prom|moy|moyen))?|cost[eo] por clic|custo por clique|cout par clic"
    r"|kosten pro klick|klickpreis|(средняя |сред )?цена (за клик|клика)|平均クリック単価",
    r"top of page bid high( range)?|high top of page bid|suggested bid|top of page cpc"
    r"|(puja|oferta|lance|enchere|gebot|offerta) .*(alt[oa]|haute|oberer bereich|superiore?|maiores valores)",
    # Bids, ranges and changes are about prices without being one, and micros are another unit.
    r"(?!.*\b(max|maximum|min|low|first|default|bid|change|diff|enhanced|micros|cents)\b).*\bcpc\b.*",
    r"price|bid",
)
_CURRENCY = (
    r"currency( code)?|(codigo de )?moneda|moeda|(code de la )?devise|wahrung(scode)?|valuta|валюта",
)


@dataclass(frozen=True)
class Header:
    """A row of column names, with the columns that could fill each role."""

    names: list[str]
    keywords: dict[int, int]  # with the rank of each name
    prices: list[int]  # equally good ones only
    currency: int | None

    @classmethod
    def of(cls, row: Sequence[object], keyword_column: str | None, cpc_column: str | None) -> Header:
        names = [" ".join(str(cell).split()) for cell in row]
        plain = [_plain(name) for name in names]

        def ranked(patterns: Sequence[str], chosen: str | None = None) -> list[list[int]]:
            if chosen is not None:
                return [[i for i, name in enumerate(names) if fold(name) == fold(chosen)]]
            return [[i for i, name in enumerate(plain) if re.fullmatch(p, name)] for p in patterns]

        keywords = {i: rank for rank, found in enumerate(ranked(_KEYWORD, keyword_column)) for i in found}
        prices = next(filter(None, ranked(_PRICE, cpc_column)), [])
        return cls(names, keywords, prices, next(iter(ranked(_CURRENCY)[0]), None))

    @property
    def fit(self) -> tuple[bool, bool, int]:
        """Orders the rows that might be the header."""
        return bool(self.keywords), bool(self.prices), sum(map(bool, self.names))

    def listed(self, columns: Sequence[int] | None = None) -> str:
        names = self.names if columns is None else [self.names[i] for i in columns]
        return ", ".join(f"{name!r:.42}" for name in names[:20] if name)


def _plain(name: str) -> str:
    letters = (c for c in unicodedata.normalize("NFD", fold(name[:120])) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", MARK.sub(" ", "".join(letters))))
