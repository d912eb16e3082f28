"""Legal moves by look-up, since listing them is the server's hottest loop.

A column or a foundation *wants* certain things, and a source *offers* some. Where the two meet there is a move.
The tables are small and shared by all boards, so that they stay in the processor's caches.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from samedeal_protocol.notation import FOUNDATION, RANKS, Card, Move
from samedeal_server.engine.cards import DECK

if TYPE_CHECKING:
    from samedeal_server.engine.game import Game

# Something to fill an empty column, a card to build with, or a card to go up; or what no pile ever wants.
Want = int
NOTHING: Final[Want] = 0
FILLER: Final[Want] = 1

_RUNS_REMEMBERED: Final = 1_024  # Josephine has 364.


class MovesOnto(dict[int, tuple[str, ...]]):
    """From a set of piles, with one bit for each, to the moves that put some cards on them."""

    def __init__(self, source: str, targets: Sequence[str], cards: int) -> None:
        self._names = [str(Move(source, target, cards)) for target in targets]

    def __missing__(self, targets: int) -> tuple[str, ...]:
        # Every foundation goes by the same name, and one move to it is enough.
        found = self[targets] = tuple({name: None for bit, name in enumerate(self._names) if targets >> bit & 1})
        return found


class Market:
    """One game's rules, as wants and offers."""

    def __init__(self, game: "Game") -> None:
        self._fillers = game.empty_column_takes
        self.kinds_of_want = FILLER + 1
        self.to_build, of_column = self._number(game.column_takes, ())
        self._to_go_up, of_foundation = self._number(game.foundation_takes, game.empty_foundation_takes)
        of_column[None] = (FILLER,)
        # For each pile that takes cards: its bit, and what it wants with each top card.
        self.wants = {name: (1 << index, of_column) for index, name in enumerate(game.columns)}
        self.wants |= {name: (1 << index, of_foundation) for index, name in enumerate(game.foundations)}
        self.offers = lru_cache(_RUNS_REMEMBERED)(self._offers)
        # By source, then by the number of cards.
        self.onto_columns = {
            source: [MovesOnto(source, game.columns, cards) for cards in range(len(RANKS) + 1)]
            for source in game.sources
        }
        self.moves_for_offers = {source: self._moves_for_offers(source, game) for source in game.sources}

    def _offers(self, *run: Card) -> tuple[Want, ...]:
        """Best first: a foundation, then a build, then an empty column, and more cards before fewer."""
        builds = [self.to_build[head] for head in run]
        return self._to_go_up[run[-1]], *builds, *(FILLER if head in self._fillers else NOTHING for head in run)

    def _moves_for_offers(self, source: str, game: "Game") -> list[tuple[MovesOnto, ...]]:
        """For a run of each length, the moves that go with `_offers`, one for one."""
        up, onto = MovesOnto(source, [FOUNDATION] * len(game.foundations), 1), self.onto_columns[source]
        longest_first = [onto[cards:0:-1] for cards in range(1, len(onto))]
        return [(), *((up, *builds, *builds) for builds in longest_first)]  # A filler's moves are named like a build's.

    def _number(
        self, top_takes: Mapping[Card, Collection[Card]], empty_takes: Collection[Card]
    ) -> tuple[dict[Card, Want], dict[Card | None, tuple[Want, ...]]]:
        """Cards that all the same piles take are one want."""
        takes: list[tuple[Card | None, Collection[Card]]] = [(None, empty_takes), *top_takes.items()]
        takers = {card: frozenset(top for top, cards in takes if card in cards) for card in DECK}
        numbers = {tops: want for want, tops in enumerate(dict.fromkeys(takers.values()), self.kinds_of_want)}
        self.kinds_of_want += len(numbers)
        want_of = {card: numbers[tops] for card, tops in takers.items()}
        return want_of, {top: tuple({want_of[card] for card in cards}) for top, cards in takes}
