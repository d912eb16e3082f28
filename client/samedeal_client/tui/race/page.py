"""One race from its lobby to its result, and the races that follow on the same code."""

from samedeal_client.player import wording
from samedeal_client.session import Event
from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Canvas, Target
from samedeal_client.tui.draw.standings import time_left_text
from samedeal_client.tui.page import Action, Page
from samedeal_client.tui.pages.dialogs import Dialog
from samedeal_client.tui.race.lobby import LobbyPage
from samedeal_client.tui.race.result import ResultPage
from samedeal_client.tui.race.stage import Attendance, Stage
from samedeal_client.tui.race.table import TablePage
from samedeal_client.tui.race.watch import WatchPage
from samedeal_client.tui.shell import Shell
from samedeal_protocol.errors import ErrorCode
from samedeal_protocol.messages import Commentary, Error, Left, RaceInfo, Result
from samedeal_protocol.text import printable

_REPLACED = "Another window took your seat, so the race goes on there."


def route(shell: Shell, event: Event) -> None:
    """However this connection comes to be in a race, its page opens."""
    if isinstance(event, RaceInfo) and event.race != shell.leaving:
        RacePage.of(shell)


class RacePage(Page):
    """Hands everything to the page for the race's present stage."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._attendance = Attendance(leave=lambda: shell.close(self))
        self._stage: Stage | None = None

    @classmethod
    def of(cls, shell: Shell) -> "RacePage":
        for page in shell.pages:
            if isinstance(page, RacePage):
                return page
        shell.close_dialogs()
        shell.open(opened := cls(shell))
        return opened

    def watch(self, *, secret: str | None, following: bool) -> None:
        self._attendance.secret, self._attendance.following = secret, following
        self._attendance.watches = True

    def title(self) -> str:
        if self._stage is None:
            return "Watching"
        race = self._stage.race
        occasion = f"daily {race.date}" if race.date else f"round {race.round}" if race.night else ""
        # The clock is here as well as beside the cards, where a dialog may cover it.
        running = race.state == "running"
        length = time_left_text(self.client.ms_left) if running else wording.format_text(race.target, race.seconds)
        code = "rated" if race.kind == "matched" else race.code
        return printable(" · ".join(filter(None, [self.shell.connection.title(race.game), length, occasion, code])))

    def draw(self, canvas: Canvas) -> None:
        if self._stage:
            self._stage.draw(canvas)
        elif self._attendance.following:
            waiting = [("No public race is running.", inks.STRONG), ("The next one appears here.", inks.QUIET)]
            parts.draw_prose(canvas, parts.sheet(canvas, 2), waiting, "centre")

    def actions(self) -> list[Action]:
        return self._stage.actions() if self._stage else [self.back()]

    def press(self, key: str) -> None:
        if self._stage:
            self._stage.press(key)
            self._turn_to_stage()
        else:
            super().press(key)

    def click(self, target: Target, *, secondary: bool) -> None:
        if self._stage:
            self._stage.click(target, secondary=secondary)

    def drag(self, start: Target, end: Target) -> None:
        if self._stage:
            self._stage.drag(start, end)

    def tick(self) -> None:
        self._turn_to_stage()
        if self._stage:
            self._stage.tick()

    def hear(self, event: Event) -> None:
        attendance = self._attendance
        match event:
            case RaceInfo():
                self._enter(event)
            case Result() if attendance.race and attendance.race.race == event.race:
                attendance.outcome = (attendance.race, event)
            case Commentary():
                attendance.secret = event.secret
            case Left() if attendance.following:
                attendance.race = None
            case Left():
                self._lose_place(event.message or "")
            case Error(code=ErrorCode.REPLACED):
                self.shell.parting_words["seat"] = _REPLACED
                self._lose_place(_REPLACED)
            case Error(n=None, code=ErrorCode.NO_SUCH_RACE | ErrorCode.RACE_FULL) if self.client.race is None:
                self._lose_place(f"your place could not be taken up again: {event.message}")
        self._turn_to_stage()
        if self._stage:
            self._stage.hear(event)

    def closed(self) -> None:
        if self.client.race or self._attendance.following:
            self.shell.leaving = self.client.race.race if self.client.race else None
            self.shell.start(self._leave())

    async def _leave(self) -> None:
        try:
            await self.client.leave()
        finally:
            self.shell.leaving = None

    def _enter(self, race: RaceInfo) -> None:
        attendance, before = self._attendance, self._attendance.race
        attendance.race = race
        is_new = before is None or before.race != race.race
        seated = attendance.seat_of(self.client.me.player) is not None
        if is_new and before and seated:
            attendance.watches = attendance.following = False
        # A night's result stays up in the next lobby, until it has been read or the round starts.
        if (
            attendance.outcome
            and attendance.outcome[0].race != race.race
            and not (race.night and race.state == "lobby")
        ):
            attendance.outcome = None
        starting = before is not None and before.state == "lobby" and race.state != "lobby"
        if seated and (starting or (is_new and not race.night)):
            self.shell.close_above(self)
        people = sum(not (seat.bot or seat.ghost) for seat in race.players)
        if seated and people > 1 and race.state == "countdown" and (starting or is_new):
            self.shell.terminal.bell()  # Whoever waited for others may be in another window by now.

    def _lose_place(self, why: str) -> None:
        self.shell.close(self)
        if why:
            # A dialog, so that keys meant for the cards do not land on the menu.
            self.shell.open(Dialog(self.shell, "Out of the race", [(wording.sentence(why), inks.TEXT)]))

    def _turn_to_stage(self) -> None:
        attendance = self._attendance
        race = attendance.outcome[0] if attendance.outcome else attendance.race
        if race is None:
            self._stage = None
            return
        kind: type[Stage]
        if attendance.outcome:
            kind = ResultPage
        elif race.state == "lobby":
            kind = LobbyPage
        else:
            kind = WatchPage if attendance.watches or not attendance.seat_of(self.client.me.player) else TablePage
        if self._stage and type(self._stage) is kind and self._stage.race.race == race.race:
            self._stage.race = attendance.race if attendance.race and attendance.race.race == race.race else race
        elif self in self.shell.pages:
            self.shell.close_dialogs()
            self._stage = kind(self.shell, attendance, race)
            self._stage.shown()
