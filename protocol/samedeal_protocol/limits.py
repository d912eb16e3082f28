"""Every limit, with its reason."""

from typing import Final, Literal

# Messages
FRAME_BYTES: Final = 4096  # The largest request, a watch of 100 boards, takes under 2 KiB.
REQUEST_ITEMS: Final = 128  # In one list or map of a faulty request, when it is read again to name the fault.
ANSWER_BYTES: Final = 32 * 2**20  # What a client accepts: the replay of the largest race fits.
MESSAGE_BURST: Final = 200  # A client that comes back resends its moves at once.
MESSAGES_PER_SECOND: Final = 50  # Fast hands make about five moves a second.
FLOOD: Final = (5_000, 500.0)  # Messages refused as too fast (burst, a second) before the connection is closed.
OTHER_FRAMES_PER_SECOND: Final = 500  # Pings, pongs and fragments: room for a burst of messages, each in three parts.
WAITING_REQUESTS: Final = 2_000  # Sent on one connection behind a request that has yet to be answered.
WAITING_PER_ADDRESS: Final = 8_000  # The same for all of an address: 40 whole bursts, or at most about 80 MiB.
WAITING_ALWAYS: Final = 20  # A connection may have these waiting, whatever the others at its address have.
NAME_CHARACTERS: Final = 32

# Races
SEATS: Final = 100
CARDS: Final = 104  # In the largest deck.
RACE_SECONDS: Final = 3600
COUNTDOWN_SECONDS: Final = 60
MOVES_PER_RUN: Final = 10_000  # A winning line is about 250 moves; an hour at top speed is about 7,000.
SHORTHAND_MOVES: Final = 1_000  # That one input stands for: finishing a Klondike takes under 400.
PRACTICE_MOVES: Final = 8  # In one request. A client gathers the moves that are made during a round trip.
IDLE_MS: Final = 180_000  # How long the remaining players may keep others waiting without a move.
GONE_MS: Final = 30_000  # The same for players who have no connection to the race.
FINISH_GRACE_MS: Final = 120_000  # How long a race goes on after the first player reaches the target.
LAG_CREDIT_MS: Final = 300  # For each wait for a card. It covers a round trip between any two continents.
RESUME_COUNTDOWN_MS: Final = 5_000  # Longer than a client's longest wait between tries to reconnect.
RECONNECT_WAIT_MS: Final = 3_000
TICK_MS: Final = 50  # Progress goes out at most 20 times a second.
BATCHING_MS: Final = 250  # How long news of others may wait, for a client with the feature `batching`.
CLOCK_STEP_MS: Final = 1_000  # A stall of the server, or a laptop's sleep, costs a race no more than this.
HEARTBEAT_MS: Final = 250  # How closely the stored clock follows the running one.

# Lobbies
AWAY_MS: Final = 20_000  # How long a seat in a lobby, and the host's role, wait for a dropped connection.
EMPTY_LOBBY_MS: Final = 1_800_000  # Long enough to send an invitation and make tea.
QUIET_LOBBY_MS: Final = 43_200_000  # A lobby where nothing happens for 12 hours closes, even if it is attended.
FINISHED_MS: Final = 60_000  # How long a finished race that nobody attends stays in memory.
CODE_DAYS: Final = 7  # How long a finished race can be found by its code. Its id never expires.
FIND_DEAL_MS: Final = 10_000  # The most that a `create` with `find_deal` waits.
CHANGES_PER_RACE: Final = 5_000  # Seats, readiness and settings; a full room needs a few hundred.
CHANGES_PER_PLAYER: Final = 50  # Each player may make these in a round, whatever the others have used up.
ROOM_UPDATE_ROWS: Final = (50_000, 50_000.0)  # Rows times readers (burst, a second), beyond which updates are merged.
BOARDS_PER_ADDRESS: Final = 2_000  # Watched in one race: a hall of 1,000 people can each watch both of a match.
OPEN_RACES: Final = 20_000
TALLIES: Final = 300  # Rows in the points table of one code: three full rooms coming and going.
GAMES_SOUGHT: Final = 32  # In one search for a match: more than there are.
BotLevel = Literal[1, 2, 3, 4]
BOTS_PER_RACE: Final = 7
BOTS: Final = 200  # Bots in all races together: they think on the server's cores.
BOTS_PER_ADDRESS: Final = 100
TRANSFER_MS: Final = 600_000  # How long a one-time code for another device lasts.
GUEST_DAYS: Final = 90  # A guest with no results is forgotten after this long unseen.

