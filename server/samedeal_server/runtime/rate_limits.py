"""Token buckets, and the limits for each address that are built on them."""

from samedeal_protocol import limits
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_server.runtime.clock import Clock


class Bucket:
    """Holds up to `burst` tokens, and refills at a steady rate."""

    __slots__ = ("_burst", "_filled_ms", "_left", "_per_ms")

    def __init__(self, burst: int, per_second: float, now_ms: int) -> None:
        self._burst, self._per_ms = burst, per_second / 1000
        self._left: float = burst
        self._filled_ms = now_ms

    def left(self, now_ms: int) -> float:
        self._left = min(self._burst, self._left + (now_ms - self._filled_ms) * self._per_ms)
        self._filled_ms = now_ms
        return self._left

    def take(self, now_ms: int, tokens: float = 1) -> bool:
        """Takes all the tokens or none. A full bucket gives any number, and goes into debt for it."""
        if self.left(now_ms) < tokens and self._left < self._burst:
            return False
        self._left -= tokens
        return True


class RateLimit:
    """How often one address may do one thing. With another `whose`, its keys are players or chats instead."""

    def __init__(
        self, what: str, limit: tuple[int, float], clock: Clock, enabled: bool, whose: str = "from your address"
    ) -> None:
        self._what, self._limit, self._clock, self._enabled = f"{what} {whose}", limit, clock, enabled
        self._buckets: dict[str, Bucket] = {}

    def bucket(self, address: str) -> Bucket:
        if (bucket := self._buckets.get(address)) is None:
            bucket = self._buckets[address] = Bucket(*self._limit, self._clock.steady_ms())
        return bucket

    def require(self, address: str) -> None:
        """Refuses an address that has used up its allowance, and spends none of it."""
        if address in self._buckets and self._buckets[address].left(self._clock.steady_ms()) < 1:
            raise self._refusal()

    def spend(self, address: str, tokens: int = 1) -> None:
        """Takes from an address's allowance, or refuses if there is too little left."""
        if self._enabled and not self.bucket(address).take(self._clock.steady_ms(), tokens):
            raise self._refusal()

    def _refusal(self) -> Refused:
        return Refused(ErrorCode.TOO_MANY, f"too many {self._what}; wait a little and try again")

    def forget_refilled(self) -> None:
        now_ms = self._clock.steady_ms()
        self._buckets = {
            address: bucket for address, bucket in self._buckets.items() if bucket.left(now_ms) < self._limit[0]
        }


class RateLimits:
    """Every limit for an address. Racing has limits of its own, so that browsing cannot use them up."""

    def __init__(self, clock: Clock, enabled: bool) -> None:
        self.enabled = enabled
        self.http_requests = RateLimit("requests", limits.HTTP_REQUESTS, clock, enabled)
        self.handshakes = RateLimit("connections", limits.HTTP_REQUESTS, clock, enabled)
        self.prompt_sockets = RateLimit("connections", limits.PROMPT_SOCKETS, clock, enabled)
        self.messages = RateLimit("messages", limits.MESSAGES_PER_ADDRESS, clock, enabled)
        self.racing_work = RateLimit("requests", limits.WORK_PER_ADDRESS, clock, enabled)
        self.urgent_work = RateLimit("requests", limits.URGENT_WORK_PER_ADDRESS, clock, enabled)
        self.other_work = RateLimit("requests", limits.WORK_PER_ADDRESS, clock, enabled)
        self.http_work = RateLimit("requests", limits.WORK_PER_ADDRESS, clock, enabled)
        self.old_races = RateLimit("finished races", limits.REPLAYS, clock, enabled)
        self.new_players = RateLimit("new players", limits.NEW_PLAYERS, clock, enabled)
        self.wrong_guesses = RateLimit("wrong codes or keys", limits.WRONG_GUESSES, clock, enabled)
        self.new_accounts = RateLimit("new accounts", limits.NEW_ACCOUNTS, clock, enabled)
        self.handles = RateLimit("handles tried", limits.HANDLES_TRIED, clock, enabled)
        self.new_handles = RateLimit("changes", limits.NEW_HANDLES, clock, enabled, "of your handle")
        self.passwords = RateLimit("passwords", limits.PASSWORDS, clock, enabled)
        self.password_tries = RateLimit("tries", limits.PASSWORD_TRIES, clock, enabled, "at that password")
        self.sign_ins = RateLimit("tries", limits.SIGN_INS_PER_HANDLE, clock, enabled, "at that password")
        self.new_races = RateLimit("new races", limits.NEW_RACES, clock, enabled)
        self.seats_dealt = RateLimit("rounds", limits.SEATS_DEALT, clock, enabled, "in this room")
        self.new_seasons = RateLimit("new seasons", limits.NEW_SEASONS, clock, enabled)
        self.replays = RateLimit("replays", limits.REPLAYS, clock, enabled)
        self.reports = RateLimit("reports", limits.REPORTS, clock, enabled)
        self.challenges = RateLimit("challenges", limits.CHALLENGES, clock, enabled, "from you")
        self.lines_of_player = RateLimit("lines", limits.LINES_OF_PLAYER, clock, enabled, "from you")
        self.lines_at_address = RateLimit("lines", limits.LINES_AT_ADDRESS, clock, enabled)
        self.lines_in_chat = RateLimit("lines", limits.LINES_IN_CHAT, clock, enabled, "in this chat")
        self.new_tournaments = RateLimit("new tournaments", limits.NEW_TOURNAMENTS, clock, enabled)
        self.tournament_changes = RateLimit("changes to tournaments", limits.TOURNAMENT_CHANGES, clock, enabled)
        self.tournament_downloads = RateLimit("whole tournaments", limits.TOURNAMENT_DOWNLOADS, clock, enabled)
        self.tournament_races = RateLimit("races", limits.TOURNAMENT_PACE, clock, enabled)  # By tournament.
        self.hints = RateLimit("hints", limits.HINTS, clock, enabled)
        self.analyses = RateLimit("analyses", limits.ANALYSES, clock, enabled)

    def forget_refilled(self) -> None:
        for limit in vars(self).values():
            if isinstance(limit, RateLimit):
                limit.forget_refilled()
