"""The clock and everyone's progress, beside the cards."""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from samedeal_client.player import wording
from samedeal_client.tui.draw import digits, inks
from samedeal_client.tui.draw.canvas import Box, Canvas
from samedeal_client.tui.draw.parts import body, draw_meter, draw_name
from samedeal_protocol.formats import clock_text
from samedeal_protocol.messages import PlayerProgress, Seat
from samedeal_protocol.ranking import places

_HURRY_MS: Final = 30_000


class Runner(NamedTuple):
    player: str
    name: wording.Name
    place: int
    score: int
    note: str = ""


def runners(seats: Sequence[Seat], progress: Mapping[str, PlayerProgress]) -> list[Runner]:
    """Best first."""
    names = wording.names(seats)
    rows = [progress.get(seat.player) or PlayerProgress(seat.player, 0, 0) for seat in seats]
    found = [
        Runner(row.player, names[row.player], place, row.score, _note(row))
        for row, place in zip(rows, places([(row.score, row.ms) for row in rows]), strict=True)
    ]
    return sorted(found, key=lambda runner: runner.place)


def split_for_panel(canvas: Canvas) -> tuple[Box, Box]:
    """Paints the side panel. Returns the room for the cards, and the room inside the panel."""
    area = body(canvas)
    panel_width = min(max(area.width // 5, 19), 36)
    cards, panel = area.split(area.width - panel_width - 1, gap=1)
    canvas.fill(panel._replace(height=panel.height + 1), inks.PANEL)
    return cards, panel.inset(1 if panel_width < 24 else 2).below(1)


def draw_clock(canvas: Canvas, box: Box, ms_left: int) -> Box:
    """Returns the room that is left."""
    digits.draw_digits(canvas, box, time_left_text(ms_left), inks.BAD if ms_left <= _HURRY_MS else inks.STRONG)
    return box.below(digits.HEIGHT + 1)


def time_left_text(ms_left: int) -> str:
    return clock_text(ms_left + 999)  # It reads 0:00 only when the time is up.


def draw_runners(canvas: Canvas, box: Box, field: Sequence[Runner], target: int, focus: str | None) -> None:
    """The player in `focus` is always shown, however far down."""
    rows_each = 3 if 3 * len(field) <= box.height else 2 if 2 * len(field) <= box.height else 1
    shown = list(field[: max(box.height // rows_each, 1)])
    shown[-1:] = [runner for runner in field[len(shown) :] if runner.player == focus] or shown[-1:]
    for index, runner in enumerate(shown):
        row = box.row(index * rows_each)
        ink = inks.ACCENT if runner.player == focus else inks.TEXT
        x = canvas.write(row, f"{runner.place}{'▸' if runner.player == focus else ' '}", inks.QUIET)
        if rows_each == 1:
            draw_name(canvas, Box(x, row.y, row.right - x - 4, 1), runner.name, inks.QUIET if runner.note else ink)
            canvas.write(row, str(runner.score), ink, "right")
        else:
            draw_name(canvas, Box(x, row.y, row.right - x, 1), runner.name, ink)
            _draw_progress(canvas, row.row(1), runner, target, runner.player == focus)
        canvas.clickable(row._replace(height=rows_each), field.index(runner))


def draw_runner_strip(canvas: Canvas, row: Box, field: Sequence[Runner]) -> None:
    """The standings on one line, for when the boards take the whole width."""
    canvas.write(row, "   ".join(f"{runner.place}. {runner.name} {runner.score}" for runner in field), inks.TEXT)


def _draw_progress(canvas: Canvas, row: Box, runner: Runner, target: int, in_focus: bool) -> None:
    ink = inks.ACCENT if in_focus else inks.RIVAL
    note = f" {runner.note}" if runner.note else ""
    meter, rest = row.split(row.width - 4 - len(note))
    draw_meter(canvas, meter, runner.score / target, ink)
    canvas.write(rest, note, inks.QUIET)
    canvas.write(rest, str(runner.score), ink._replace(bold=True), "right")


def _note(row: PlayerProgress) -> str:
    return wording.ending(row.ended) if row.ended else "away" if row.away else ""
