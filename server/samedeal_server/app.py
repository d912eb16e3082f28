"""Builds every object of a server, once, and says which part hears of which event. Nothing else does any wiring."""

import asyncio
import contextlib
import socket
from random import Random, SystemRandom
from typing import Final

from samedeal_protocol import limits
from samedeal_protocol.messages import Notice
from samedeal_server.api.admission import Admission
from samedeal_server.api.dispatcher import Dispatcher
from samedeal_server.api.route import LocalRouter, Router
from samedeal_server.api.routes import route_table
from samedeal_server.api.tournament_routes import tournament_routes
from samedeal_server.cluster.adoption import Adoption
from samedeal_server.cluster.bus import Bus
from samedeal_server.cluster.gossip import Gossip
from samedeal_server.cluster.match_hosting import MatchHosting, MatchOpened, SeekAgain
from samedeal_server.cluster.membership import Membership
from samedeal_server.cluster.news import NewsSender
from samedeal_server.cluster.node import Node
from samedeal_server.cluster.ownership import Ownership
from samedeal_server.cluster.postgres import PostgresCluster
from samedeal_server.cluster.relay_client import RelayClient
from samedeal_server.cluster.relay_server import RelayServer
from samedeal_server.cluster.router import ClusterRouter
from samedeal_server.cluster.run_claims import RunClaims
from samedeal_server.config import Config
from samedeal_server.features.accounts import Accounts, PlayerChanged
from samedeal_server.features.analyses import Analyses
from samedeal_server.features.cheat_checks import CheatChecks
from samedeal_server.features.credentials import Credentials
from samedeal_server.features.daily import Dailies
from samedeal_server.features.fair_play import FairPlay
from samedeal_server.features.hints import Hints
from samedeal_server.features.hosting import Hosting
from samedeal_server.features.leaderboards import Leaderboards
from samedeal_server.features.matchmaking import BlockChanged, MatchDeclined, Matchmaker, MatchOrdered
from samedeal_server.features.moderation import Moderation
from samedeal_server.features.moderators import Moderators
from samedeal_server.features.old_names import STEP_MS, OldNames
from samedeal_server.features.origins import Origins
from samedeal_server.features.passwords import Passwords
from samedeal_server.features.personal_data import PersonalData
from samedeal_server.features.practice import Practice
from samedeal_server.features.publishing.announcer import Announcer
from samedeal_server.features.publishing.exports import Exports
from samedeal_server.features.puzzle import DailyPuzzle
from samedeal_server.features.rematch import Rematches
from samedeal_server.features.replays import Replays
from samedeal_server.features.reports import Reports
from samedeal_server.features.sanctions import Sanctions
from samedeal_server.features.seasons import SeasonTables
from samedeal_server.features.seating import Seating
from samedeal_server.features.social.challenges import ChallengeChanged, ChallengeDeclined, Challenges
from samedeal_server.features.social.chat import Chats
from samedeal_server.features.social.chat_delivery import ChatDelivery, LineSaid
from samedeal_server.features.social.people import Directory
from samedeal_server.features.social.presence import Presence, PresenceChanged, PresenceWanted
from samedeal_server.features.spectating import Spectating
from samedeal_server.features.tournaments.browsing import TournamentBrowsing
from samedeal_server.features.tournaments.director import LOOK_MS, Director
from samedeal_server.features.tournaments.entering import Entering
from samedeal_server.features.tournaments.ledger import Ledger
from samedeal_server.features.tournaments.organising import Organising
from samedeal_server.features.tournaments.referee import ENFORCE_MS, Referee
from samedeal_server.learning.bookmarks import Seal
from samedeal_server.net.connection import Connection
from samedeal_server.net.connection_limits import ConnectionLimits
from samedeal_server.net.held_output import HeldOutput
from samedeal_server.net.http import HttpRoutes
from samedeal_server.net.input_batch import InputBatch
from samedeal_server.net.listener import Listener
from samedeal_server.rooms.bot_runner import BotRunner
from samedeal_server.rooms.cluster_port import Cluster, SingleNode
from samedeal_server.rooms.deal_pool import DealPool
from samedeal_server.rooms.finder import RaceFinder
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.rooms.room import Room
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.group_commit import GroupCommit
from samedeal_server.runtime.health import UNAVAILABLE, StorageHealth
from samedeal_server.runtime.ids import Secrets
from samedeal_server.runtime.journal import Journal
from samedeal_server.runtime.metrics import Metrics
from samedeal_server.runtime.outbox import Outbox
from samedeal_server.runtime.rate_limits import RateLimits
from samedeal_server.runtime.scheduler import PeriodicJob, Scheduler
from samedeal_server.runtime.sessions import Session, Sessions
from samedeal_server.runtime.storage import Storage
from samedeal_server.runtime.tasks import Tasks
from samedeal_server.runtime.topics import NewsMissed, Topics
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.runtime.webhooks import Webhook
from samedeal_server.runtime.workers import Workers
from samedeal_server.store import deals, journal, restraints, tail
from samedeal_server.store.database import Database

