import pytest

from samedeal_server.engine.games import GAMES, game_named
from samedeal_server.solver.weights import SEEING_ALL
from tests.server.solver.positions import RULE_SETS


@pytest.fixture(params=RULE_SETS)
def narrow_game(request, monkeypatch):
    """Each rule set on three columns, where brute force can finish and an empty column decides games."""
    game = RULE_SETS[request.param]

    class Narrow(type(game)):
        name = f"narrow-{game.name}"

        def deal(self, order):
            piles = super().deal(order)
            return {name: piles[name] for name in ("t1", "t2", "t3", "r1", "r2", "stock") if name in piles}

    monkeypatch.setitem(GAMES, Narrow.name, Narrow)
    monkeypatch.setitem(SEEING_ALL, Narrow.name, SEEING_ALL[game.name])
    return game_named(Narrow.name, game.options)
