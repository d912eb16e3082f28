import json
import pickle
from functools import cache
from itertools import count

import pytest

from samedeal_protocol.errors import BadInput
from samedeal_protocol.messages import Parting
from samedeal_protocol.records import FORMAT, Record, RecordedRun, write_record
from samedeal_server.cli import main
from samedeal_server.solver.analysis import analyse
from samedeal_server.solver.narrowing import TOTAL_NODES
from samedeal_server.solver.search import Solution, solve
from tests.server.solver.positions import CASTLE, JOSEPHINE, deal, played, seed


@cache
def blunder():
    """A Castle deal, its winning line, and a move that can be undone but loses: (number, line, after, move)."""
    for number in range(40):
        layout = deal(CASTLE, number)
        line = solve(CASTLE, layout, nodes=4000).moves
        for made in range(2, min(len(line), 20)):
            for move in played(CASTLE, layout, line[:made]).legal_moves:
                position = played(CASTLE, layout, [*line[:made], move])
                if position.can_undo and solve(CASTLE, position.piles, nodes=30).outcome == "lost":
                    return number, line, made, move
    raise AssertionError("no such deal")


@cache
def lost_deal():
    return next(number for number in count() if solve(CASTLE, deal(CASTLE, number), nodes=50).outcome == "lost")


def record_of(game, number, *runs):
    players = [RecordedRun(name, moves) for name, moves in zip("ABC", runs, strict=False)]
    return Record(FORMAT, game.name, game.changed_options, seed=seed(number), race="r1", players=players)


def analysed(record, seat=0, answer=lambda probe: solve(probe.game, probe.piles, nodes=probe.nodes)):
    probes, percents = analyse(record, seat), []
    try:
        probe = next(probes)
        while True:
            percents.append(probe.percent)
            probe = probes.send(answer(pickle.loads(pickle.dumps(probe))))
    except StopIteration as finished:
        assert percents == sorted(percents)
        assert all(0 <= percent < 100 for percent in percents)
        return finished.value


def test_the_move_that_lost_is_named_with_a_win_from_before_it():
    number, line, made, move = blunder()
    result = analysed(record_of(CASTLE, number, [*line[:made], move]))
    assert (result.race, result.verdict, result.winnable_after, result.mistake) == ("r1", "lost", made, move)
    assert played(CASTLE, deal(CASTLE, number), line[:made] + [step.move for step in result.line]).outcome == "won"
    assert result.summary[0].startswith(f"Move {made + 1}, ")
    assert "the player could not" in result.summary[-1]


def test_a_mistake_that_was_undone_is_no_mistake():
    number, line, made, move = blunder()
    result = analysed(record_of(CASTLE, number, [*line[:made], move, "u", line[made]]))
    assert (result.verdict, result.winnable_after, result.mistake) == ("winnable", made + 3, None)
    assert result.line[-1].score == 104


def test_a_mistake_made_again_counts_the_second_time():
    number, line, made, move = blunder()
    result = analysed(record_of(CASTLE, number, [*line[:made], move, "U", move.upper()]))
    assert (result.verdict, result.winnable_after, result.mistake) == ("lost", made + 2, move)


def test_a_win_needs_no_search():
    number, line, _, _ = blunder()
    result = analysed(record_of(CASTLE, number, line), answer=None)
    assert (result.verdict, result.winnable_after, result.line) == ("won", len(line), [])


def test_a_lost_deal_blames_no_move():
    result = analysed(record_of(CASTLE, lost_deal(), []))
    assert (result.verdict, result.winnable_after, result.mistake) == ("unwinnable", None, None)


def test_a_search_that_cannot_tell_says_so_within_its_budget():
    budgets = []

    def shrug(probe):
        budgets.append(probe.nodes)
        return Solution("unknown")

    result = analysed(record_of(JOSEPHINE, 0, ["d"] * 64), answer=shrug)
    assert (result.verdict, result.winnable_after) == ("unknown", None)
    assert "unknown" in result.summary[0]
    assert sum(budgets) <= TOTAL_NODES


def test_a_move_is_not_blamed_without_proof():
    number, line, made, move = blunder()

    def never_lost(probe):
        solution = solve(probe.game, probe.piles, nodes=probe.nodes)
        return solution if solution.outcome == "won" else Solution("unknown")

    result = analysed(record_of(CASTLE, number, [*line[:made], move]), answer=never_lost)
    assert (result.verdict, result.winnable_after, result.mistake) == ("unknown", made, move)
    assert "unknown" in result.summary[1]


def test_the_rival_is_the_best_placed_other_seat():
    number, line, made, move = blunder()
    record = record_of(CASTLE, number, [*line[:made], move, "u", move], [], line)
    assert analysed(record, 0).parting == Parting(2, made + 2, move, line[made])
    assert analysed(record, 1).parting == Parting(2, 0, None, line[0])
    assert analysed(record_of(CASTLE, number, line, line)).parting == Parting(1, len(line))


@pytest.mark.parametrize("seat", [-1, 1])
def test_a_missing_seat_is_bad_input(seat):
    with pytest.raises(BadInput, match="no seat"):
        analysed(record_of(JOSEPHINE, 0, []), seat)


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    number, line, made, move = blunder()
    records = {
        "race": record_of(CASTLE, number, [*line[:made], move], line),
        "lost": record_of(CASTLE, lost_deal()),
        "false": record_of(CASTLE, number, ["d"]),
    }
    for name, record in records.items():
        (tmp_path / name).write_bytes(write_record(record))
    monkeypatch.chdir(tmp_path)

    def run(arguments):
        status = main(arguments.split())
        output = capsys.readouterr()
        return status, output.out.splitlines(), output.err.splitlines()

    return run


def test_solve_prints_a_line_for_each_file_and_goes_on_past_a_bad_one(command):
    status, lines, _ = command("solve race missing lost --nodes 4000 --json")
    won, missing, lost = map(json.loads, lines)
    assert status == 2
    assert won == {"file": "race", "outcome": "won", "moves": blunder()[1]}
    assert missing["ok"] is False
    assert lost == {"file": "lost", "outcome": "lost", "moves": []}


def test_solve_in_words(command):
    assert command("solve lost")[:2] == (0, ["lost: lost, however it is played"])
    assert command("solve race --seconds 0")[1][0].startswith("race: unknown")
    assert " ".join(command("solve race --nodes 4000")[1][1:]).split() == blunder()[1]


def test_analyse_prints_progress_then_the_analysis(command):
    status, lines, _ = command("analyse race --seat 0 --json")
    *progress, result = map(json.loads, lines)
    assert (status, {message["type"] for message in progress}) == (0, {"analysing"})
    assert (result["type"], result["verdict"]) == ("analysis", "lost")


def test_analyse_takes_the_winner_by_default(command):
    assert command("analyse race")[1][0] == "B, seat 1: won"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("solve race --seconds nan", 2),
        ("solve race --seconds inf", 2),
        ("solve race --seconds -1", 2),
        ("solve race --nodes -1", 2),
        ("analyse race --seat -1", 2),
        ("analyse race --seat 2", 2),
        ("analyse lost", 2),
        ("analyse false", 1),
    ],
)
def test_bad_input_gets_one_line(command, arguments, expected):
    status, lines, errors = command(arguments)
    assert (status, lines, len(errors)) == (expected, [], 1)
