"""What a game has to say about itself. `Position` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache
from sys import intern
from typing import ClassVar

from samedeal_protocol.notation import STOCK, WASTE, Card, Piles, pile_kind
from samedeal_server.engine.cards import ACE, DECK, RANK, SUIT, TWO_DECKS
from samedeal_server.engine.offers import Market


class Game(ABC):
    """One game with its options settled. Get one from `games.game_named`."""

    name: ClassVar[str]
    title: ClassVar[str]
    choices: ClassVar[Mapping[str, tuple[str, ...]]]  # Each option's values, the default first.
    rules_text: ClassVar[tuple[str, ...]]
    building_text: ClassVar[str]
    moves_runs: ClassVar[bool]  # If not, a run can still be carried through empty columns.

    def __init__(self, options: Mapping[str, str]) -> None:
        self.options = dict(options)
        self.changed_options = {key: value for key, value in options.items() if value != self.choices[key][0]}
        self.pile_sizes = {intern(name): len(cards) for name, cards in self.deal(TWO_DECKS).items()}
        self.columns = tuple(name for name in self.pile_sizes if pile_kind(name) == "column")
        self.reserves = tuple(name for name in self.pile_sizes if pile_kind(name) == "reserve")
        self.has_stock = STOCK in self.pile_sizes
        self.foundations = tuple(intern(f"f{number}") for number in range(1, 9))
        self.sources = self.columns + self.reserves + ((WASTE,) if self.has_stock else ())
        self.hiding_piles = self.reserves + ((STOCK,) if self.has_stock else ())
        # The rules as tables.
        self.column_takes = {top: frozenset(card for card in DECK if self.builds(card, top)) for top in DECK}
        self.empty_column_takes = frozenset(filter(self.opens_column, DECK))
        self.any_card_opens = len(self.empty_column_takes) == len(DECK)
        self.foundation_takes = {top: frozenset(card for card in DECK if self.follows(card, top)) for top in DECK}
        self.empty_foundation_takes = frozenset(card for card in DECK if RANK[card] == ACE)
        self.market = Market(self)

    def __reduce__(self) -> tuple[object, ...]:
        """Sent to a worker, a game goes by its name, not with its tables."""
        return settled, (type(self), tuple(self.options.items()))

    @abstractmethod
    def deal(self, order: Sequence[Card]) -> Piles:
        """The dealt piles, bottom to top, from the cards in dealing order."""

    @abstractmethod
    def builds(self, card: Card, top: Card) -> bool:
        """May `card` go on `top` in a column?"""

    @abstractmethod
    def is_safe(self, card: Card, foundation_tops: Sequence[Card]) -> bool:
        """Has every card that could be built on `card` already gone up?"""

    def opens_column(self, card: Card) -> bool:
        return True

    def follows(self, card: Card, top: Card) -> bool:
        """May `card` go on `top` in a foundation?"""
        return SUIT[card] == SUIT[top] and RANK[card] == RANK[top] + 1


@cache
def settled(kind: type[Game], options: tuple[tuple[str, str], ...]) -> Game:
    """The one instance of a game with these options."""
    return kind(dict(options))
