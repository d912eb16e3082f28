"""Changing the keys."""

from typing import Final

from msgspec.structs import replace

from samedeal_client.player.keymap import Keymap, checked
from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Canvas
from samedeal_client.tui.draw.parts import Column, Line
from samedeal_client.tui.page import Action, ListPage
from samedeal_client.tui.pages.dialogs import Prompt

_JOBS: Final = {
    "columns": "Ten keys; eight columns skip the middle two.",
    "reserves": "Four keys, left to right.",
    "waste": "Plays the top card of the waste.",
    "draw": "Turns a card from the stock.",
    "collect": "Sends up every card that is safe.",
    "undo": "Takes back a move.",
    "hint": "Suggests a move, in solo practice.",
}


class KeysPage(ListPage):
    def title(self) -> str:
        return "Keys"

    def actions(self) -> list[Action]:
        return [
            Action("enter", "change", self._ask),
            Action("r", "reset all", lambda: self._use(Keymap())),
            *self.cursor_actions(len(_JOBS)),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        keymap = self.shell.connection.keymap
        lines = [Line([job, getattr(keymap, job), about]) for job, about in _JOBS.items()]
        rest = parts.draw_table(
            canvas, parts.sheet(canvas), [Column("For", 8), Column("Keys", 10), Column("")], lines, self.cursor
        )
        advice = "Shift and a pile's key picks its cards up by hand. So does Tab and then the key, on any keyboard."
        parts.draw_prose(canvas, rest.below(1).inset(2), [(advice, inks.QUIET)])

    def _ask(self) -> None:
        job = list(_JOBS)[self.cursor]

        async def change(text: str) -> None:
            self._use(checked(replace(self.shell.connection.keymap, **{job: text})))

        self.shell.open(Prompt(self.shell, f"Keys for {job}", _JOBS[job], change))

    def _use(self, keymap: Keymap) -> None:
        self.shell.connection.remap(keymap)
        self.shell.listen()
