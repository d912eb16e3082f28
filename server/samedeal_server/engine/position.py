"""One player's cards, and the moves that change them."""

from collections.abc import Iterable, Sequence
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
from samedeal_server.engine.carrying import carry_steps
from samedeal_server.engine.game import Game
from samedeal_server.engine.move_index import MoveIndex
from samedeal_server.engine.reasons import why_not

Outcome = Literal["won", "stuck", "open"]


class IllegalMove(SamedealError):
    """Its text says why, and names only face-up cards."""


class Turn(Struct, frozen=True, gc=False):
    """What one input did: the moves that a record holds for it, and the piles that they changed."""

    moves: tuple[str, ...]
    changed: tuple[str, ...]
    final: bool  # It scored a card or turned one up, so neither it nor anything before it can be undone.


class Position:
    __slots__ = ("_index", "_stale", "_undoable", "game", "piles", "score")

    def __init__(self, game: Game, piles: ReadOnlyPiles) -> None:
        """`piles` is a dealt layout or any later position; piles left out are empty."""
        self.game = game
        names = game.sources + ((STOCK,) if game.has_stock else ()) + game.foundations
        # Interned, a card or a name is one object on all boards, and a look-up seldom leaves the cache.
        self.piles: Piles = {intern(name): list(map(intern, piles.get(name, ()))) for name in names}
        self.score = sum(len(self.piles[name]) for name in game.foundations)
        self._undoable: list[tuple[str, ...]] = []
        self._index = MoveIndex(game, self.piles)
        self._stale = dict.fromkeys(names)  # Piles that the index has yet to look at. A replay never needs it.

    @property
    def legal_moves(self) -> list[str]:
        """Among the moves from one pile the best comes first: a foundation, then a build, then an empty column."""
        if self._stale:
            self._index.update(self._stale)
        return self._index.legal_moves

    @property
    def carries(self) -> list[str]:
        """The runs that the carry shorthand can move, the longest first from each column."""
        if self._stale:
            self._index.update(self._stale)
        return self._index.carries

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
            target, final = self._foundation_for(self.piles[source][-1]), True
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
            if f"{source}-f" in self.legal_moves and self.game.is_safe(self.piles[source][-1], tops):
                return f"{source}-f"
        return None

    def _shift(self, source: str, target: str, cards: int) -> None:
        pile = self.piles[source]
        self.piles[target] += pile[-cards:]
        del pile[-cards:]
        self._stale[source] = self._stale[target] = None

    def _foundation_for(self, card: Card) -> str:
        game = self.game
        for name in game.foundations:
            pile = self.piles[name]
            if card in (game.foundation_takes[pile[-1]] if pile else game.empty_foundation_takes):
                return name
        raise IllegalMove(f"no foundation takes {card}")

    def _face_down(self, hiding_pile: str) -> int:
        size = len(self.piles[hiding_pile])
        return size if hiding_pile == STOCK else max(size - 1, 0)


def _read(text: str) -> Move:
    try:
        return parse_move(text)
    except BadInput as error:
        raise IllegalMove(str(error)) from None
