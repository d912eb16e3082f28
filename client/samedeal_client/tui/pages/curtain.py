"""What shows while a command gets going."""

from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Canvas
from samedeal_client.tui.page import Action, Page


class Curtain(Page):
    """Hides the menu, which would otherwise flash by and take any keys typed ahead."""

    def draw(self, canvas: Canvas) -> None:
        canvas.write(parts.sheet(canvas, 1), "One moment…", inks.QUIET, "centre")

    def actions(self) -> list[Action]:
        return [Action("escape", "quit", self.shell.terminal.finish)]
