"""How cards, piles and moves are written. Nothing here knows what is legal."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from sys import intern
from typing import Final, Literal, NamedTuple

from samedeal_protocol.errors import BadInput
from samedeal_protocol.text import quoted

Card = str
Piles = dict[str, list[Card]]
ReadOnlyPiles = Mapping[str, Sequence[Card]]
PileKind = Literal["column", "reserve", "foundation", "stock", "waste"]

RANKS: Final = "A23456789TJQK"
SUITS: Final = "CDHS"
FACE_DOWN: Final = "??"

STOCK: Final = "stock"
WASTE: Final = "w"
FOUNDATION: Final = "f"  # As a move's target: whichever foundation takes the card.

DRAW: Final = "d"
UNDO: Final = "u"
COLLECT: Final = "c"

_KINDS: Final[dict[str, PileKind]] = {"t": "column", "r": "reserve", "f": "foundation", "s": "stock", "w": "waste"}
_NUMBER = "[1-9][0-9]?"
_MOVE = re.compile(rf"(w|[trf]{_NUMBER})(?:-(f|w|[tr]{_NUMBER})(?:x({_NUMBER}))?)?")


class Move(NamedTuple):
    """`cards` cards from `source` to `target`. With no target, `source` is a bare pile, or `d`, `u` or `c`."""

    source: str
    target: str | None = None
    cards: int = 1

    def __str__(self) -> str:
        if self.target is None:
            return self.source
        return f"{self.source}-{self.target}" + (f"x{self.cards}" if self.cards > 1 else "")


@lru_cache(maxsize=4096)
def parse_move(text: str) -> Move:
    plain = "".join(text.split()).lower()
    if plain in (DRAW, UNDO, COLLECT):
        return Move(plain)
    if not (match := _MOVE.fullmatch(plain)):
        raise BadInput(f"{quoted(text)} is not a move; moves look like d, t3-f, w-t2 or t3-t7x2")
    return Move(intern(match[1]), match[2] and intern(match[2]), int(match[3] or 1))


def parse_card(text: str) -> Card:
    card = text.strip().upper().replace("10", "T")
    if len(card) != 2 or card[0] not in RANKS or card[1] not in SUITS:
        raise BadInput(f"{quoted(text)} is not a card; cards look like AS, 7D or TH")
    return card


def pile_kind(name: str) -> PileKind:
    return _KINDS[name[0]]
