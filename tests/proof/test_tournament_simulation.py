from collections import Counter

import pytest
from msgspec.structs import replace
from sqlalchemy import true

from samedeal_server.features.tournaments.referee import Referee
from samedeal_server.store import pairings, tournaments
from tests.proof.tournament_simulation import simulate_tournament


def test_no_fault_pairs_anyone_twice_loses_a_result_or_shows_a_deal():
    happened = sum(map(simulate_tournament, (0, 3, 4)), Counter())  # One of each format, and one in a cluster.
    assert happened["kill"] >= 3
    assert happened["race"] >= 9


def let_every_node_direct(patch):
    add = pairings.add

    def add_whatever_is_stored(db, tournament, new, deal):
        stored = len(pairings.from_number(db, tournament, 0))
        return add(db, tournament, [replace(one, number=stored + index) for index, one in enumerate(new)], deal)

    patch.setattr(tournaments, "_IS_LEADERLESS", true())
    patch.setattr(
        tournaments, "_DUE", tournaments._DUE.with_only_columns(*tournaments._DUE.selected_columns[:4], true())
    )
    patch.setattr(pairings, "add", add_whatever_is_stored)


def report_after_the_commit(patch):
    report = Referee.report

    def report_later(referee, room):
        referee._db._commits.open_group().afterwards.append(lambda: report(referee, room))

    patch.setattr(Referee, "report", report_later)


def open_a_deal_with_its_first_result(patch):
    patch.setattr(pairings, "is_deal_secret", lambda *_, **__: False)


@pytest.mark.parametrize(
    ("sabotage", "seeds", "noticed"),
    [
        (let_every_node_direct, range(5, 60, 6), "paired twice"),
        (report_after_the_commit, range(10), "before it was stored"),
        (open_a_deal_with_its_first_result, range(10), "before its round was over"),
    ],
)
def test_the_simulation_notices_broken_code(monkeypatch, sabotage, seeds, noticed):
    sabotage(monkeypatch)
    for seed in seeds:
        try:
            simulate_tournament(seed)
        except Exception as failure:  # Broken code may fail in other ways first.
            if noticed in str(failure):
                return
    pytest.fail("no run noticed it")
