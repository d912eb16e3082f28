"""What a search minimises. Whole numbers, so that every machine orders positions alike."""

from typing import Final, NamedTuple


class PileWeights(NamedTuple):
    """The cost of one card in a pile. Its `lowness` is 13 less its rank: low cards are needed first."""

    card: int
    lowness: int
    bottom: int  # For the first card of a pile,
    bottom_lowness: int  # and for each point of its lowness.
    loose: int  # For a card that is not built on the one beneath,
    loose_lowness: int  # for each point of its lowness,
    loose_buried: int  # and for each point of lowness under it.
    built_buried: int  # For each point of lowness under a card that is built.
    over_lower: int  # For lying above a lower card,
    over_own_suit: int  # and above one of its own suit, which has to go up first.
    over_twin: int
    upside_down: int  # For lying directly on a card that could be built on it.


class Weights(NamedTuple):
    column: PileWeights
    side: PileWeights  # The waste or a reserve.
    face_down: int
    too_few_empty: tuple[int, int, int]  # With no empty column, with one and with two.
    step: int  # For each move made.
    crowding: int  # For each doubling of the positions tried that differ only in their columns.


_J = Weights(
    PileWeights(2400, 32, 390, 170, 4500, 0, 24, 5, 450, 2500, 0, 0),
    PileWeights(8300, 1300, 0, 0, 0, 0, 13, 13, 970, 6500, 0, 0),
    16000,
    (570, 0, 0),
    510,
    0,
)
_C = Weights(
    PileWeights(6900, 280, 75, 150, 2400, 0, 160, 4, 590, 4100, 0, 0),
    PileWeights(46000, 50, 0, 0, 0, 0, 62, 62, 400, 1800, 0, 0),
    20000,
    (5200, 0, 0),
    420,
    2300,
)
SEEING_ALL: Final = {"josephine": _J, "castle-of-indolence": _C}
SEEING_FACE_UP: Final = {"josephine": _J, "castle-of-indolence": _C}
