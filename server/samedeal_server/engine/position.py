"""One player's cards, and the moves that change them."""

from collections.abc import Iterable, Sequence
from itertools import chain
from sys import intern
from typing import Literal

from msgspec import Struct

from samedeal_protocol import limits
from samedeal_protocol.errors import BadInput, SamedealError
from samedeal_protocol.notation import (
    COLLECT,
    DRAW,
    FACE_DOWN,
    FOUNDATION,
    STOCK,
    UNDO,
    WASTE,
    Card,
    Move,
    Piles,
    ReadOnlyPiles,
    parse_move,
)
from samedeal_server.engine.carrying import carry_steps, longest_carry
from samedeal_server.engine.game import Game
from samedeal_server.engine.offers import FILLER, MovesOnto, Want
from samedeal_server.engine.reasons import why_not

Outcome = Literal["won", "stuck", "open"]

_flat = chain.from_iterable


class IllegalMove(SamedealError):
    """Its text says why, and names only face-up cards."""


class Turn(Struct, frozen=True, gc=False):
    """What one input did: the moves that a record holds for it, and the piles that they changed."""

    moves: tuple[str, ...]
    changed: tuple[str, ...]
    final: bool  # It scored a card or turned one up, so neither it nor anything before it can be undone.


class Position:
    __slots__ = (
        "_moves_for_offers",
        "_offers",
        "_takers",
        "_undoable",
        "_wants",
        "game",
        "legal_moves",
        "piles",
        "score",
    )

    def __init__(self, game: Game, piles: ReadOnlyPiles) -> None:
        """`piles` is a dealt layout or any later position; piles left out are empty."""
        self.game = game
        names = game.sources + ((STOCK,) if game.has_stock else ()) + game.foundations
        # Interned, a card or a name is one object on all boards, and a look-up seldom leaves the cache.
        self.piles: Piles = {intern(name): list(map(intern, piles.get(name, ()))) for name in names}
        self.score = sum(len(self.piles[name]) for name in game.foundations)
        self._undoable: list[tuple[str, ...]] = []
        # Kept up to date move by move.
        self._offers: dict[str, tuple[Want, ...]] = dict.fromkeys(game.sources, ())
        self._moves_for_offers: dict[str, tuple[MovesOnto, ...]] = dict.fromkeys(game.sources, ())
        self._wants: dict[str, tuple[Want, ...]] = dict.fromkeys(game.market.wants, ())
        self._takers = [0] * game.market.kinds_of_want  # The piles that want each thing, with a bit for each.
        # Among the moves from one pile the best comes first: a foundation, then a build, then an empty column.
        self.legal_moves: list[str] = []
        self._refresh(names)

    @property
    def carries(self) -> list[str]:
        """The runs that the carry shorthand can move, the longest first from each column."""
        game, empty = self.game, self._takers[FILLER]
        found: list[str] = []
        if empty and not game.moves_runs and game.any_card_opens:
            spare = empty.bit_count()
            for source in game.columns:
                pile = self.piles[source]
                if len(pile) > 1 and pile[-1] in game.column_takes[pile[-2]]:
                    for cards in range(min(self._run_length(pile), longest_carry(spare)), 1, -1):
                        head = pile[-cards]
                        opens = cards <= longest_carry(spare - 1)
                        targets = self._takers[game.market.to_build[head]] | (empty if opens else 0)
                        found += game.market.onto_columns[source][cards][targets]
        return found

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    @property
    def outcome(self) -> Outcome:
        return "won" if self.score == limits.CARDS else "open" if self.legal_moves else "stuck"

    @property
    def face_down_counts(self) -> tuple[int, ...]:
        """For each of the game's hiding piles."""
        return tuple(self._face_down(name) for name in self.game.hiding_piles)

    def as_seen(self, names: Iterable[str] | None = None) -> Piles:
        """Copies of these piles (by default all) as their player sees them. Cards leave the engine no other way."""
        seen = {}
        for name in self.piles if names is None else names:
            if name in self.game.hiding_piles:
                hidden = self._face_down(name)
                seen[name] = [FACE_DOWN] * hidden + self.piles[name][hidden:]
            else:
                seen[name] = self.piles[name][:]
        return seen

    def before_undoable_moves(self) -> "Position":
        """The earliest position that undo can still reach."""
        earlier = Position(self.game, self.piles)
        earlier._undoable = self._undoable[:]
        while earlier.can_undo:
            earlier._undo()
        return earlier

    def play(self, text: str) -> Turn:
        """A live player's input: a move, an undo or a shorthand. It is played whole or not at all."""
        if text in self.legal_moves:
            return self._move(text)
        move = _read(text)
        if move.source == COLLECT:
            return self._collect()
        if move.target is None and move.source in self.game.sources:
            best = next((legal for legal in self.legal_moves if parse_move(legal).source == move.source), None)
            if best:
                return self._move(best)
        if move.target and move.cards > 1 and str(move) in self.carries:
            spare = [name for name in self.game.columns if not self.piles[name] and name != move.target]
            return self._move_as_one(carry_steps(move.source, move.target, move.cards, spare))
        if move.source == UNDO:
            return self._undo()
        if str(move) in self.legal_moves:
            return self._move(str(move))
        raise IllegalMove(why_not(self.game, self.as_seen(), move))

    def push(self, text: str) -> Turn:
        """One move of a record: a legal move or an undo, never a shorthand."""
        move = _read(text)
        bare = move.target is None and move.source not in (DRAW, UNDO)
        if bare or (move.cards > 1 and str(move) in self.carries):
            raise IllegalMove(f"{move} is a shorthand; a record holds the moves that it stood for")
        return self.play(str(move))

    def repeat(self, moves: Sequence[str]) -> Turn:
        """Plays again, unchecked, the moves of a `Turn` that was once played from this position."""
        if moves[0] == UNDO:
            return self._undo()
        return self._move(moves[0]) if len(moves) == 1 else self._move_as_one(moves)

    def _move(self, text: str) -> Turn:
        source, target, cards = parse_move(text)
        if target is None:
            source, target, final = STOCK, WASTE, True
        elif target == FOUNDATION:
            takers = self._takers[self.game.market.to_go_up[self.piles[source][-1]]]
            lowest_bit = takers & -takers
            target, final = self.game.foundations[lowest_bit.bit_length() - 1], True
            self.score += 1
        else:
            final = source in self.game.reserves and len(self.piles[source]) > 1
        self._shift(source, target, cards)
        turn = Turn((text,), (source, target), final)
        if final:
            self._undoable.clear()
        else:
            self._undoable.append(turn.moves)
        return turn

    def _move_as_one(self, moves: Iterable[str]) -> Turn:
        """A carry, which one undo takes back, or a collection, in which every move is final."""
        turns = [self._move(text) for text in moves]
        changed = dict.fromkeys(name for turn in turns for name in turn.changed)
        whole = Turn(tuple(turn.moves[0] for turn in turns), tuple(changed), turns[0].final)
        if not whole.final:
            self._undoable[-len(turns) :] = [whole.moves]
        return whole

    def _undo(self) -> Turn:
        if not self._undoable:
            raise IllegalMove("there is nothing to undo: a move that scored a card or turned one up stands")
        moves = self._undoable.pop()
        changed: dict[str, None] = {}
        for text in reversed(moves):
            source, target, cards = parse_move(text)
            assert target is not None
            self._shift(target, source, cards)
            changed[source] = changed[target] = None
        return Turn((UNDO,) * len(moves), tuple(changed), final=False)

    def _collect(self) -> Turn:
        if self._safe_move() is None:
            raise IllegalMove("no card is safe to send up yet")
        return self._move_as_one(iter(self._safe_move, None))

    def _safe_move(self) -> str | None:
        tops = [self.piles[name][-1] for name in self.game.foundations if self.piles[name]]
        for source in self.game.sources:
            pile = self.piles[source]
            if pile and self._takers[self.game.market.to_go_up[pile[-1]]] and self.game.is_safe(pile[-1], tops):
                return f"{source}-f"
        return None

    def _shift(self, source: str, target: str, cards: int) -> None:
        pile = self.piles[source]
        self.piles[target] += pile[-cards:]
        del pile[-cards:]
        self._refresh((source, target))

    def _refresh(self, changed: Iterable[str]) -> None:
        market, takers, offers = self.game.market, self._takers, self._offers
        for name in changed:
            pile = self.piles[name]
            if taker := market.wants.get(name):
                bit, wants_with = taker
                wants = wants_with[pile[-1] if pile else None]
                for want in self._wants[name] + wants:
                    takers[want] ^= bit
                self._wants[name] = wants
            if name in offers:
                run = pile[-self._run_length(pile) if taker and self.game.moves_runs else -1 :]
                offers[name] = market.offers(*run) if run else ()
                self._moves_for_offers[name] = market.moves_for_offers[name][len(run)]
        moves = self.legal_moves = []
        for want, moves_onto in zip(_flat(offers.values()), _flat(self._moves_for_offers.values()), strict=True):
            if takers[want]:
                moves += moves_onto[takers[want]]
        if self.piles.get(STOCK):
            moves.append(DRAW)

    def _run_length(self, column: list[Card]) -> int:
        takes, length = self.game.column_takes, 1
        while length < len(column) and column[-length] in takes[column[-length - 1]]:
            length += 1
        return length

    def _face_down(self, hiding_pile: str) -> int:
        size = len(self.piles[hiding_pile])
        return size if hiding_pile == STOCK else max(size - 1, 0)


def _read(text: str) -> Move:
    try:
        return parse_move(text)
    except BadInput as error:
        raise IllegalMove(str(error)) from None
