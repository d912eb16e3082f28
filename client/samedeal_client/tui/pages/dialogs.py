"""Small pages that lie over another: something to read, a choice to make, a line to type."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Final

from samedeal_client.player import wording
from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Canvas
from samedeal_client.tui.draw.parts import Paragraph
from samedeal_client.tui.page import Action, Page
from samedeal_client.tui.shell import Shell
from samedeal_protocol.errors import SamedealError
from samedeal_protocol.text import printable

_WIDTH: Final = 60
_TYPED_CHARACTERS: Final = 300


class Dialog(Page):
    is_dialog = True

    def __init__(
        self,
        shell: Shell,
        heading: str,
        text: Sequence[Paragraph],
        choices: Sequence[Action] = (),
        cancel: str = "close",
    ) -> None:
        super().__init__(shell)
        self._heading = heading
        self._text = text
        self._choices = choices
        self._cancel = cancel

    def actions(self) -> list[Action]:
        def choosing(choice: Action) -> Action:
            def choose() -> object:
                self.shell.close(self)
                return choice.run()

            return choice._replace(run=choose)

        return [*map(choosing, self._choices), self.back(self._cancel)]

    def draw(self, canvas: Canvas) -> None:
        # A line to be typed elsewhere is in the accent colour, and is kept whole if the window allows.
        longest = max((len(text) for text, ink in self._text if ink == inks.ACCENT), default=0)
        width = min(max(_WIDTH, longest), canvas.box.width - 4)
        inside = parts.draw_panel(canvas, width, len(parts.wrapped(self._text, width)) + 3, self._heading)
        parts.draw_prose(canvas, inside.below(1).top(inside.height - 3), self._text)
        row = inside.row(inside.height - 1)
        for action in self.actions():
            row = row.split(parts.draw_offer(canvas, row, action.key, action.label) - row.x, gap=3)[1]


class Prompt(Page):
    """Stays open, with the reason, until `submit` accepts the text."""

    is_dialog = True

    def __init__(
        self, shell: Shell, heading: str, advice: str, submit: Callable[[str], Awaitable[object]], text: str = ""
    ) -> None:
        super().__init__(shell)
        self._heading = heading
        self._advice: Paragraph = (advice, inks.QUIET)
        self._submit = submit
        self._text = text

    def actions(self) -> list[Action]:
        return [
            Action("enter", "ok", self._accept),
            Action("backspace", "", lambda: self._set(self._text[:-1])),
            Action("ctrl+u", "clear", lambda: self._set("")),
            Action("space", "", lambda: self._set(self._text + " ")),
            self.back("cancel"),
        ]

    def press(self, key: str) -> None:
        if len(key) == 1:
            self._set(self._text + key)
        else:
            super().press(key)

    def paste(self, text: str) -> None:
        self._set(self._text + printable(text))

    def draw(self, canvas: Canvas) -> None:
        inside = parts.draw_panel(canvas, _WIDTH, 3 + len(parts.wrapped([self._advice], _WIDTH)), self._heading)
        field = inside.row(1)
        canvas.fill(field, inks.CURSOR)
        tail = self._text
        while canvas.width_of(tail) > field.width - 3:
            tail = tail[1:]
        canvas.put(canvas.write(field.inset(1), tail, inks.STRONG), field.y, "▁", inks.ACCENT)
        parts.draw_prose(canvas, inside.below(3), [self._advice])

    def _set(self, text: str) -> None:
        self._text = text[:_TYPED_CHARACTERS]

    async def _accept(self) -> None:
        self._advice = ("One moment…", inks.QUIET)
        try:
            await self._submit(self._text)
        except SamedealError as error:
            self._advice = (wording.sentence(str(error)), inks.BAD)
        else:
            self.shell.withdraw(self)
