"""What each command does first. The menu offers the same things."""

from samedeal_client.player import invitations, racing
from samedeal_client.player.plan import Plan
from samedeal_client.player.replays import FileReplays, ServerReplays
from samedeal_client.tui.page import Page
from samedeal_client.tui.pages.daily import DailyPage
from samedeal_client.tui.pages.leaderboard import LeaderboardPage
from samedeal_client.tui.pages.menu import MenuPage
from samedeal_client.tui.pages.player import PlayerPage
from samedeal_client.tui.pages.races import RacesPage
from samedeal_client.tui.pages.replay import ReplayPage
from samedeal_client.tui.pages.search import SearchPage
from samedeal_client.tui.race.page import RacePage
from samedeal_client.tui.shell import Shell
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import Replay

_NEEDS_A_SEAT = ("play", "host", "join", "match", "ghost", "daily")


def first_page(shell: Shell, plan: Plan, saved: Replay | None) -> Page:
    """A record file is played back with no server, and so with no menu."""
    if saved:
        return ReplayPage(shell, FileReplays(plan.race or ""), saved)
    return MenuPage(shell, plan, lambda chosen: begin(shell, chosen))


async def begin(shell: Shell, plan: Plan) -> None:
    client = shell.connection.client
    if plan.command in _NEEDS_A_SEAT and await _resumed(shell):
        return
    match plan.command:
        case "play" if plan.solo:
            await racing.practise(client, plan)
        case "play":
            await racing.race_bots(client, plan)
        case "host":
            race = await racing.host(client, plan)
            if shell.connection.remote:  # The player's own server will have stopped by the time this is printed.
                invitation = invitations.to_race(shell.connection, race.code or race.race)
                words = f"Friends join with one of these.\n{invitation}\n{invitation.advice}"
                shell.parting_words["invitation"] = words
        case "join" if plan.race:
            await client.join(plan.race)
        case "ghost" if plan.race:
            await racing.race_ghost(client, plan.race, plan.seat)
        case "match":
            await client.match(plan.game)
            if client.race is None:
                shell.open(SearchPage(shell, plan.game))
        case "watch":
            await client.watch(plan.race, secret=plan.secret)
            page = RacePage.of(shell)
            page.watch(secret=plan.secret, following=plan.race is None)
        case "replay" if plan.race:
            await ReplayPage.open(shell, ServerReplays(client, plan.race), plan.seat)
        case "daily":
            await DailyPage.open(shell, plan.game, plan.date)
        case "leaderboard":
            await LeaderboardPage.open(shell, plan.board, plan.game, plan.date)
        case "races":
            shell.open(RacesPage(shell))
        case "player":
            await PlayerPage.open(shell, None)


async def _resumed(shell: Shell) -> bool:
    """A run that was going when the player connected comes before anything new."""
    if (race := shell.connection.unfinished_race) is None:
        return False
    shell.connection.unfinished_race = None
    try:
        if (await shell.connection.client.join(race)).state == "finished":
            return False
    except Refused as error:
        if error.code != ErrorCode.NO_SUCH_RACE:
            raise
        return False
    shell.say("Your last run was still going, so here it is. Esc stops it.")
    return True