_TICK_MS: Final = limits.TICK_MS // 2  # Progress that has just missed its turn is still out within 100 ms.
_DRAIN_SECONDS: Final = 3


class App:
    """A whole server. With a `membership` it is one node of a cluster; without, it is alone with its database."""

    def __init__(
        self,
        config: Config,
        storage: Storage,
        workers: Workers,
        clock: Clock,
        *,
        membership: Membership | None = None,
        entropy: Random | None = None,
        most_connections: int = limits.CONNECTIONS,
    ) -> None:
        """Blocks while it reads the database, so it is made before the server listens."""
        self._config, self._storage, self._clock = config, storage, clock
        stored = storage.database.read(journal.server_row)
        clock.continue_from(stored.clock_ms)
        node_number, stamp = (membership.number, membership.stamp) if membership else (None, journal.beat)

        tasks = self.tasks = Tasks()
        health = self.health = StorageHealth()
        secrets = Secrets(entropy or SystemRandom(), stored.secret)
        rate_limits = RateLimits(clock, enabled=not config.no_limits)
        sessions = self.sessions = Sessions(clock, rate_limited=rate_limits.enabled, listener=self)
        metrics = self._metrics = Metrics(connections=sessions.__len__, is_failing=lambda: bool(health.fault))
        commits = self.commits = GroupCommit(storage, health, clock, metrics, self, node_number or tail.NO_NODE, stamp)
        outbox = self._outbox = Outbox(commits)
        db = self.db = Transactions(commits, storage, clock)

        cluster: Cluster = SingleNode()
        if membership:
            bus = Bus(clock, membership.number)
            ownership = Ownership(membership.number, db, clock, rate_limits)
            claims = RunClaims(db, tasks)
            cluster = postgres = PostgresCluster(membership.number, ownership, claims, db, clock, secrets)
        topics = self.topics = Topics(sessions, outbox, commits, NewsSender(bus).spread if membership else None)

        pool = self.pool = DealPool(db, workers, tasks, clock, secrets, metrics, config.pool, node_number)
        ranks_guests = config.ranked == "everyone"
        rooms = self.rooms = RoomRegistry(
            pool,
            cluster,
            self,
            sessions,
            Journal(commits),
            outbox,
            db,
            health,
            clock,
            rate_limits,
            secrets,
            metrics,
            ranks_guests=ranks_guests,
        )
        finder = RaceFinder(rooms, db, clock, workers, tasks, rate_limits)
        self._bots = BotRunner(rooms, health, clock, workers, tasks, secrets)

        origins = Origins(db, clock, secrets)
        cheat_checks = CheatChecks(db, workers, clock)
        fair_play = self._fair_play = FairPlay(outbox, db, clock)
        sanctions = Sanctions(origins, sessions, outbox, db, clock, tasks, storage.database.read(restraints.of))
        reports = Reports(db, clock, rate_limits, secrets)
        passwords = Passwords(db, workers, rate_limits)
        accounts = Accounts(
            rooms, cluster, sessions, outbox, db, clock, rate_limits, secrets, origins, sanctions,
            passwords, topics, tasks, config.key, ranks_guests=ranks_guests,
        )  # fmt: skip
        topics.listen(PlayerChanged, accounts.player_changed)
        topics.listen(NewsMissed, accounts.news_missed)
        by_invitation = config.registration == "invitation"
        credentials = Credentials(accounts, passwords, db, clock, rate_limits, secrets, by_invitation=by_invitation)
        seating = Seating(rooms, finder, pool, outbox)
        hosting = Hosting(rooms, outbox, secrets, rate_limits.seats_dealt)
        rematches = self._rematches = Rematches(rooms, seating)
        matchmaker = self._matchmaker = Matchmaker(
            rooms, seating, pool, sessions, outbox, db, clock, tasks, secrets.entropy, topics, node_number
        )
        dailies = Dailies(rooms, finder, seating, outbox, db, clock, workers, tasks, secrets, ranks_guests=ranks_guests)
        spectating = Spectating(rooms, finder, seating, dailies, cluster, clock, rate_limits)
        replays = self.replays = Replays(finder, seating, dailies, outbox, db, workers, tasks, rate_limits, secrets)
        analyses = self._analyses = Analyses(replays, outbox, db, workers, tasks, rate_limits)
        hints = Hints(rooms, outbox, workers, tasks, rate_limits)
        seal = Seal(bytes.fromhex(secrets.derive("bookmarks")))
        practice = Practice(seal, replays, pool, workers, rate_limits)
        puzzle = DailyPuzzle(seal, clock, workers, tasks, secrets)
        leaderboards = self._leaderboards = Leaderboards(outbox, db, clock, tasks)
        moderation = Moderation(
            rooms, seating, accounts, sanctions, leaderboards, sessions, db, clock, stored.moderations
        )
        seasons = SeasonTables(db, clock, rate_limits.new_seasons, secrets, sanctions)
        ledger = Ledger(db, clock)
        referee = self._referee = Referee(rooms, ledger, pool, topics, db, clock, rate_limits)
        entering = self._entering = Entering(ledger, sessions, topics, outbox, db, clock)
        self._director = Director(ledger, referee, entering, pool, db, clock, workers, tasks, secrets, node_number)
        organising = Organising(
            ledger, self._director, entering, topics, db, clock, rate_limits, secrets, seasons, sanctions,
            config.organisers,
        )  # fmt: skip
        tournaments = self.tournaments = TournamentBrowsing(
            ledger, organising, outbox, db, clock, rate_limits.tournament_downloads
        )
        exports = self.exports = Exports(tournaments, seasons, db, workers, clock)
        webhooks = [Webhook(address) for address in dict.fromkeys(config.webhook)]
        announcer = self.announcer = Announcer(webhooks, config.public_url, db, clock, tasks)
        presence = self._presence = Presence(node_number, rooms, matchmaker, topics, clock)
        directory = Directory(presence, topics, outbox, db, clock, tasks)
        challenges = self._challenges = Challenges(
            rooms, seating, pool, directory, presence, topics, outbox, clock, rate_limits
        )
        chat_delivery = ChatDelivery(rooms, presence, topics, outbox, db, clock, tasks)
        chats = Chats(
            rooms, chat_delivery, sanctions, reports, topics, db, clock, rate_limits, secrets, is_on=not config.no_chat
        )
        topics.listen(PresenceChanged, presence.receive)
        topics.listen(PresenceWanted, presence.tell_again)
        topics.listen(BlockChanged, matchmaker.note_block)
        topics.listen(BlockChanged, challenges.note_block)
        topics.listen(ChallengeChanged, challenges.note_change)
        topics.listen(ChallengeDeclined, challenges.note_decline)
        topics.listen(LineSaid, chats.count_line)
        topics.listen(LineSaid, chat_delivery.note_line)
        routes = route_table(
            accounts,
            credentials,
            PersonalData(accounts, passwords, leaderboards, db, clock),
            seating,
            hosting,
            rematches,
            matchmaker,
            dailies,
            spectating,
            replays,
            analyses,
            hints,
            practice,
            puzzle,
            leaderboards,
            reports,
            Moderators(moderation, db, clock),
            seasons,
            directory,
            challenges,
            chats,
        )
        routes |= tournament_routes(organising, entering, tournaments)

        router: Router = LocalRouter()
        if membership:
            relay_client = RelayClient(bus, seating, outbox, clock, rate_limited=rate_limits.enabled)
            router = cluster_router = ClusterRouter(postgres, ownership, claims, relay_client, rooms, seating)
        admission = Admission(rate_limits, commits, clock)
        dispatcher = self.dispatcher = Dispatcher(routes, router, admission, accounts, outbox, health, tasks, metrics)
        self.node: Node | None = None
        if membership:
            relay_server = RelayServer(bus, ownership, dispatcher, rooms, seating, sessions, outbox, health)
            gossip = Gossip(
                bus, postgres, rooms, accounts, seating, spectating, leaderboards, pool, sessions, outbox, db, tasks
            )
            matches = MatchHosting(
                membership.number,
                rooms,
                pool,
                seating,
                relay_client,
                dispatcher,
                sessions,
                topics,
                outbox,
                clock,
                tasks,
            )
            topics.listen(MatchOrdered, matches.open)
            topics.listen(MatchOpened, matches.join)
            topics.listen(MatchDeclined, matchmaker.note_decline)
            topics.listen(SeekAgain, matches.seek_again)
            adoption = Adoption(ownership, rooms, db, health, tasks)
            self.node = Node(
                membership, bus, postgres, ownership, adoption, cluster_router, relay_client, relay_server, gossip,
                matches, topics, dispatcher, rooms, pool, sessions, db, health, clock, tasks, secrets,
            )  # fmt: skip

        input_batch = self.input_batch = InputBatch(commits, clock)
        held_output = self._held_output = HeldOutput(clock)
        http = HttpRoutes(
            config,
            accounts,
            dailies,
            spectating,
            replays,
            leaderboards,
            tournaments,
            seasons,
            exports,
            admission,
            health,
            rate_limits,
            metrics,
        )
        admitted = ConnectionLimits(most_connections, per_address=rate_limits.enabled)
        self.listener = Listener(
            lambda: Connection(admitted, input_batch, held_output, http, dispatcher, sessions, clock, tasks, metrics),
            admitted,
            clock,
        )

        jobs = [
            PeriodicJob(_TICK_MS + 1, lambda _: self._bots.tick()),
            PeriodicJob(_TICK_MS + 1, rooms.tick),
            PeriodicJob(0, lambda _: rooms.flush_progress()),
            PeriodicJob(limits.HEARTBEAT_MS, lambda _: commits.heartbeat() if rooms.any_active else None),
            PeriodicJob(1_000, seating.free_abandoned_places),
            PeriodicJob(1_000, seating.end_abandoned_runs),
            PeriodicJob(1_000, lambda _: rematches.keep_series_current()),
            PeriodicJob(1_000, matchmaker.widen),
            PeriodicJob(1_000, spectating.move_followers_on),
            PeriodicJob(1_000, hints.look_for_dead_ends),
            PeriodicJob(1_000, lambda _: origins.save()),
            PeriodicJob(limits.LEADERBOARD_PUSH_MS, lambda _: leaderboards.push_changes()),
            PeriodicJob(100, chat_delivery.deliver_due),
            PeriodicJob(250, presence.tell_other_nodes),
            PeriodicJob(500, challenges.end_those_that_are_over),
            PeriodicJob(600_000, lambda _: chats.forget_old()),
            PeriodicJob(LOOK_MS, self._director.tick),
            PeriodicJob(ENFORCE_MS, lambda _: referee.enforce() if referee.has_races else None),
            PeriodicJob(
                limits.STANDINGS_PUSH_MS, lambda _: tournaments.look_for_changes() if tournaments.is_followed else None
            ),
            PeriodicJob(0, lambda _: tournaments.push_changes()),
            PeriodicJob(STEP_MS, OldNames(db).step),
            PeriodicJob(2_000, rooms.retire_unused),
            PeriodicJob(2_000, lambda _: cheat_checks.take_turn()),
            PeriodicJob(1_000, lambda _: moderation.keep_up()),
            PeriodicJob(limits.ANNOUNCE_EVERY_MS, lambda _: announcer.announce()),
            PeriodicJob(600_000, lambda _: announcer.forget_old()),
            PeriodicJob(60_000, lambda _: rate_limits.forget_refilled()),
            PeriodicJob(600_000, lambda _: moderation.forget_idle_guests()),
            PeriodicJob(600_000, lambda _: origins.forget_old()),
            PeriodicJob(600_000, lambda _: fair_play.forget_old_quits()),
            PeriodicJob(600_000, lambda _: dailies.prepare() if config.pool else None),
            PeriodicJob(600_000, lambda _: puzzle.prepare() if config.pool else None),
        ]
        self._scheduler = Scheduler(jobs + (self.node.jobs() if self.node else []), health, clock, tasks)

    # Starting and stopping

    def recover(self, database: Database) -> None:
        """Takes up every race and deal in the database. A node of a cluster adopts its share instead."""
        database.write(lambda db: tail.compact_all(db, tail.NO_NODE))
        self.pool.restock(database.read(deals.pooled))
        self.rooms.recover(database.read(journal.unfinished), database.read(journal.server_row).clock_ms)

    async def start(self, server_socket: socket.socket) -> None:
        await self.listener.start(server_socket)
        self._committer = asyncio.create_task(self.commits.run())
        self.tasks.spawn(self._keep_ticking())
        self.tasks.spawn(self.listener.keep_checking())
        self.tasks.spawn(self._storage.keep_checkpointing())
        if self._config.pool:
            self.tasks.spawn(self.pool.keep_full())
        if self.node:
            self.node.start()

    async def drain(self) -> None:
        """Takes nothing more in, and saves and answers what it has taken, with the clock as it stands."""
        self.input_batch.close()
        self.listener.stop_accepting()
        await self.tasks.cancel_all()
        self.commits.heartbeat()
        with contextlib.suppress(Exception):
            await asyncio.wait_for(self.commits.wait_committed(), _DRAIN_SECONDS)
        self._committer.cancel()
        await asyncio.wait([self._committer])

    async def close_connections(self) -> None:
        self.sessions.notify_all(Notice("shutdown", "The server is stopping. Races go on when it is back."))
        await self.listener.close_connections()

    def tick(self) -> None:
        self.input_batch.renew_shares()
        self.input_batch.take_in()  # A deadline must not overtake a move that arrived before it.
        now_ms = self._clock.play_ms()
        self.commits.check_for_stall(now_ms)
        self._scheduler.run_due(now_ms)
        self._held_output.write_due()

    async def _keep_ticking(self) -> None:
        while True:
            self.tick()
            slept_from_ms = self._clock.steady_ms()
            await asyncio.sleep(_TICK_MS / 1000)
            self._metrics.loop_lag.observe(max(self._clock.steady_ms() - slept_from_ms - _TICK_MS, 0) / 1000)

    # Who hears of what: this is the `CommitListener`, the `RaceListener` and the `SessionListener`.

    def before_commit(self) -> None:
        self.input_batch.take_in()
        self.rooms.flush_progress()

    def storage_failed(self) -> None:
        self.sessions.notify_all(Notice("storage", UNAVAILABLE))

    def storage_recovered(self, since_ms: int) -> None:
        self._outbox.broadcast(self.sessions, Notice("clear", "The server can save again."))
        self.rooms.resume(self.rooms, since_ms)
        self._director.storage_recovered()
        if self.node:
            self.node.storage_recovered()

    def race_called(self, room: Room) -> None:
        if room.race.policy.in_tournament:
            self._referee.call_players(room)

    def race_dealt(self, room: Room) -> None:
        self._referee.note_going(room)
        self._bots.take_seats(room)
        self._rematches.bring_spectators(room)

    def race_finished(self, room: Room) -> None:
        self._referee.report(room)
        self._leaderboards.note_result(room)
        self._fair_play.note_result(room)
        self._rematches.move_night_on(room)
        self._matchmaker.seek_again_if_cancelled(room)
        if self.node:
            self.node.matches.seek_again_if_cancelled(room)

    def racing_changed(self, player: str) -> None:
        self._presence.note_change(player)

    def connections_changed(self, player: str) -> None:
        self._presence.note_change(player)

    def session_welcomed(self, session: Session) -> None:
        self.tasks.spawn(self._entering.welcome_back(session))
        self._challenges.remind(session)

    def session_closed(self, session: Session) -> None:
        if room := self.rooms.room_of(session):
            room.release(session)
        self.topics.unsubscribe(session)
        self._leaderboards.unsubscribe(session)
        self.tournaments.unfollow(session)
        self._analyses.forget(session)
        if self.node:
            self.node.session_closed(session)
