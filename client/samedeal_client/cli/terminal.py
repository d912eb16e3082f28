"""Runs the full-screen application, and prints its exit messages afterwards."""

import asyncio
import contextlib
import locale
import os
import signal
import sys
from typing import Final

from rich.console import Console

from samedeal_client.app import invitations, wording
from samedeal_client.app.connection import Connection
from samedeal_client.app.plan import Plan
from samedeal_client.app.replays import OpenedRecord
from samedeal_client.app.unsent import save_unsent
from samedeal_client.tui.app import SamedealApp
from samedeal_client.tui.draw.canvas import Display
from samedeal_protocol.errors import SamedealError

_GOODBYE_SECONDS: Final = 1


def display_here(ascii_only: bool) -> Display:
    # Python writes UTF-8 even in the C locale, so the locale has to be asked as well.
    encodings = [sys.stdout.encoding, *([] if os.name == "nt" else [locale.getencoding()])]
    unicode = not ascii_only and all("utf" in encoding.lower() for encoding in encodings)
    # Rounded to 16 colours, the felt, the spades and the empty foundations all come out as the same grey.
    enough_colours = Console(force_terminal=True).color_system in ("256", "truecolor")
    return Display(colour=enough_colours and not os.environ.get("NO_COLOR"), unicode=unicode)


async def run_on_terminal(connection: Connection, plan: Plan, saved: OpenedRecord | None) -> None:
    display = display_here(plan.ascii)
    if display.colour:
        os.environ.pop("NO_COLOR", None)  # An empty value means nothing, but Textual would obey it.
    app = SamedealApp(connection, plan, display, saved)
    with contextlib.suppress(NotImplementedError):  # On Windows.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, app.finish)  # Gives the terminal back whole.
    await app.run_async()
    for words in app.navigator.exit_messages.values():
        print(words)
    if app.failure:
        raise app.failure
    if connection.is_open:
        await leave_on_exit(connection)


async def leave_on_exit(connection: Connection) -> None:
    """Frees the seat, unless it holds a run that the player can come back to. A guest never can."""
    client = connection.client
    if (race := client.race) is None:
        return
    going = client.board is not None and not client.board.ended and race.state != "finished"
    kept = going and not connection.is_guest
    if kept and (saved := save_unsent(client)):
        print(f"{wording.counted(saved, 'move')} had yet to reach the server, and will be sent if you go on.")
    if kept and race.kind == "daily":
        print("Your daily attempt is not over. To go on with it: samedeal daily")
    elif kept and connection.remote:
        print(f"Your run is not over. To go on with it: {invitations.to_race(connection, race.code or race.race).line}")
    else:
        with contextlib.suppress(SamedealError, TimeoutError):
            await asyncio.wait_for(client.leave(), _GOODBYE_SECONDS)
