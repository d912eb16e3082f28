"""Help for a player, from the cards that they have seen: hints, and word that nothing is left to try."""

from typing import Final

from samedeal_protocol.notation import DRAW, FOUNDATION, WASTE, parse_move
from samedeal_server.engine.moves import why_illegal
from samedeal_server.engine.position import Position
from samedeal_server.solver import loader
from samedeal_server.solver.bots import choose_moves
from samedeal_server.solver.core.numbers import NO_MOVE
from samedeal_server.solver.encoding import encoding_of
from samedeal_server.solver.lines import plain_moves
from samedeal_server.solver.reasons import why_good
from samedeal_server.solver.weights import Weights

_ADVISER_NODES: Final = 200
_MOST_REHEARSED_MOVES: Final = 30
_MOST_POSITIONS: Final = 3000  # Beyond this no further layer of a breadth-first search is begun.


def hint(position: Position) -> str | None:
    return explained_hint(position)[0]


def explained_hint(position: Position) -> tuple[str | None, str | None]:
    """A move and its reason: a bot's if following the bot gets somewhere, or else the shortest way to a new card.

    A bot that plans afresh after every move can change its mind for ever, which is why its advice is rehearsed.
    """
    if advice := _rehearsed_advice(position.as_known()):
        return advice[0], why_good(position, advice)
    move, _ = _way_on(position)
    if move == NO_MOVE:
        return None, None
    first = encoding_of(position.game).written(plain_moves(position, [move]))[0]
    return first, "It starts the shortest way to score or to turn up a card."


def is_dead_end(position: Position) -> bool:
    """True only when no moves can score or turn up a card. Undo is not counted, and a won game is no dead end."""
    return position.outcome != "won" and _way_on(position)[1]


def may_be_dead_end(position: Position) -> bool:
    """False if one move scores or turns up a card. It costs no more than listing the legal moves."""
    if position.unseen_in_stock and not why_illegal(position, parse_move(DRAW)):
        return False
    for source, target, cards in map(parse_move, position.legal_moves):
        if target == FOUNDATION or 0 < position.face_down.get(source, 0) == len(position.piles[source]) - cards:
            return False
    return position.outcome != "won"


def _way_on(position: Position) -> tuple[int, bool]:
    return loader.way_on(encoding_of(position.game).board(position.as_known(), Weights()), _MOST_POSITIONS)


def _rehearsed_advice(known: Position) -> list[str]:
    advice: list[str] = []
    visited = set()
    # Draws from a stock that cycles may come on top of the other moves.
    most_moves = _MOST_REHEARSED_MOVES + len(known.known_stock) + len(known.piles.get(WASTE, ())) * known.stock_seen
    while len(advice) < most_moves and str(known.piles) not in visited:
        visited.add(str(known.piles))
        if not (moves := choose_moves(known, _ADVISER_NODES)):
            break
        advice.append(moves[0])
        source = parse_move(moves[0]).source
        if known.replay_unchecked(moves[:1]).final or source == WASTE or source in known.game.reserves:
            return advice  # None of these can be reversed.
    return []