# Accounts. The allowances are (burst, refills per second).
HANDLE_CHARACTERS: Final = 24
PASSWORD_CHARACTERS: Final = (8, 256)
DEVICES: Final = 100  # Of one player. One more signs out the one that was used longest ago.
DEVICE_NAME_CHARACTERS: Final = 40
PASSWORDS: Final = (200, 0.5)  # Hashed for one address, right or wrong: a school can sign in at once.
PASSWORD_TRIES: Final = (10, 1 / 60)  # At one account, from one address or from its own devices.
SIGN_INS_PER_HANDLE: Final = (50, 1 / 20)  # From all addresses. No one of them can use it up.
NEW_ACCOUNTS: Final = (100, 1 / 60)  # For each address.
HANDLES_TRIED: Final = (300, 0.1)  # For each address, since a refusal says that a handle is taken.
NEW_HANDLES: Final = (5, 1 / 600)  # For each account.
INVITATION_USES: Final = 100_000
INVITATION_DAYS: Final = 3_650
EXPORT_ROWS: Final = 500  # In one page.

# Tournaments
ENTRANTS: Final = 2_000
ENTRIES: Final = 3_000  # In one tournament, with those who have withdrawn or been removed.
TITLE_CHARACTERS: Final = 80
DESCRIPTION_CHARACTERS: Final = 500
TOURNAMENT_NOTICE_SECONDS: Final = 366 * 86_400  # How far ahead one can be scheduled.
TOURNAMENT_PAUSE_SECONDS: Final = 7 * 86_400  # A club can play one round a week.
TOURNAMENT_ROUNDS: Final = 30  # Eleven find the winner of the largest field.
TOURNAMENT_RACES: Final = 30_000  # That many rounds of the largest field. An arena that has had them ends early.
TOURNAMENT_PACE: Final = (1_000, 10.0)  # Races that one opens (burst, a second). The largest field of sprints needs 4.
ARENA_SECONDS: Final = 86_400
FORFEIT_SECONDS: Final = 600  # The longest that an organiser can have a race wait for its players.
CHECK_IN_MS: Final = 5_000  # How long a start waits for entrants who are not connected, or are reconnecting.
UNATTENDED_REPEATS: Final = 7  # After this many in a row with fewer than two entrants, a tournament stops repeating.
TOURNAMENTS: Final = 2_000  # Open or running, on the whole server.
TOURNAMENTS_PER_ORGANISER: Final = 20  # Open or running.
ENTRIES_PER_PLAYER: Final = 50  # In tournaments that are open or running.
NEW_TOURNAMENTS: Final = (50, 1 / 600)  # For each address (burst, a second).
TOURNAMENT_CHANGES: Final = (100, 0.5)  # Edits, removals and corrections, for each address.
TOURNAMENT_DOWNLOADS: Final = (100, 4.0)  # Thousands of players and pairings read whole. A thousand take 8 ms.
SWISS_ROUNDS: Final = 5  # This and the next three hold unless the organiser chooses otherwise.
PAUSE_SECONDS: Final = {"arena": 3.0, "swiss": 20.0, "knockout": 20.0}
WAIT_SECONDS: Final = 30
ARENA_RACE_LENGTHS: Final = 6  # An arena lasts this many times a race's time limit: half an hour of sprints.
STANDINGS_ROWS: Final = 50  # In a page, unless another number is asked for.
STANDINGS_PUSH_MS: Final = 500  # At least this long between two updates to one follower.
STANDINGS_PUSHES: Final = (20, 300.0)  # To all the followers on one node (burst, a second).

