from collections.abc import Sequence

from samedeal_protocol.notation import Card, Piles
from samedeal_server.engine.cards import ACE, RANK
from samedeal_server.engine.game import Game


class CastleOfIndolence(Game):
    name = "castle-of-indolence"
    title = "Castle of Indolence"
    choices = {"foundation": ("by-suit", "any-suit")}
    rules_text = (
        "Send all 104 cards to the eight foundations, each built up by suit from Ace to King"
        " (with the any-suit option, in any suit).",
        "Columns build down in any suit, one card at a time. Any card may go to an empty column.",
        "A run can be carried through empty columns: each one doubles the length that fits.",
        "The top card of a reserve can be played, and the next one turns up. Nothing enters a reserve.",
        "No card leaves a foundation. Undo takes back any move that scored nothing and turned up nothing.",
    )
    building_text = "columns build down by one rank"
    moves_runs = False

    def deal(self, order: Sequence[Card]) -> Piles:
        columns = {f"t{index + 1}": list(order[52 + index :: 8]) for index in range(8)}
        return columns | {f"r{index + 1}": list(order[index:52:4]) for index in range(4)}

    def builds(self, card: Card, top: Card) -> bool:
        return RANK[card] == RANK[top] - 1

    def follows(self, card: Card, top: Card) -> bool:
        if self.options["foundation"] == "any-suit":
            return RANK[card] == RANK[top] + 1
        return super().follows(card, top)

    def is_safe(self, card: Card, foundation_tops: Sequence[Card]) -> bool:
        caught_up = sum(RANK[top] >= RANK[card] - 1 for top in foundation_tops)
        return RANK[card] == ACE or caught_up == len(self.foundations)
