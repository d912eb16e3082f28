"""Taking over the races of a node that has gone.

The node that finds it dead releases it, a little in each commit. Any node may then adopt its series, by a commit that
only moves their leases. The journals are read afterwards, away from the writer, and are replayed in slices of a
few milliseconds, between commits. So the adopter's lease is renewed and its other races go on, however long these
are. The shortest come first. Until a series is in memory, whoever asks for it waits.

Most of the replaying is done sooner, while the lease of a silent node runs out. That only reads, and is thrown away if
the node comes back.
"""

import asyncio
import contextlib
import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Final, NamedTuple

import structlog

from samedeal_protocol.errors import Refused
from samedeal_server.cluster.ownership import Ownership, series_key
from samedeal_server.cluster.run_claims import runs_in
from samedeal_server.rooms.recovery import Recovered, recover_in_steps
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.runtime.health import StorageHealth
from samedeal_server.runtime.sessions import Sponsor
from samedeal_server.runtime.tasks import Tasks
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.store import leases, tail

EVENTS_PER_SLICE: Final = 1_000
_PAUSE_SECONDS: Final = 0.001
_BATCH_BYTES: Final = 2**18
_TAIL_ROWS_AT_ONCE: Final = 100
_RETRY_SECONDS: Final = 1
_REHEARSED_SECONDS: Final = 30  # For how long a race that another node may have adopted is kept.
_ADOPTER: Final = Sponsor("adoption")  # It takes its turns among those who browse, and never holds up a racer.

_Batch = dict[str, list[str]]  # Some series, each with the ids of its unfinished races.

log = structlog.get_logger()


class _Rehearsed(NamedTuple):
    chunks: list[bytes]
    recovered: Recovered

    @property
    def size(self) -> leases.JournalSize:
        return leases.JournalSize(len(self.chunks), sum(map(len, self.chunks)))


