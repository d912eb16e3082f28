"""One player's cards, and the moves that change them."""

from collections.abc import Iterable, Sequence
from sys import intern
from typing import Literal, NamedTuple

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
from samedeal_server.engine.cards import DECK
from samedeal_server.engine.carrying import carry_steps, longest_carry
from samedeal_server.engine.game import Game
from samedeal_server.engine.reasons import why_not

Outcome = Literal["won", "stuck", "open"]


class IllegalMove(SamedealError):
    """Its text says why, and names only face-up cards."""


class Turn(NamedTuple):
    """What one input did: the moves that a record holds for it, and the piles that they changed."""

    moves: tuple[str, ...]
    changed: tuple[str, ...]
    final: bool  # It scored a card or turned one up, so neither it nor anything before it can be undone.


class Position:
    __slots__ = ("_empty", "_legal", "_run_lengths", "_takers", "_undoable", "_wanted_up", "game", "piles", "score")

    def __init__(self, game: Game, piles: ReadOnlyPiles) -> None:
        """`piles` is a dealt layout or any later position; piles left out are empty."""
        self.game = game
        names = game.sources + ((STOCK,) if game.has_stock else ()) + game.foundations
        # Interned, a card or a name is one object on all boards, and a look-up seldom leaves the cache.
        self.piles: Piles = {intern(name): list(map(intern, piles.get(name, ()))) for name in names}
        self.score = sum(len(self.piles[name]) for name in game.foundations)
        self._undoable: list[tuple[str, ...]] = []
        self._legal: list[str] | None = None
        self._wanted_up = self._foundation_for_each_card()
        # Kept up to date move by move. Sets of columns are integers, with a bit for each.
        self._takers = dict.fromkeys(DECK, 0)  # The columns that each card builds on.
        self._empty = 0
        self._run_lengths = dict.fromkeys(game.sources, 1)
        for name in game.columns:
            self._toggle(name)
            self._run_lengths[name] = self._run_length(name)

    @property
    def legal_moves(self) -> list[str]:
        """Among the moves from one pile the best comes first: a foundation, then a build, then an empty column."""
        if self._legal is None:
            self._legal = self._list_moves()
        return self._legal

    @property
    def carries(self) -> list[str]:
        """The runs that the carry shorthand can move, the longest first from each column."""
        found: list[str] = []
        if self._empty and not self.game.moves_runs:
            spare = self._empty.bit_count()
            for source, _, to_columns in self.game.move_names:
                if (longest := self._run_lengths[source]) > 1:
                    for cards in range(min(longest, longest_carry(spare)), 1, -1):
                        head = self.piles[source][-cards]
                        opens = cards <= longest_carry(spare - 1) and head in self.game.empty_column_takes
                        found += to_columns[cards][self._takers[head] | (self._empty if opens else 0)]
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
            return self._apply((text,))
        move = _read(text)
        if move.source == COLLECT:
            return self._collect()
        if move.target is None and move.source in self.game.sources:
            best = next((legal for legal in self.legal_moves if parse_move(legal).source == move.source), None)
            if best:
                return self._apply((best,))
        if move.target and move.cards > 1 and str(move) in self.carries:
            spare = [name for name in self.game.columns if not self.piles[name] and name != move.target]
            return self._apply(tuple(carry_steps(move.source, move.target, move.cards, spare)))
        if move.source == UNDO:
            return self._undo()
        if str(move) in self.legal_moves:
            return self._apply((str(move),))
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
        return self._undo() if moves[0] == UNDO else self._apply(tuple(moves))

    def _list_moves(self) -> list[str]:
        game, piles, takers, empty, wanted_up = self.game, self.piles, self._takers, self._empty, self._wanted_up
        run_lengths = self._run_lengths if game.moves_runs else None
        moves = []
        for source, to_foundation, to_columns in game.move_names:
            if pile := piles[source]:
                top = pile[-1]
                if top in wanted_up:
                    moves.append(to_foundation)
                if run_lengths and run_lengths[source] > 1:
                    longest_first = range(run_lengths[source], 0, -1)
                    for cards in longest_first:
                        if targets := takers[pile[-cards]]:
                            moves += to_columns[cards][targets]
                    for cards in longest_first if empty else ():
                        if pile[-cards] in game.empty_column_takes:
                            moves += to_columns[cards][empty]
                else:
                    if targets := takers[top]:
                        moves += to_columns[1][targets]
                    if empty and top in game.empty_column_takes:
                        moves += to_columns[1][empty]
        if piles.get(STOCK):
            moves.append(DRAW)
        return moves

    def _apply(self, moves: tuple[str, ...]) -> Turn:
        piles = self.piles
        changed: dict[str, None] = {}
        final = False
        for text in moves:
            source, target, cards = parse_move(text)
            if target is None:
                source, target = STOCK, WASTE
            final = final or (source in self.game.hiding_piles and self._face_down(source) > 0)
            scores = target == FOUNDATION
            if scores:
                target = self._wanted_up[piles[source][-1]]
            self._shift(source, target, cards)
            if scores:
                final = True
                self.score += 1
                self._wanted_up = self._foundation_for_each_card()
            changed[source] = changed[target] = None
        if final:
            self._undoable.clear()
        else:
            self._undoable.append(moves)
        return Turn(moves, tuple(changed), final)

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
        moves: list[str] = []
        changed: dict[str, None] = {}
        while source := self._safe_source():
            turn = self._apply((f"{source}-f",))
            moves += turn.moves
            changed |= dict.fromkeys(turn.changed)
        if not moves:
            raise IllegalMove("no card is safe to send up yet")
        return Turn(tuple(moves), tuple(changed), final=True)

    def _safe_source(self) -> str | None:
        tops = [self.piles[name][-1] for name in self.game.foundations if self.piles[name]]
        for source in self.game.sources:
            pile = self.piles[source]
            if pile and pile[-1] in self._wanted_up and self.game.is_safe(pile[-1], tops):
                return source
        return None

    def _shift(self, source: str, target: str, cards: int) -> None:
        leaves, enters = source in self.game.column_bit, target in self.game.column_bit
        pile = self.piles[source]
        moving = pile[-cards:]
        if leaves:
            self._toggle(source)
        del pile[-cards:]
        if leaves:
            self._toggle(source)
            self._run_lengths[source] = self._run_length(source)
        if enters:
            self._toggle(target)
        self.piles[target] += moving
        if enters:
            self._toggle(target)
            self._run_lengths[target] = self._run_length(target)
        self._legal = None

    def _toggle(self, column: str) -> None:
        """Enters what this column takes in the tables, or takes it out again."""
        bit, takers = self.game.column_bit[column], self._takers
        if pile := self.piles[column]:
            for card in self.game.column_takes[pile[-1]]:
                takers[card] ^= bit
        else:
            self._empty ^= bit

    def _foundation_for_each_card(self) -> dict[Card, str]:
        wanted: dict[Card, str] = {}
        for name in reversed(self.game.foundations):
            pile = self.piles[name]
            for card in self.game.foundation_takes[pile[-1]] if pile else self.game.empty_foundation_takes:
                wanted[card] = name
        return wanted

    def _run_length(self, column: str) -> int:
        pile, takes = self.piles[column], self.game.column_takes
        length = 1
        while length < len(pile) and pile[-length] in takes[pile[-length - 1]]:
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
