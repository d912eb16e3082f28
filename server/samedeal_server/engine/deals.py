"""From a seed, a PySolFC number or a written layout to the dealt piles."""

import hashlib
import hmac
import random
import re
from collections import Counter
from collections.abc import Callable

from samedeal_protocol.errors import BadInput
from samedeal_protocol.notation import RANKS, Card, Piles, ReadOnlyPiles, parse_card
from samedeal_protocol.text import quoted
from samedeal_server.engine.cards import DECK, TWO_DECKS
from samedeal_server.engine.game import Game

_FIRST_PYTHON_NUMBER = 32_000  # Below it, PySolFC deals with Microsoft FreeCell's generator.


def parse_seed(text: str) -> str:
    seed = text.strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", seed):
        # The text is not repeated: a mistyped seed is still most of a secret.
        raise BadInput(f"a seed is 64 hex digits (0-9, a-f); this one has {len(seed)} characters")
    return seed


def commitment(seed: str) -> str:
    return hashlib.sha256(bytes.fromhex(seed)).hexdigest()


def deal_seed(game: Game, seed: str) -> Piles:
    key = bytes.fromhex(seed)
    order = sorted(range(len(TWO_DECKS)), key=lambda index: hmac.digest(key, bytes([index]), "sha256"))
    return game.deal([TWO_DECKS[index] for index in order])


def parse_pysol_number(text: str) -> str:
    # PySolFC shows long numbers as #12345-67890.
    match = re.fullmatch(
        "(ms)?([0-9]{1,20})", re.sub(r"(?<=[0-9])[-\s](?=[0-9])", "", text.strip().lower().lstrip("#"))
    )
    if not match or int(match[2]) == 0 or (match[1] and int(match[2]) >= 2**33):
        raise BadInput(f"{quoted(text)} is not a PySolFC number: 1 to 20 digits and not 0, or ms1 to ms{2**33 - 1}")
    return f"{match[1] or ''}{int(match[2])}"


def deal_pysol(game: Game, pysol_number: str) -> Piles:
    number = int(pysol_number.removeprefix("ms"))
    microsoft = pysol_number.startswith("ms") or number < _FIRST_PYTHON_NUMBER
    pick = _microsoft_picker(number) if microsoft else _python_picker(number)
    cards = [rank + suit for suit in "CSHD" for rank in RANKS] * 2
    for index in range(len(cards) - 1, 0, -1):
        other = pick(index + 1)
        cards[index], cards[other] = cards[other], cards[index]
    return game.deal(cards[::-1])


def _microsoft_picker(number: int) -> Callable[[int], int]:
    state = number

    def pick(choices: int) -> int:
        nonlocal state
        state = (214013 * state + 2531011) % 2**32
        high = state >> 16
        if number >= 2**32:
            return (high + 1) % choices
        return (high % 32768 + (32768 if number >= 2**31 else 0)) % choices

    return pick


def _python_picker(number: int) -> Callable[[int], int]:
    generator = random.Random(number)
    return lambda choices: int(generator.random() * choices)


def parse_layout(game: Game, layout: ReadOnlyPiles) -> Piles:
    """A written layout, checked to be two whole decks in the shape that the game deals."""
    if extra := [name for name, cards in layout.items() if name not in game.pile_sizes and cards]:
        raise BadInput(f"{game.title} deals no cards to a pile {quoted(extra[0])}")
    piles: dict[str, list[Card]] = {}
    for name, size in game.pile_sizes.items():
        cards = layout.get(name, ())
        if len(cards) != size:
            raise BadInput(f"{game.title} deals {size} cards to {name}; the layout has {len(cards)}")
        piles[name] = [parse_card(card) for card in cards]
    counts = Counter(card for cards in piles.values() for card in cards)
    if wrong := [f"{counts[card]} of {card}" for card in DECK if counts[card] != 2]:
        raise BadInput(f"a layout holds two of every card; this one has {', '.join(wrong[:4])}")
    return piles
