"""A game that the solver has never heard of needs no entry in it."""

import random

from samedeal_server.engine.cards import KING, RANK
from samedeal_server.engine.castle import CastleOfIndolence
from samedeal_server.engine.position import Position
from samedeal_server.solver.boards import rules_of
from samedeal_server.solver.bots import play_out
from samedeal_server.solver.guidance import hint
from samedeal_server.solver.proving import grade
from samedeal_server.solver.search import solve
from tests.server.solver.positions import CASTLE, deal, endgame, played


class StockAndReserves(CastleOfIndolence):
    name = "stock-and-reserves"

    def deal(self, order):
        piles = super().deal(order)
        piles["stock"] = piles.pop("r4")
        return piles


class KingsOpen(CastleOfIndolence):
    name = "kings-open"

    def opens_column(self, card):
        return RANK[card] == KING


def test_it_is_played_hinted_graded_and_solved():
    game = StockAndReserves(CASTLE.options)
    layout, ending = deal(game, 0), endgame(game, random.Random(9))
    position = Position(game, layout)
    assert hint(game, position.as_seen()) in position.legal_moves
    assert played(game, layout, list(play_out(position, 1))).piles["stock"] == []
    assert grade(game, ending) == "easy"
    assert played(game, ending, solve(game, ending, nodes=500).moves).outcome == "won"


def test_a_run_is_not_carried_over_columns_that_would_refuse_its_cards():
    def moves(game):
        rules = rules_of(game)
        return rules.moves(rules.board({"t1": ["2S", "9H", "8H"], "t2": ["TS"]}), carries=True)

    assert rules_of(CASTLE).read("t1-t2x2") in moves(CASTLE)
    assert moves(KingsOpen(CASTLE.options)) == []