# Fair play
INPUTS_PER_SECOND: Final = 8  # Over a whole ranked run. Fast hands make about five.
SPARE_INPUTS: Final = 15  # On top of that rate, so that a flurry at the start is never too fast.
PROVISIONAL_RACES: Final = 5  # A rating from fewer matches than this is provisional.
RATED_LEAD: Final = 3  # Wins less losses, against one opponent or against all new ones, beyond which no win is rated.
RATED_LEAD_DAYS: Final = 30
FREE_QUITS: Final = 2  # Anyone's doorbell can ring.
QUIT_MATCHES: Final = 10  # A quit is forgotten after this many more matches,
QUIT_HOURS: Final = 24  # or after this long.
QUIT_WAIT_MS: Final = (60_000, 1_800_000)  # The first wait and the longest. Each further quit doubles it.
ORIGIN_DAYS: Final = 30  # How long the hash of a device or an address is kept after its last use.
ORIGINS_PER_DAY: Final = 8  # Noted for one player: a few devices, each on a few networks.
DEVICE_KEY_CHARACTERS: Final = 64

# Moderation
REMARK_CHARACTERS: Final = 500  # A report's note, or a moderator's reason. At four bytes each, it fits in a frame.
SANCTION_MINUTES: Final = 10 * 366 * 24 * 60  # A longer one is given with no end.
REPORTS: Final = (30, 1 / 120)  # For each address (burst, a second).
OPEN_REPORTS: Final = 20  # By one player, and still waiting for a moderator.
CASES_SHOWN: Final = 50  # In a page of the queue, or in a dossier. One action can close that many.
ACTIONS_SHOWN: Final = 50
SUSPECTS_SHOWN: Final = 30
NEWS_DAYS: Final = 90  # How long a player's own page shows a warning, or another action that has no end.

# A player's page
GRAPHED_RACES: Final = 200  # The latest rated races of each game.
RIVAL_RACES: Final = 1_000  # The latest races, in which rivals are counted.

# Seasons, calendars and announcements
SEASON_TOURNAMENTS: Final = 400  # The latest that count towards one: a year of dailies fits.
SEASON_ENTRIES: Final = 200_000  # In those together: a year of dailies with 500 players. They add up in a second.
SEASON_ROWS: Final = 20_000  # In a league table: ten times the largest field.
SEASONS_PER_ORGANISER: Final = 200
NEW_SEASONS: Final = (50, 1 / 600)  # For each address (burst, a second).
CALENDAR_EVENTS: Final = 400
ANNOUNCE_EVERY_MS: Final = 2_000  # At most one post to a webhook in this time, from one node.
REMINDER_MS: Final = 600_000  # A start is announced this long before.
WEBHOOK_MS: Final = 10_000  # For a webhook to answer.
WEBHOOK_RETRY_MS: Final = 600_000  # The longest wait between tries, unless the service asks for more.
ANNOUNCEMENT_MS: Final = 86_400_000  # How long one is tried.

# People and chat. A pair is an allowance: (burst, refills per second).
PEOPLE_LISTED: Final = 40  # Of those who are online. The rest are only counted.
SEEKERS_LISTED: Final = 20
CONTACTS: Final = 500  # Followed, muted and blocked together.
CHALLENGE_MS: Final = 120_000  # How long a challenge waits for its answer.
CHALLENGES: Final = (10, 1 / 20)  # Of one player.
CHALLENGES_WAITING: Final = 5  # For one player.
CHAT_CHARACTERS: Final = 280
CHAT_LINES: Final = 50  # Shown to whoever opens a chat.
CHAT_HOURS: Final = 24  # How long a line is kept, and can be reported.
CHAT_READERS: Final = 2_000  # Of one chat, on one node.
LINES_OF_PLAYER: Final = (8, 0.5)
LINES_AT_ADDRESS: Final = (200, 3.0)
LINES_IN_CHAT: Final = (50, 5.0)  # Nobody can read more.

# Lists
PAGE_ROWS: Final = 100
PAGE_OFFSET: Final = 10_000_000
LISTED_PLAYERS: Final = 8  # Named for each race in the list of races.
LEADERBOARD_PUSH_MS: Final = 1_000

