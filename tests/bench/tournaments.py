"""A large Swiss and a large arena on one node, and what 200 other racers feel of them.

python -m tests.bench.tournaments [--players N] [--rounds N] [--arena-seconds S] [--format F]

Every entrant follows the standings, joins when called, and makes a move a second for 5 to 15 seconds. It fails if a
tournament does not finish, anyone forfeits or is paired twice, a round takes a second of CPU to pair, or the other
racers' p99 answer is more than 3 times its quiet figure, which is taken before and after.
"""

import argparse
import asyncio
import contextlib
import json
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import msgpack
import msgspec

from samedeal_protocol import limits
from samedeal_server.cli.load_clients import Crowd, Dialect, Measurements, Script, in_waves
from samedeal_server.cli.process import event_loop_runner, make_room_for
from samedeal_server.store.sqlite import SqliteDatabase
from samedeal_server.tournament.swiss import pair_round
from tests.bench.stolen_time import Stolen, yield_to_everyone
from tests.support.games import JOSEPHINE
from tests.support.large_races import endless_moves
from tests.support.rig import new_database
from tests.support.serving import ServerProcess, http
from tests.support.swiss import swiss_rounds
from tests.support.tournaments import stock_deals

RACERS, MOVES_PER_SECOND, MOST_RATIO = 200, 4, 3


class Heard(msgspec.Struct):
    """As much of a message as an entrant reads."""

    type: str
    race: str | None = None
    legal: list[str] | None = None
    ended: str | None = None


read = msgspec.msgpack.Decoder(Heard).decode


def pairing_seconds(players, rounds):
    """The CPU time of the slowest round."""
    took = []

    def timed(field, rounds_after):
        began = time.process_time()
        paired = pair_round(field, rounds_after)
        took.append(time.process_time() - began)
        return paired

    list(swiss_rounds(players, rounds, Random(0), timed))
    return max(took)


# The entrants, in a process of their own


class Entrant:
    def __init__(self, link, chance):
        self._link, self._chance, self._n, self._last_n = link, chance, 0, 0
        link.on_message = self._hear

    def _send(self, **request):
        self._link.send(msgpack.packb(request))

    def _hear(self, frame):
        message, later = read(frame), asyncio.get_running_loop().call_later
        if message.type == "paired":
            self._n, self._last_n = 0, self._chance.randint(5, 15)
            self._send(type="join", race=message.race)
        elif message.type in ("view", "moved") and not message.ended:
            self._n += 1
            move = next((move for move in message.legal if "-f" in move), self._chance.choice([*message.legal, "d"]))
            request = {"type": "stop"} if self._n > self._last_n else {"type": "move", "n": self._n, "move": move}
            later(self._chance.uniform(0.5, 1.5), partial(self._send, **request))


async def hold_tournament(port, players, choices):
    dialect, chance = Dialect(f"ws://127.0.0.1:{port}/ws"), Random(0)
    organiser = await dialect.greet()
    asked = {"type": "create_tournament", "game": JOSEPHINE, "title": "Benchmark", "starts_in": 3600, "pause": 3}
    id_ = (await dialect.ask(organiser, "tournament", **asked | choices))["tournament"]

    async def enter():
        link = await dialect.greet()
        await dialect.ask(link, "entry", type="enter", tournament=id_)
        await dialect.ask(link, "tournament", type="tournament", tournament=id_, live=True)
        entrants.append(Entrant(link, chance))

    entrants = []
    await in_waves([enter] * players, at_once=10)
    await dialect.ask(organiser, "tournament", type="edit_tournament", tournament=id_, starts_in=0)
    while (await dialect.ask(organiser, "tournament", type="tournament", tournament=id_))["state"] in (
        "open",
        "running",
    ):
        await asyncio.sleep(1)
    return json.loads((await http(port, f"/api/tournaments/{id_}"))[1])


def run_entrants(*arguments):
    yield_to_everyone()
    make_room_for(5_000)
    with event_loop_runner() as runner:
        return runner.run(hold_tournament(*arguments))


# The other racers


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def quiet_p99s_ms(crowd):
    stolen = Stolen()
    rounds = [await crowd.play(4 * MOVES_PER_SECOND, MOVES_PER_SECOND) for _ in range(3)]
    stolen.require_little()
    return [each.percentile_ms(99) for each in rounds]


async def measure(server, players, formats):
    crowd, pid, holds = Crowd(Dialect(f"ws://{server.address}/ws")), server.process.pid, True
    await crowd.gather(RACERS, [Script(JOSEPHINE, "1", endless_moves(limits.MOVES_PER_RUN))])
    quiet = await quiet_p99s_ms(crowd)
    print("          races  seconds  server CPU  p50 ms  p99 ms  quiet p99  most ms  stolen")
    for choices in formats:
        began, began_cpu, felt = time.perf_counter(), cpu_seconds(pid), Measurements()
        stolen = Stolen()
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            entrants = pool.submit(run_entrants, server.port, players, choices)
            while not entrants.done():
                felt.latencies_ms += (await crowd.play(2 * MOVES_PER_SECOND, MOVES_PER_SECOND)).latencies_ms
        final, seconds = entrants.result(), time.perf_counter() - began
        cpu_share, stolen_share = (cpu_seconds(pid) - began_cpu) / seconds, stolen.share()
        quiet += await quiet_p99s_ms(crowd)
        quiet_p99, pairings = statistics.median(quiet[-6:]), final["pairings"]
        seats = [(pairing["round"], player) for pairing in pairings for player in pairing["players"]]
        faults = {
            "did not finish": final["state"] != "finished",
            "left someone out": len({player for _, player in seats}) != players,
            "paired someone twice": len(set(seats)) != len(seats),
            "had forfeits": any(pairing.get("forfeit") for pairing in pairings),
            "was felt": felt.percentile_ms(99) > MOST_RATIO * quiet_p99,
        }
        print(
            f"{choices['format']:8}{len(pairings):7}{seconds:9.0f}{cpu_share:12.0%}"
            f"{felt.percentile_ms(50):8.1f}{felt.percentile_ms(99):8.1f}{quiet_p99:11.1f}{max(felt.latencies_ms):9.0f}"
            f"{stolen_share:8.1%} ",
            ", ".join(fault for fault, happened in faults.items() if happened),
            flush=True,
        )
        holds &= not any(faults.values())
    crowd.disperse()
    return holds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--players", type=int, default=1_000)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--arena-seconds", type=int, default=90)
    parser.add_argument("--format", action="append", choices=("swiss", "arena"), help="default: both")
    args = parser.parse_args()
    slowest = pairing_seconds(args.players, limits.TOURNAMENT_ROUNDS)
    print(
        f"pairing {args.players:,} players: {slowest:.2f} s of CPU in the slowest of {limits.TOURNAMENT_ROUNDS} rounds"
    )
    make_room_for(5_000)
    formats = [{"format": "swiss", "rounds": args.rounds}, {"format": "arena", "duration": args.arena_seconds}]
    formats = [choices for choices in formats if not args.format or choices["format"] in args.format]
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(SqliteDatabase(new_database(Path(folder, "child.db")))) as database:
            stock_deals(database, count=args.rounds)
        with ServerProcess(Path(folder)) as server, event_loop_runner() as runner:
            holds = runner.run(measure(server, args.players, formats))
            errors = [line for line in server.log.read_text().splitlines() if '"level": "error"' in line]
    print(*errors[:5], sep="\n")
    return int(slowest >= 1 or not holds or bool(errors))


if __name__ == "__main__":
    sys.exit(main())
