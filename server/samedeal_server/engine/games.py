"""The table of games."""

import re
from collections.abc import Mapping
from typing import Final

from samedeal_protocol.errors import BadInput
from samedeal_protocol.text import quoted
from samedeal_server.engine.castle import CastleOfIndolence
from samedeal_server.engine.game import Game, settled
from samedeal_server.engine.josephine import Josephine

GAMES: Final[dict[str, type[Game]]] = {game.name: game for game in (Josephine, CastleOfIndolence)}


def game_named(name: str, options: Mapping[str, str] | None = None) -> Game:
    """Takes any letter case, and a name's first word: `castle`."""
    wanted = _slug(name)
    kind = next((kind for known, kind in GAMES.items() if wanted in (known, known.split("-")[0])), None)
    if kind is None:
        raise BadInput(f"there is no game {quoted(name)}; the games are {', '.join(GAMES)}")
    chosen = {key: values[0] for key, values in kind.choices.items()}
    for given_key, value in (options or {}).items():
        key = _slug(given_key).replace("-", "_")
        if key not in kind.choices:
            offered = ", ".join(kind.choices) or "none"
            raise BadInput(f"{kind.title} has no option {quoted(given_key)}; it has {offered}")
        if _slug(value) not in kind.choices[key]:
            raise BadInput(f"{key} is {' or '.join(kind.choices[key])}, not {quoted(value)}")
        chosen[key] = _slug(value)
    return settled(kind, tuple(chosen.items()))


def _slug(text: str) -> str:
    return re.sub(r"[\s_]+", "-", text.strip().lower())
