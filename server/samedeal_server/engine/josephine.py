from collections.abc import Sequence

from samedeal_protocol.notation import STOCK, Card, Piles
from samedeal_server.engine.cards import ACE, KING, RANK, SUIT
from samedeal_server.engine.game import Game


class Josephine(Game):
    name = "josephine"
    title = "Josephine"
    choices = {"empty_column": ("any", "kings")}
    rules_text = (
        "Send all 104 cards to the eight foundations, each built up by suit from Ace to King.",
        "Columns build down by suit. A run in one suit moves as a unit, and so does any tail of it.",
        "Any card or run may go to an empty column (with the Kings option, only a King or a run headed by one).",
        "Draw at any time: one card from the stock to the waste, in one pass. The top waste card can be played.",
        "No card leaves a foundation. Undo takes back any move that scored nothing and turned up nothing.",
    )
    building_text = "columns build down by suit"
    moves_runs = True

    def deal(self, order: Sequence[Card]) -> Piles:
        piles = {f"t{index + 1}": list(order[index:40:10]) for index in range(10)}
        return piles | {STOCK: list(reversed(order[40:]))}

    def builds(self, card: Card, top: Card) -> bool:
        return SUIT[card] == SUIT[top] and RANK[card] == RANK[top] - 1

    def opens_column(self, card: Card) -> bool:
        return self.options["empty_column"] == "any" or RANK[card] == KING

    def is_safe(self, card: Card, foundation_tops: Sequence[Card]) -> bool:
        caught_up = sum(SUIT[top] == SUIT[card] and RANK[top] >= RANK[card] - 1 for top in foundation_tops)
        return RANK[card] == ACE or caught_up == 2
