"""The moves that one board allows, kept up to date pile by pile."""

from itertools import chain

from samedeal_protocol.notation import DRAW, STOCK, Card, Piles
from samedeal_server.engine.carrying import longest_carry
from samedeal_server.engine.game import Game
from samedeal_server.engine.offers import FILLER, MovesOnto, Want

_flat = chain.from_iterable


class MoveIndex:
    __slots__ = ("_game", "_moves_for_offers", "_offers", "_piles", "_takers", "_wants", "carries", "legal_moves")

    def __init__(self, game: Game, piles: Piles) -> None:
        """It knows nothing of a pile until `update` has named it."""
        self._game, self._piles = game, piles
        self._offers: dict[str, tuple[Want, ...]] = dict.fromkeys(game.sources, ())
        self._moves_for_offers: dict[str, tuple[MovesOnto, ...]] = dict.fromkeys(game.sources, ())
        self._wants: dict[str, tuple[Want, ...]] = dict.fromkeys(game.market.wants, ())
        self._takers = [0] * game.market.kinds_of_want  # The piles that want each thing, with a bit for each.
        self.legal_moves: list[str] = []
        self.carries: list[str] = []

    def update(self, changed: dict[str, None]) -> None:
        """Empties `changed`. The lists are new ones, since messages still hold the old."""
        game, takers, offers = self._game, self._takers, self._offers
        market = game.market
        for name in changed:
            pile = self._piles[name]
            if taker := market.wants.get(name):
                bit, wants_with = taker
                wants = wants_with[pile[-1] if pile else None]
                for want in self._wants[name] + wants:
                    takers[want] ^= bit
                self._wants[name] = wants
            if name in offers:
                run = pile[-self._run_length(pile) if taker and game.moves_runs else -1 :]
                offers[name] = market.offers(*run) if run else ()
                self._moves_for_offers[name] = market.moves_for_offers[name][len(run)]
        changed.clear()
        moves = self.legal_moves = []
        for want, moves_onto in zip(_flat(offers.values()), _flat(self._moves_for_offers.values()), strict=True):
            if takers[want]:
                moves += moves_onto[takers[want]]
        if self._piles.get(STOCK):
            moves.append(DRAW)
        if not game.moves_runs and game.any_card_opens:
            self.carries = self._list_carries(takers[FILLER]) if takers[FILLER] else []

    def _list_carries(self, empty_columns: int) -> list[str]:
        game, spare = self._game, empty_columns.bit_count()
        found: list[str] = []
        for source in game.columns:
            pile = self._piles[source]
            if len(pile) > 1 and pile[-1] in game.column_takes[pile[-2]]:
                for cards in range(min(self._run_length(pile), longest_carry(spare)), 1, -1):
                    opened = empty_columns if cards <= longest_carry(spare - 1) else 0
                    targets = self._takers[game.market.to_build[pile[-cards]]] | opened
                    found += game.market.onto_columns[source][cards][targets]
        return found

    def _run_length(self, column: list[Card]) -> int:
        takes, length = self._game.column_takes, 1
        while length < len(column) and column[-length] in takes[column[-length - 1]]:
            length += 1
        return length
