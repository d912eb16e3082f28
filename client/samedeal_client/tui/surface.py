"""The one widget: it shows a canvas, and repaints only the rows that differ from the last."""

from functools import cache
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from samedeal_client.tui.draw.canvas import Canvas, Ink


class Surface(Widget):
    ALLOW_SELECT = False  # A drag moves cards.
    DEFAULT_CSS = "Surface { width: 100%; height: 100%; }"

    canvas: Canvas | None = None

    def show(self, canvas: Canvas) -> None:
        old, self.canvas = self.canvas, canvas
        if old is None or old.box != canvas.box:
            self.refresh()
            return
        for y in range(canvas.box.height):
            if old.cells[y] != canvas.cells[y] or old.inks[y] != canvas.inks[y]:
                self.refresh(Region(0, y, canvas.box.width, 1))

    def render_line(self, y: int) -> Strip:
        canvas = self.canvas
        if canvas is None or y >= canvas.box.height:
            return Strip.blank(self.size.width, Style())
        runs = groupby(zip(canvas.inks[y], canvas.cells[y], strict=True), key=itemgetter(0))
        segments = [Segment("".join(map(itemgetter(1), run)), _style(ink, canvas.look.colour)) for ink, run in runs]
        return Strip(segments, canvas.box.width)


@cache
def _style(ink: Ink, colour: bool) -> Style:
    if colour:
        return Style(color=ink.colour, bgcolor=ink.paper, bold=ink.bold)
    return Style(bold=ink.bold, reverse=ink.stands_out)
