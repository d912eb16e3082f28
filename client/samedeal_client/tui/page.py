"""What every page has in common."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from samedeal_client.client import Client
from samedeal_client.session import Event
from samedeal_client.tui.draw.canvas import Canvas, Target

if TYPE_CHECKING:
    from samedeal_client.tui.shell import Shell

Choice = TypeVar("Choice")


class Action(NamedTuple):
    """With a `label`, it is listed in the key bar. If `run` returns a coroutine, that runs in the background."""

    key: str
    label: str
    run: Callable[[], object]


class Page:
    is_dialog = False  # Drawn over the page beneath, and closed when a race moves on.

    def __init__(self, shell: "Shell") -> None:
        self.shell = shell

    @property
    def client(self) -> Client:
        return self.shell.connection.client

    def title(self) -> str:
        return ""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def actions(self) -> list[Action]:
        return [self.back()]

    def back(self, label: str = "back") -> Action:
        return Action("escape", label, lambda: self.shell.close(self))

    def press(self, key: str) -> None:
        if action := next((action for action in self.actions() if action.key == key), None):
            self.shell.perform(self, action.run)

    def click(self, target: Target, *, secondary: bool) -> None:
        if isinstance(target, str):
            self.press(target)

    def drag(self, start: Target, end: Target) -> None:
        """The button went down on one target and came up on another."""

    def paste(self, text: str) -> None:
        """Only a page that takes text listens: pasted letters are not key presses."""

    def hear(self, event: Event) -> None:
        """Every open page hears every event, whether or not it is on top."""

    def tick(self) -> None:
        """Called on the top page before each frame."""

    def shown(self) -> None:
        """The page has come to the top, for the first time or again."""

    def closed(self) -> None:
        """The page has been taken away."""


class ListPage(Page):
    """A page with a cursor on one of its rows. A click moves the cursor, and a second click is Enter."""

    cursor = 0

    def cursor_actions(self, rows: int) -> list[Action]:
        def move(step: int) -> None:
            self.cursor = min(max(self.cursor + step, 0), max(rows - 1, 0))

        move(0)  # The list may have shrunk.
        return [Action("up", "", lambda: move(-1)), Action("down", "", lambda: move(1))]

    def click(self, target: Target, *, secondary: bool) -> None:
        if not isinstance(target, int):
            super().click(target, secondary=secondary)
        elif target == self.cursor:
            self.press("enter")
        else:
            self.cursor = target


def after(current: object, choices: Sequence[Choice], step: int = 1) -> Choice:
    """The next choice, going round."""
    index = next((index for index, choice in enumerate(choices) if choice == current), -step)
    return choices[(index + step) % len(choices)]
