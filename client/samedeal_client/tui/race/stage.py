"""What the pages of one race share."""

from collections.abc import Callable
from dataclasses import dataclass

from samedeal_client.player.wording import goal_text, sentence
from samedeal_client.tui.draw import digits, inks, parts, standings
from samedeal_client.tui.draw.canvas import Box, Canvas
from samedeal_client.tui.page import Action, Page
from samedeal_client.tui.pages.dialogs import Dialog
from samedeal_client.tui.pages.help import HelpPage
from samedeal_client.tui.shell import Shell
from samedeal_protocol.messages import RaceInfo, Result, Seat


@dataclass
class Attendance:
    """How this player takes part. It follows the events, so a result is kept with the race that it ended."""

    leave: Callable[[], None]
    race: RaceInfo | None = None
    outcome: tuple[RaceInfo, Result] | None = None
    watches: bool = False  # Even though they have a seat.
    following: bool = False  # From one public race to the next.
    secret: str | None = None

    def seat_of(self, player: str) -> Seat | None:
        return next((seat for seat in self.race.players if seat.player == player), None) if self.race else None


class Stage(Page):
    def __init__(self, shell: Shell, attendance: Attendance, race: RaceInfo) -> None:
        super().__init__(shell)
        self.attendance = attendance
        self.race = race

    @property
    def me(self) -> str:
        return self.client.me.player

    @property
    def is_host(self) -> bool:
        return self.race.host == self.me

    def back(self, label: str = "leave") -> Action:
        return Action("escape", label, self._leave)

    def help(self, label: str = "help") -> Action:
        return Action("?", label, lambda: self.shell.open(HelpPage(self.shell, self.race.game)))

    def ending_the_round(self) -> list[Action]:
        def ask() -> None:
            text = [("Every run stops now, and the scores stand.", inks.TEXT)]
            self.shell.open(
                Dialog(self.shell, "End the round?", text, [Action("enter", "end it", self.client.end_round)])
            )

        company = any(seat.player != self.me and not (seat.bot or seat.ghost) for seat in self.race.players)
        ends = self.is_host and self.race.state == "running" and (company or not self.attendance.seat_of(self.me))
        return [Action("x", "end round", ask)] if ends else []

    def field(self) -> list[standings.Runner]:
        return standings.runners(self.race.players, self.client.progress)

    def draw_panel(self, canvas: Canvas, focus: str | None) -> Box:
        """The clock, the standings and the audience. Returns the room that is left for cards."""
        cards, panel = standings.split_for_panel(canvas)
        panel = standings.draw_clock(canvas, panel, self.client.ms_left)
        standings.draw_runners(canvas, panel, self.field(), self.race.target, focus)
        if self.client.watching:
            canvas.write(panel.row(panel.height), f"{self.client.watching} watching", inks.QUIET)
        return cards

    def draw_countdown(self, canvas: Canvas, box: Box, advice: list[parts.Paragraph]) -> None:
        race = self.race
        heading = "The race goes on in" if race.resuming else self.shell.connection.title(race.game)
        text = [(sentence(goal_text(race.target, race.seconds)), inks.TEXT), (_deal_text(race), inks.QUIET), *advice]
        box = box.centred(56, len(parts.wrapped(text, 56)) + digits.HEIGHT + 3)
        canvas.write(box, heading, inks.STRONG, "centre")
        digits.draw_digits(canvas, box.below(2), str(max(-(-self.client.starts_in_ms // 1000), 1)), inks.ACCENT)
        parts.draw_prose(canvas, box.below(digits.HEIGHT + 3), text, "centre")

    def _leave(self) -> None:
        if self.race.night and (self.is_host or self.attendance.seat_of(self.me)):
            text = [("The same code brings you back.", inks.TEXT)]
            choices = [Action("enter", "leave", self.attendance.leave)]
            self.shell.open(Dialog(self.shell, "Leave the night?", text, choices, cancel="stay"))
        else:
            self.attendance.leave()


def _deal_text(race: RaceInfo) -> str:
    grade = f" It is graded {race.difficulty}." if race.difficulty else ""
    return {
        "proven": f"This deal can be won.{grade}",
        "unproven": "Nobody knows whether this deal can be won.",
        "chosen": "This deal was chosen, so someone may know it.",
    }.get(race.deal or "", "")
