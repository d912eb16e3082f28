"""Why a move is illegal, in a player's words. It is given only what the player sees, so it can leak nothing."""

from itertools import pairwise

from samedeal_protocol.notation import DRAW, FOUNDATION, Move, ReadOnlyPiles, pile_kind
from samedeal_server.engine.carrying import longest_carry
from samedeal_server.engine.game import Game


def why_not(game: Game, seen: ReadOnlyPiles, move: Move) -> str:
    source, target, cards = move
    if source == DRAW:
        return "the stock is empty, and there is no redeal" if game.has_stock else f"{game.title} has no stock"
    for name in (source, target):
        if name not in (None, FOUNDATION) and name not in seen:
            return f"{game.title} has no pile {name}"
    if pile_kind(source) == "foundation":
        return "no card leaves a foundation"
    pile = seen[source]
    if not pile:
        return f"{_spoken(source)} is empty"
    if target is None:
        return f"{pile[-1]} has nowhere to go"
    if target == FOUNDATION:
        return "cards go to a foundation one at a time" if cards > 1 else f"{pile[-1]} cannot go to a foundation yet"
    if pile_kind(target) != "column":
        return f"no card can be played to {_spoken(target)}"
    if target == source:
        return f"{pile[-1]} is already there"
    if cards > 1 and pile_kind(source) != "column":
        return f"only the top card of {_spoken(source)} can move"
    if cards > len(pile):
        return f"{_spoken(source)} has fewer than {cards} cards"
    run = pile[-cards:]
    if not all(game.builds(upper, lower) for lower, upper in pairwise(run)):
        return f"{' '.join(run)} is not a run: {game.building_text}"
    if not seen[target] and not game.opens_column(run[0]):
        return f"{run[0]} cannot go to an empty column: only a King can"
    if seen[target] and not game.builds(run[0], seen[target][-1]):
        return f"{run[0]} cannot go on {seen[target][-1]}: {game.building_text}"
    spare = sum(not seen[name] for name in game.columns if name != target)
    return f"too few empty columns to carry {cards} cards: there is room for {longest_carry(spare)}"


def _spoken(pile: str) -> str:
    return "the waste" if pile_kind(pile) == "waste" else f"{pile_kind(pile)} {pile[1:]}"
