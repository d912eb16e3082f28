"""The Textual application: keys, the mouse and a timer go in, and frames come out."""

import re
from collections.abc import Callable
from typing import Final

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding

from samedeal_client import session
from samedeal_client.player.connection import Connection
from samedeal_client.player.plan import Plan
from samedeal_client.tui.draw import inks
from samedeal_client.tui.draw.canvas import Canvas, Look, Target
from samedeal_client.tui.openings import begin, first_page
from samedeal_client.tui.pages.curtain import Curtain
from samedeal_client.tui.race.page import route
from samedeal_client.tui.shell import Shell
from samedeal_client.tui.surface import Surface
from samedeal_protocol.errors import SamedealError
from samedeal_protocol.messages import Replay

_FRAME_SECONDS: Final = 0.1  # For clocks and replays. A key or a message draws at once.
_LEFT_BUTTON: Final = 1
# Terminals that speak kitty's keyboard protocol report these by themselves, before the key that they go with.
_MODIFIER_KEY: Final = re.compile(r"(left|right|iso_level\d)_(shift|control|alt|super|hyper|meta)")


class SamedealApp(App[None]):
    TITLE = "samedeal"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(
        self,
        connection: Connection,
        plan: Plan,
        look: Look,
        saved: Replay | None = None,
        now_ms: Callable[[], int] = session.now_ms,
    ) -> None:
        super().__init__(ansi_color=True)  # So that NO_COLOR leaves the terminal's own colours, not shades of grey.
        self.shell: Shell = Shell(self, connection, now_ms, lambda event: route(self.shell, event))
        self.surface = Surface()
        self.failure: Exception | None = None
        self._plan = plan
        self._look = look
        self._saved = saved
        self._redraw_due = False
        self._pressed_on: Target | None = None

    def compose(self) -> ComposeResult:
        yield self.surface

    def on_mount(self) -> None:
        self.shell.open(first_page(self.shell, self._plan, self._saved))
        self.shell.listen()
        if self._saved is None and self._plan.command != "menu":
            self.shell.open(curtain := Curtain(self.shell))
            self.shell.start(self._begin(curtain))
        self.set_interval(_FRAME_SECONDS, self.redraw)
        self.redraw()

    async def on_unmount(self) -> None:
        await self.shell.stop()

    def on_resize(self) -> None:
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        event.prevent_default()
        if _MODIFIER_KEY.fullmatch(event.key):
            return
        self.shell.hush()
        self.shell.top.press(key_name(event))
        self.redraw()

    def on_paste(self, event: events.Paste) -> None:
        self.shell.top.paste(event.text)
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed_on = self._target_under(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        start, end, self._pressed_on = self._pressed_on, self._target_under(event), None
        if start is None or end is None:
            return
        self.shell.hush()
        if start == end:
            self.shell.top.click(end, secondary=event.button != _LEFT_BUTTON or event.shift)
        else:
            self.shell.top.drag(start, end)
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self.shell.top.press("up")
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.shell.top.press("down")
        self.redraw()

    def redraw(self) -> None:
        """However many things change in one turn of the event loop, they cost one frame."""
        if not self._redraw_due:
            self._redraw_due = self.call_later(self._draw)

    def redraw_after(self, wait_ms: int) -> None:
        self.set_timer(wait_ms / 1000, self.redraw)

    def finish(self, error: Exception | None = None) -> None:
        self.failure = self.failure or error
        self.exit()

    def _handle_exception(self, error: Exception) -> None:
        # Textual's own report lists local variables, and so could print a token.
        self.finish(error)

    def _draw(self) -> None:
        self._redraw_due = False
        if self.shell.pages:
            canvas = Canvas(self.size.width, self.size.height, self._look, inks.FELT)
            self.shell.draw(canvas)
            self.surface.show(canvas)

    def _target_under(self, event: events.MouseEvent) -> Target | None:
        return self.surface.canvas.target_at(event.screen_x, event.screen_y) if self.surface.canvas else None

    async def _begin(self, curtain: Curtain) -> None:
        """If what the command asked for cannot be done, the player hears it back at the prompt."""
        try:
            await begin(self.shell, self._plan)
        except SamedealError as error:
            self.finish(error)
        else:
            self.shell.withdraw(curtain)


def key_name(event: events.Key) -> str:
    """The character typed, or else the key's name: `space`, `enter`, `ctrl+u`."""
    modifiers, _, key = event.key.rpartition("+")
    if modifiers == "shift":
        return key.upper() if len(key) == 1 else key
    is_text = event.is_printable and not modifiers and key != "space"
    return event.character if is_text and event.character else event.key
