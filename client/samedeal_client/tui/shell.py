"""The stack of pages, and what they share: the connection, the status line and work in the background."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Final, Protocol

from samedeal_client.client import Client
from samedeal_client.link import Link
from samedeal_client.player import wording
from samedeal_client.player.connection import Connection
from samedeal_client.session import Event
from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Box, Canvas
from samedeal_client.tui.page import Page
from samedeal_protocol.errors import SamedealError
from samedeal_protocol.messages import Done, Error, Notice, RaceInfo

SMALLEST: Final = (72, 20)
_READING_MS: Final = 2_000
_READING_MS_PER_CHARACTER: Final = 45
_SERVER_AWAY: Final = "The server is not answering, so that waits until it does."

Work = Coroutine[Any, Any, object]


class Terminal(Protocol):
    def redraw(self) -> None: ...
    def redraw_after(self, wait_ms: int) -> None: ...
    def bell(self) -> None: ...
    def copy_to_clipboard(self, text: str) -> None: ...
    def finish(self, error: Exception | None = None) -> None: ...


class Shell:
    def __init__(
        self, terminal: Terminal, connection: Connection, now_ms: Callable[[], int], route: Callable[[Event], None]
    ) -> None:
        """`route` hears each event before the pages do, and may open one."""
        self.terminal = terminal
        self.connection = connection
        self.now_ms = now_ms
        self.pages: list[Page] = []
        self.parting_words: dict[str, str] = {}  # Printed on exit, the latest on each subject.
        self.leaving: str | None = None  # A race whose page is closed, though the server has yet to hear of it.
        self._route = route
        self._heard: Client | None = None
        self._message = ""
        self._message_until_ms = 0
        self._reason_to_wait: Notice | None = None  # Unlike a message, it stays for as long as the wait does.
        self._tasks: set[asyncio.Task[None]] = set()
        self._busy: dict[Page, asyncio.Task[None]] = {}

    # Pages

    @property
    def top(self) -> Page:
        return self.pages[-1]

    def open(self, page: Page) -> None:
        self.pages.append(page)
        page.shown()

    def close(self, page: Page) -> None:
        """Also closes whatever lies on it. Closing the last page quits."""
        if page not in self.pages:
            return
        if page is self.pages[0]:
            self.terminal.finish()
            return
        self.close_above(self.pages[self.pages.index(page) - 1])

    def close_above(self, page: Page) -> None:
        closing = self.pages[self.pages.index(page) + 1 :]
        for other in reversed(closing):
            self.pages.remove(other)
            other.closed()
        if not all(other.is_dialog for other in closing):
            page.shown()

    def withdraw(self, page: Page) -> None:
        """Takes away a page that has done its job, and leaves any that it opened."""
        if page in self.pages:
            self.pages.remove(page)

    def close_dialogs(self) -> None:
        while self.top.is_dialog:
            self.close(self.top)

    # Work

    def perform(self, page: Page, run: Callable[[], object]) -> None:
        """A page has one request out at a time, so a key pressed twice does not open two races."""
        try:
            work = run()
        except SamedealError as error:
            self.say(str(error))
            return
        if not isinstance(work, Coroutine):
            return
        if self.connection.is_open and self.connection.client.link is Link.RECONNECTING and not page.is_dialog:
            self.say(_SERVER_AWAY)
        if page in self._busy:
            work.close()
        else:
            self._busy[page] = self.start(work)
            self._busy[page].add_done_callback(lambda _: self._busy.pop(page))

    def start(self, work: Work) -> asyncio.Task[None]:
        """A refusal is shown on the status line."""

        async def guarded() -> None:
            try:
                await work
            except SamedealError as error:
                self.say(str(error))
            except Exception as error:
                self.terminal.finish(error)
            self.terminal.redraw()

        task = asyncio.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())  # It may have been cancelled before it began.
        return task

    def unsubscribe(self) -> None:
        """Ends a search and a leaderboard's updates; but not in a race, which the same request would end too."""
        if self.connection.client.race is None:
            self.start(self.connection.client.leave())

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def listen(self) -> None:
        """Call it whenever the connection may have moved to another server."""
        if self.connection.notes:
            self.say(" ".join(map(wording.sentence, self.connection.notes)))
            self.connection.notes.clear()
        if not self.connection.is_open or self.connection.client is self._heard:
            return
        client = self._heard = self.connection.client
        events = client.events()

        async def relay() -> None:
            async for event in events:
                if client is self.connection.client:
                    self._hear(event)

        self.start(relay())

    def _hear(self, event: Event) -> None:
        match event:
            case Notice(about="deal" | "storage"):
                self._reason_to_wait = event
            case Notice():
                self._reason_to_wait = None
                self.say(event.message)
            case Link.CLOSED if failure := self.connection.client.failure:
                self.terminal.finish(failure)
            case Link():
                self._reason_to_wait = None
            case RaceInfo() | Done() | Error() if self._reason_to_wait and self._reason_to_wait.about == "deal":
                self._reason_to_wait = None
        self._route(event)
        for page in list(self.pages):
            page.hear(event)
        self.terminal.redraw()

    # The status line

    def say(self, text: str) -> None:
        self._message = wording.sentence(text)
        self._message_until_ms = self.now_ms() + _READING_MS + _READING_MS_PER_CHARACTER * len(text)

    def hush(self) -> None:
        self._message = ""

    def copy(self, subject: str, text: str) -> None:
        """Not every terminal lets a program use the clipboard, so the text is printed on exit as well."""
        self.terminal.copy_to_clipboard(text)
        self.parting_words[subject] = text
        self.say("Copied, if your terminal allows it. It is also printed when you quit.")

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        if canvas.box.width < SMALLEST[0] or canvas.box.height < SMALLEST[1]:
            plea = f"Make this window at least {SMALLEST[0]}×{SMALLEST[1]}, or press Ctrl+C to quit."
            parts.draw_prose(canvas, canvas.box.centred(30, 4), [(plea, inks.STRONG)], "centre")
            return
        self.top.tick()
        base = max(index for index, page in enumerate(self.pages) if not page.is_dialog)
        for page in self.pages[base:]:
            canvas.forget_targets()
            page.draw(canvas)
        parts.draw_title_bar(canvas, self.pages[base].title(), self._link_state())
        parts.draw_key_bar(canvas, [(action.key, action.label) for action in self.top.actions() if action.label])
        message = self._message if self.now_ms() < self._message_until_ms else ""
        reason = wording.sentence(self._reason_to_wait.message) if self._reason_to_wait else ""
        if words := f"{message} {reason}".strip():
            lines = parts.wrapped([(words, inks.NOTE)], canvas.box.width - 2)
            strip = Box(0, canvas.box.height - 1 - len(lines), canvas.box.width, len(lines))
            canvas.fill(strip, inks.NOTE)
            parts.draw_prose(canvas, strip.inset(1), lines)

    def _link_state(self) -> parts.Paragraph:
        if not self.connection.is_open:
            return "", inks.QUIET
        client = self.connection.client
        if client.link is Link.CONNECTED:
            return "● connected", inks.GOOD._replace(bold=False)
        kept = f", {wording.counted(client.unanswered_moves, 'move')} kept" if client.unanswered_moves else ""
        return f" ○ reconnecting{kept} ", inks.ALARM
