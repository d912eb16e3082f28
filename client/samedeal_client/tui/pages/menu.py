"""The first page."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, Final

from samedeal_client.player import invitations
from samedeal_client.player.destination import destination, with_link_read
from samedeal_client.player.plan import Plan
from samedeal_client.player.profile import LOCAL, Profile, parse_server, server_name
from samedeal_client.tui.draw import banner, inks, parts
from samedeal_client.tui.draw.canvas import Box, Canvas
from samedeal_client.tui.page import Action, ListPage, after
from samedeal_client.tui.pages.dialogs import Prompt
from samedeal_client.tui.pages.help import HelpPage
from samedeal_client.tui.pages.keys import KeysPage
from samedeal_client.tui.pages.sharing import show_invitation
from samedeal_client.tui.shell import Shell
from samedeal_protocol.formats import FORMATS
from samedeal_protocol.text import printable

_MOTTO: Final = "Same deal, same moment. Most cards up wins."


class MenuPage(ListPage):
    def __init__(self, shell: Shell, plan: Plan, begin: Callable[[Plan], Awaitable[None]]) -> None:
        super().__init__(shell)
        self._plan = Plan(
            game=plan.game, format=plan.format, bot_level=plan.bot_level, difficulty=plan.difficulty, bind=plan.bind
        )
        self._begin = begin

    def actions(self) -> list[Action]:
        entries = self._doings() + [action for action, _ in self._settings()]
        across = len(self._doings())

        def jump(row: int) -> None:
            self.cursor = min(row, len(entries) - 1)

        return [
            *self.cursor_actions(len(entries)),
            Action("left", "", lambda: jump(self.cursor - across if self.cursor >= across else self.cursor)),
            Action("right", "", lambda: jump(self.cursor + across if self.cursor < across else self.cursor)),
            Action("enter", "choose", entries[self.cursor].run),
            *(entry._replace(label="") for entry in entries),
            Action("?", "keys and rules", lambda: self.shell.open(HelpPage(self.shell, self._plan.game))),
            Action("q", "quit", self.shell.terminal.finish),
        ]

    def draw(self, canvas: Canvas) -> None:
        doings = self._doings()
        area = parts.body(canvas).centred(68, len(doings) + 8)
        if area.height >= len(doings) + 7:
            banner.draw_banner(canvas, area, "SAMEDEAL")
            canvas.write(area.row(banner.HEIGHT + 1), _MOTTO, inks.QUIET, "centre")
        left, right = area.below(area.height - len(doings) - 1).split(29, gap=3)
        for index, action in enumerate(doings):
            self._draw_entry(canvas, left.row(index), index, action, "")
        for index, (action, value) in enumerate(self._settings()):
            self._draw_entry(canvas, right.row(index), len(doings) + index, action, value)

    def _draw_entry(self, canvas: Canvas, row: Box, index: int, action: Action, value: str) -> None:
        if index == self.cursor:
            canvas.fill(row, inks.CURSOR)
            canvas.put(row.x, row.y, "▸", inks.ACCENT)
        parts.draw_offer(canvas, row.inset(2), action.key, action.label, inks.QUIET if value else inks.STRONG, gap=2)
        canvas.write(row.split(14)[1], value, inks.TEXT)
        canvas.clickable(row, action.key)

    def _doings(self) -> list[Action]:
        def doing(key: str, label: str, command: str, **choices: Any) -> Action:
            return Action(key, label, lambda: self._start(replace(self._plan, command=command, **choices)))

        return [
            doing("p", "Resume your run" if self.shell.connection.unfinished_race else "Race a bot", "play"),
            doing("m", "Quick match", "match"),
            doing("d", "Daily challenge", "daily"),
            doing("s", "Solo practice", "play", solo=True),
            doing("h", "Host a race", "host"),
            doing("t", "Host a race night", "host", night=True),
            Action("j", "Join a friend", self._ask_for_code),
            doing("o", "Open races", "races"),
            doing("w", "Watch the best race", "watch"),
            doing("l", "Leaderboards", "leaderboard"),
            doing("r", "Your races and replays", "player"),
        ]

    def _settings(self) -> list[tuple[Action, str]]:
        plan, connection = self._plan, self.shell.connection

        def choice(key: str, label: str, **change: Any) -> Action:
            def choose() -> None:
                self._plan = replace(plan, **change)

            return Action(key, label, choose)

        length = plan.format or "sprint"
        target, seconds = FORMATS[length]
        return [
            (choice("g", "Game", game=after(plan.game, connection.game_names)), connection.title(plan.game)),
            (choice("f", "Format", format=after(length, list(FORMATS))), f"{length}, {target} in {seconds // 60} min"),
            (
                choice("e", "Deal", difficulty=after(plan.difficulty, (None, "easy", "medium", "hard"))),
                plan.difficulty or "any",
            ),
            (choice("b", "Bot", bot_level=after(plan.bot_level, (1, 2, 3))), f"level {plan.bot_level} of 3"),
            (Action("n", "Name", self._ask_for_name), printable(self.client.me.name)),
            (Action("v", "Server", self._ask_for_server), str(connection.remote or "your own")),
            (Action("k", "Keys", lambda: self.shell.open(KeysPage(self.shell))), connection.keymap.columns),
            (Action("i", "Link", self._show_link), "another device"),
        ]

    async def _start(self, plan: Plan) -> None:
        connection = self.shell.connection
        if plan.command == "host" and connection.is_private:
            self.shell.say("Opening your server to friends…")
            await self._moving(connection.open_to_friends(plan.bind))
        await self._begin(plan)

    async def _moving(self, change: Awaitable[None]) -> None:
        try:
            await change
        finally:
            self.shell.hush()
            self.shell.listen()

    def _ask_for_code(self) -> None:
        async def join(text: str) -> None:
            # The whole line that a host sends may be pasted.
            invitation = text.strip().removeprefix("samedeal join").strip(" '")
            plan = with_link_read(replace(self._plan, command="join", race=invitation))
            connection = self.shell.connection
            place = destination(plan, Profile())
            if place.chosen and place.remote != connection.remote:
                await self._moving(connection.open(place.remote, as_default=True))
            await self._begin(replace(plan, race=place.race))

        self.shell.open(
            Prompt(self.shell, "Join a friend", "A code, or an invitation like example.org:8765/KFH4RW.", join)
        )

    async def _show_link(self) -> None:
        show_invitation(
            self.shell, "Link a device", await invitations.to_identity(self.shell.connection, recovery=False)
        )

    def _ask_for_name(self) -> None:
        def rename(name: str) -> Awaitable[None]:
            return self._moving(self.shell.connection.rename(name))

        self.shell.open(Prompt(self.shell, "Your name", "What other players see.", rename, self.shell.connection.name))

    def _ask_for_server(self) -> None:
        def move(text: str) -> Awaitable[None]:
            address, _, key = text.strip().partition(" ")
            remote = parse_server(address or LOCAL)
            return self._moving(self.shell.connection.open(remote, key=key.strip() or None, as_default=True))

        advice = (
            f"An address like example.org:8765, or '{LOCAL}' for your own. For a closed server, add a space and its "
            f"key. Now: {server_name(self.shell.connection.remote)}."
        )
        self.shell.open(Prompt(self.shell, "Server", advice, move))