# Connections. An address may be a whole office, all coming back at once after a restart.
CONNECTIONS: Final = 20_000
CONNECTIONS_PER_ADDRESS: Final = 1_000
PROMPT_SOCKETS: Final = (20, 100.0)  # From one address. Further ones take turns at being read.
HANDSHAKE_MS: Final = 10_000
HANDSHAKE_BYTES: Final = 16_384  # Room for the cookies that a shared domain adds.
HELLO_MS: Final = 30_000  # Until a first request is accepted.
PING_MS: Final = 20_000  # Well inside the minute after which proxies close quiet connections.
SILENCE_MS: Final = 50_000  # Two pings unanswered.
CLOSE_MS: Final = 5_000
DOWNLOAD_MS: Final = 60_000  # To read an HTTP answer.
OUTBOX_BYTES: Final = 2**20  # Unread bytes at which a reader is dropped: all 100 boards of a race take 80 KiB.
ALL_OUTBOXES_BYTES: Final = 48 * 2**20  # Beyond this, the address with the most unread bytes loses a connection.
QUEUED_MESSAGES: Final = 5_000  # For one reader within one commit. A whole burst of requests is answered with fewer.
SUBSCRIPTIONS: Final = 8  # Of one connection: chats, tournaments and the list of people. A page uses up to four.

# Work, in points: (burst, refills per second). A point is a tenth of a millisecond of the event loop, at worst.
WORK_PER_CONNECTION: Final = (2_000, 250.0)
WORK_PER_ADDRESS: Final = (20_000, 1_000.0)  # Once for racing, once for all else, and once for HTTP.
RACING_WORK_PER_CONNECTION: Final = (150, 10.0)  # Enough to come back, stop and leave. More waits with browsing.
URGENT_WORK_PER_ADDRESS: Final = (100, 500.0)  # Racing that runs at once. Beyond it, that too takes its turn.
JOBS_WAITING: Final = 50  # Of one player, for one worker process or for browsing the database.

# Allowances per address: (burst, refills per second)
MESSAGES_PER_ADDRESS: Final = (5_000, 1_000.0)  # Beyond it, each connection still has a tenth of its own rate.
HTTP_REQUESTS: Final = (2_000, 50.0)  # Handshakes have as many again.
NEW_PLAYERS: Final = (500, 0.2)
WRONG_GUESSES: Final = (100, 0.2)  # Codes, tokens and keys that match nothing.
SEATS_DEALT: Final = (SEATS, 10.0)  # By `start`, in one room: a full one can begin a round every ten seconds.
NEW_RACES: Final = (500, 0.5)
GHOST_MOVES_PER_RACE: Final = 500  # A long ghost takes as much memory and work as several races, and counts as them.
REPLAYS: Final = (500, 2.0)  # Records built, and finished races read back from the archive.
REPLAY_BYTES: Final = 200_000  # A race counts once more for each of these that it stores. Most take a twentieth.
HINTS: Final = (200, 5.0)
ANALYSES: Final = (30, 1 / 30)
ANALYSES_WAITING: Final = 20  # On the whole server. Beyond it, an address may still start one.
ANALYSES_PER_ADDRESS: Final = 4  # At one time. A player may have half of them.

# A cluster
LEASE_MS: Final = 5_000  # How long a silent node keeps its races.
NODE_SILENCE_MS: Final = 2_500  # After this, races with a player on that node are held.
BUS_BYTES: Final = 64 * 2**20  # Unconfirmed messages to one node. The sender cuts back in steps on the way to it.

# Files
RECORD_BYTES: Final = 32 * 2**20  # 100 runs of 10,000 moves take about 17 MiB.
RECORD_VALUES: Final = 4_000_000  # Those runs hold about three million moves, times and credits.
RECORD_PARTS: Final = 100_000  # Lists, objects and keys, which cost far more memory than bytes. They hold about 1,500.
SETTINGS_BYTES: Final = 65_536
FILE_NESTING: Final = 32  # A record nests four deep.
