"""Runs a plan. The player's own server is started first, and the slow imports happen while it comes up."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from samedeal_client.player.destination import Destination, destination, names_a_file, with_link_read
from samedeal_client.player.folders import profile_path
from samedeal_client.player.own_server import OwnServer
from samedeal_client.player.plan import Plan
from samedeal_client.player.profile import LOCAL, load_profile
from samedeal_protocol.errors import BadInput, ErrorCode, Refused, SamedealError
from samedeal_protocol.text import clean_name

if TYPE_CHECKING:
    from samedeal_client.player.connection import Connection


def launch(plan: Plan) -> None:
    from_file = plan.command == "replay" and names_a_file(plan.race or "")
    plan = plan if from_file else with_link_read(plan)
    on_terminal = plan.command != "link" and all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name may not fit the output's encoding.
    name = None if plan.name is None else clean_name(plan.name)
    profile = load_profile(profile_path())
    demo = plan.command == "play" and not on_terminal
    place = None if from_file else destination(plan, profile)
    own = None
    if place and place.remote is None:
        host, port = (plan.bind, plan.port) if plan.command == "host" else (None, 0)
        own = OwnServer(host, port, key=plan.key, lasting=not demo)
    try:
        import asyncio

        from samedeal_client.player.connection import Connection

        connection = Connection(profile, own, name=name, guest=plan.guest or demo)
        asyncio.run(_run(plan, connection, place, on_terminal))
    finally:
        if own:
            own.stop()


async def _run(plan: Plan, connection: "Connection", place: Destination | None, on_terminal: bool) -> None:
    from samedeal_client.player.replays import FileReplays

    if on_terminal:
        # Textual reads this on import. At its usual 60, a key waits longer for a frame than for the server.
        os.environ.setdefault("TEXTUAL_FPS", "250")
        from samedeal_client.cli.terminal import run_on_terminal
    try:
        saved = None if place else await FileReplays(plan.race or "").run(plan.seat)
        if place:
            with _passing_line(f"Connecting to {place.remote}..." if on_terminal and place.remote else ""):
                await _arrive(plan, connection, place)
            plan = replace(plan, race=place.race, game=connection.game(plan.game).game)
        await (run_on_terminal(connection, plan, saved) if on_terminal else _run_without_terminal(connection, plan))
    finally:
        await connection.close()


@contextmanager
def _passing_line(text: str) -> Iterator[None]:
    """A server that is switched off takes seconds to be missed."""
    print(text, end="", flush=True)
    try:
        yield
    finally:
        print(f"\r{' ' * len(text)}\r" if text else "", end="", flush=True)


async def _arrive(plan: Plan, connection: "Connection", place: Destination) -> None:
    from samedeal_client.link import Unreachable

    claim = place.race if plan.command == "link" else None
    try:
        await connection.open(place.remote, key=plan.key, claim=claim, as_default=place.chosen)
    except SamedealError as error:
        by_default = place.remote is not None and not place.chosen
        if by_default and plan.command == "menu":
            # The menu is where the server is changed, so it has to open without one.
            await connection.open(None)
            connection.notes.append(f"{error} (you are on your own server for now)")
        elif by_default and isinstance(error, Unreachable):
            advice = "give the whole invitation, ADDRESS/CODE" if place.race else f"--server {LOCAL} uses your own"
            raise Unreachable(f"{error} ({advice})") from None
        elif isinstance(error, Refused) and error.code == ErrorCode.BAD_KEY and plan.key is None:
            raise Refused(error.code, f"{error} (give it with --key)") from None
        else:
            raise


async def _run_without_terminal(connection: "Connection", plan: Plan) -> None:
    from samedeal_client.cli.plain import COMMANDS

    for note in connection.notes:
        print(f"samedeal: {note}", file=sys.stderr)
    if plan.command not in COMMANDS:
        raise BadInput(f"this needs a terminal; the commands that work without one are {', '.join(COMMANDS)}")
    await COMMANDS[plan.command](connection, plan)
