"""What every node is told of the others: their public races, and that a leaderboard has changed."""

from collections.abc import Iterable

from samedeal_protocol import limits
from samedeal_protocol.messages import Races
from samedeal_server.lobby.hub import Hub
from samedeal_server.lobby.table import Table
from samedeal_server.lobby.watching import RESULT_SHOWN_MS
from samedeal_server.net.cluster.bus import Bus
from samedeal_server.net.cluster.letters import Bulletin


class Bulletins:
    def __init__(self, hub: Hub, bus: Bus, node: int) -> None:
        self._hub, self._bus, self._node = hub, bus, node
        self._latest: dict[int, Bulletin] = {}
        self._worth_watching_ms: dict[int, int] = {}
        self._changed_games: set[str] = set()
        hub.tables.on_finished.append(self._note_result)

    async def publish(self, nodes: Iterable[int]) -> None:
        changed, self._changed_games = self._changed_games, set()
        bulletin = Bulletin(*self._hub.watching.own_races(), sorted(changed))
        try:
            await self._hub.journal.settled()
        except BaseException:
            self._changed_games |= changed
            raise
        for node in nodes:
            self._bus.send(node, bulletin)
        self.receive(self._node, bulletin)

    def receive(self, node: int, bulletin: Bulletin) -> None:
        self._latest[node] = bulletin
        if bulletin.interest:
            self._worth_watching_ms[node] = self._hub.services.clock.play_ms()
        self._hub.leaderboards.note_change(bulletin.changed_games)

    def forget(self, node: int) -> None:
        self._latest.pop(node, None)
        self._worth_watching_ms.pop(node, None)

    def races(self) -> Races:
        bulletins = (self._latest | {self._node: Bulletin(*self._hub.watching.own_races(), [])}).values()
        rated = [pair for bulletin in bulletins for pair in zip(bulletin.interest, bulletin.races.running, strict=True)]
        running = [race for _, race in sorted(rated, key=lambda pair: pair[0], reverse=True)]
        joinable = [race for bulletin in bulletins for race in bulletin.races.open]
        return Races(joinable[: limits.PAGE_ROWS], running[: limits.PAGE_ROWS])

    def best_node(self) -> int | None:
        best = {node: bulletin.interest[0] for node, bulletin in self._latest.items() if bulletin.interest}
        return max(best, key=best.__getitem__, default=None)

    def has_nothing_to_watch(self, node: int) -> bool:
        since_ms = self._worth_watching_ms.get(node)
        return since_ms is None or self._hub.services.clock.play_ms() - since_ms > RESULT_SHOWN_MS

    def _note_result(self, table: Table) -> None:
        if table.race.settings.kind != "private":
            self._changed_games.add(table.race.game.name)