class Adoption:
    """Brings the series whose leases this node has adopted back into memory."""

    def __init__(
        self, ownership: Ownership, rooms: RoomRegistry, db: Transactions, health: StorageHealth, tasks: Tasks
    ) -> None:
        self._ownership, self._rooms, self._db, self._tasks = ownership, rooms, db, tasks
        self._health = health
        self._turn = asyncio.Lock()
        self._events_in_slice = 0
        self._rehearsals: dict[int, asyncio.Task[None]] = {}  # By the node that is late.
        self._rehearsed: dict[str, _Rehearsed] = {}

    def rehearse(self, late: set[int]) -> None:
        """Replays the races of these nodes ahead of their adoption, and stops doing so for any other."""
        for node in self._rehearsals.keys() - late:
            self._rehearsals.pop(node).cancel()
        for node in late - self._rehearsals.keys():
            self._rehearsals[node] = self._tasks.spawn(self._rehearse(node))

    def release(self, node: int) -> None:
        self._tasks.spawn(self._release(leases.Release(node)))

    def begin(self, stopped_ms: dict[str, int]) -> None:
        """Each series comes with the play clock at which its last owner stopped."""
        if stopped_ms:
            self._ownership.note_adopting(stopped_ms)
            self._tasks.spawn(self._restore(stopped_ms))

    async def _rehearse(self, node: int) -> None:
        done = []
        try:
            with contextlib.suppress(Refused):  # It only saves time.
                series = await self._db.browse(_ADOPTER, partial(leases.series_of, node=node))
                newest, is_more = tail.MergedRows(), True
                while is_more:
                    is_more, _ = await self._db.browse(
                        _ADOPTER, lambda db: newest.read_on(db, node, _TAIL_ROWS_AT_ONCE)
                    )
                for batch in _smallest_first(series, await self._journal_sizes(series)):
                    for race, chunks in (await self._journals(_races_in(batch), newest)).items():
                        if not (recovered := await self._replay(race, chunks)).damage:
                            self._rehearsed[race] = _Rehearsed(chunks, recovered)
                            done.append(race)
        finally:
            asyncio.get_running_loop().call_later(_REHEARSED_SECONDS, self._forget, done)

    def _forget(self, races: list[str]) -> None:
        for race in races:
            self._rehearsed.pop(race, None)

    async def _release(self, release: leases.Release) -> None:
        for number in itertools.count(1):
            if await self._db.write_and_wait(partial(release.step, number=number)):
                return

    async def _restore(self, stopped_ms: dict[str, int]) -> None:
        sizes = await self._journal_sizes(list(stopped_ms))
        batches = deque(_smallest_first(stopped_ms, sizes))
        while batches:
            batch = batches.popleft()
            try:
                journaled = await self._final_journals(_races_in(batch), sizes)
            except Refused:
                # The cause has been logged. If it is one damaged page, the other series must not wait for it.
                batches += [{series: races} for series, races in batch.items()]
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            recovered = {race: await self._replay(race, chunks) for race, chunks in sorted(journaled.items())}
            self._take_up({series: stopped_ms[series] for series in batch}, recovered)
            await self._pause()
        if sizes:
            log.info("took over races", races=len(sizes))

    async def _journal_sizes(self, series: list[str]) -> dict[str, leases.JournalSize]:
        while True:
            with contextlib.suppress(Refused):
                return await self._db.browse(_ADOPTER, partial(leases.journal_sizes, series=series))
            await asyncio.sleep(_RETRY_SECONDS)

    async def _journals(self, races: list[str], newest: tail.MergedRows) -> dict[str, list[bytes]]:
        return await self._db.browse(_ADOPTER, partial(leases.journals_of, races=races, newest=newest)) if races else {}

    async def _final_journals(self, races: list[str], sizes: dict[str, leases.JournalSize]) -> dict[str, list[bytes]]:
        """Reads only those that were not rehearsed, or have grown since."""
        known = {race: got.chunks for race in races if (got := self._rehearsed.get(race)) and got.size == sizes[race]}
        return known | await self._journals([race for race in races if race not in known], tail.MergedRows())

    async def _replay(self, race: str, chunks: list[bytes]) -> Recovered:
        earlier = self._rehearsed.pop(race, None)
        if earlier and chunks[: len(earlier.chunks)] == earlier.chunks:
            steps = recover_in_steps(race, chunks[len(earlier.chunks) :], earlier.recovered)
        else:
            steps = recover_in_steps(race, chunks)
        while (recovered := next(steps)) is None:
            self._events_in_slice += 1
            if self._events_in_slice >= EVENTS_PER_SLICE:
                await self._pause()
                self._events_in_slice = 0
        return recovered

    async def _pause(self) -> None:
        """Lasts while a commit is under way, whose thread would otherwise wait out a slice at every statement."""
        async with self._turn:  # However many adoptions are under way, one slice runs after each pause.
            await asyncio.sleep(_PAUSE_SECONDS)
            while self._health.committing_since_ms is not None and not self._health.fault:
                await asyncio.sleep(_PAUSE_SECONDS)

    def _take_up(self, stopped_ms: dict[str, int], recovered: dict[str, Recovered]) -> None:
        """All of this is saved in one commit, so an adopter that dies leaves each series resumed or untouched."""
        for race, found in recovered.items():
            try:
                self._rooms.add_recovered(race, found, stopped_ms[series_key(race)])
            except Exception:
                log.exception("a race could not be taken over", race=race)
        rooms = [room for race in recovered if (room := self._rooms.get(race))]
        going = [run for room in rooms for run in runs_in(room.race, (run.entrant for run in room.race.active))]
        self._db.write(partial(leases.note_resumed, series=list(stopped_ms), going=going))
        self._ownership.note_held(stopped_ms)
        for room in rooms:
            if room.race.everyone_is_ready:  # Its owner stopped between the last `ready` and the deal.
                with contextlib.suppress(Refused):
                    self._rooms.begin(room)


def _races_in(batch: _Batch) -> list[str]:
    return [race for races in batch.values() for race in races]


def _smallest_first(series: Iterable[str], sizes: dict[str, leases.JournalSize]) -> Iterator[_Batch]:
    races: _Batch = {key: [] for key in series}
    for race in sizes:
        races[series_key(race)].append(race)
    batch: _Batch = {}
    batch_bytes = 0
    for size, key in sorted((sum(sizes[race].bytes for race in own), key) for key, own in races.items()):
        if batch and batch_bytes + size > _BATCH_BYTES:
            yield batch
            batch, batch_bytes = {}, 0
        batch[key], batch_bytes = races[key], batch_bytes + size
    yield batch
