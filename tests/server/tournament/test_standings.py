"""Standings that are brought up to date equal those that are added up from the start."""

from copy import deepcopy
from random import Random

import pytest
from msgspec.structs import replace

from samedeal_protocol import requests
from samedeal_server.tournament import schedule, swiss
from samedeal_server.tournament.model import Entry, Mark, Outcome, Pairing, Stage, Tournament
from samedeal_server.tournament.setup import new_setup
from samedeal_server.tournament.standings import Standings


def facts(standings):
    return vars(standings) | {"bracket": vars(standings.bracket)}


def next_matches(standings, now_ms):
    match step := schedule.next_step(standings, now_ms, 0):
        case schedule.PairSwiss():
            return step.matches(*swiss.pair_round(step.field, step.rounds_after))
        case schedule.PairUp(matches):
            return matches
    return []


def taken_further(pairing, chance, now_ms):
    if pairing.stage is Stage.UNOPENED and chance.random() < 0.7:
        return replace(pairing, stage=Stage.OPEN)
    results = chance.choice(["WL", "LW", "DD"] * 5 + ["+-", "--"])
    marks = () if "-" in results else tuple(Mark(chance.randrange(3), 0, chance.randrange(3)) for _ in results)
    return replace(pairing, stage=Stage.DECIDED, outcome=Outcome(results, now_ms, marks))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("format", ["arena", "swiss", "knockout"])
def test_standings_built_on_earlier_ones_equal_fresh_ones_and_leave_the_earlier_alone(format, seed):
    chance = Random(seed)
    setup = new_setup(requests.CreateTournament(format, "josephine", "Test", 0, pause=0))
    tournament = Tournament("id", "id", "organiser", setup, 0, "running")
    entries = [Entry(f"p{number}", "Player", False, 1500, "entered", number, 0) for number in range(13)]
    pairings, standings = [], Standings(tournament, entries, [])
    for now_ms in range(1_000, 40_000, 1_000):
        news = [taken_further(one, chance, now_ms) for one in standings.undecided if chance.random() < 0.6]
        for pairing in news:
            pairings[pairing.number] = pairing
        for match in next_matches(standings, now_ms):
            place = len(pairings), match.round, match.leg, match.slot, match.players
            unraced = match.results and Pairing(*place, None, Stage.DECIDED, Outcome(match.results, now_ms))
            news.append(unraced or Pairing(*place, f"race{len(pairings)}", Stage.UNOPENED, None))
            pairings.append(news[-1])
        who, status = chance.randrange(len(entries)), chance.choice(["entered"] * 8 + ["withdrawn", "removed"])
        entries[who] = replace(entries[who], status=status, rating=chance.randrange(1400, 1600), present_ms=now_ms)
        if chance.random() < 0.2:
            entries.append(Entry(f"p{len(entries)}", "Latecomer", False, 1500, "entered", now_ms, None))

        earlier, before = standings, deepcopy(facts(standings))
        standings = Standings(tournament, entries, news, earlier)
        assert facts(standings) == facts(Standings(tournament, entries, pairings))
        assert facts(earlier) == before
    assert sum(pairing.stage is Stage.DECIDED for pairing in pairings) >= 10
