"""Fields of seven rivals to train against. The stand-ins adapt their prices to either year's rules."""


def _field(**seats: int) -> tuple[str, ...]:
    return tuple(f"sparring:style={style}" for style, count in seats.items() for _ in range(count))


#: Trades like one TacTex, two AstonTAC, two QuakTAC and two EPFL; docs/sparring.md has the comparison.
SPARRING_FIELD = _field(pulsing=1, steady=2, swinging=2, thrifty=2)
