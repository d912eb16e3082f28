"""`rename`, `ban`, `strike`, `backup` and `restore`. All but the last work while the server runs."""

import contextlib
import os
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Connection

from samedeal_protocol.errors import BadInput
from samedeal_protocol.text import clean_name
from samedeal_server.commands.databases import create_private, existing_database, sole_use
from samedeal_server.commands.settings import settle
from samedeal_server.store import moderation
from samedeal_server.store.database import Database


def rename(args: Namespace) -> int:
    name = clean_name(args.name)

    def change(connection: Connection) -> str:
        player = moderation.find_player(connection, args.player)
        moderation.rename(connection, player.id, name, locked=not args.unlock)
        return f"{player.name} ({player.id}) is now {name}" + ("" if args.unlock else ", and cannot change that")

    return _moderate(args, change)


def ban(args: Namespace) -> int:
    def change(connection: Connection) -> str:
        player = moderation.find_player(connection, args.player)
        moderation.set_banned(connection, player.id, not args.undo)
        return (
            f"{player.name} ({player.id}) is {'no longer banned' if args.undo else 'banned, and off the leaderboards'}"
        )

    return _moderate(args, change)


def strike(args: Namespace) -> int:
    race = args.race.strip().lower()
    return _moderate(args, lambda connection: f"ranked results struck: {moderation.strike(connection, race)}")


def backup(args: Namespace) -> int:
    target = Path(args.file)
    if target.exists():
        raise BadInput(f"{target} exists already; a backup never overwrites a file")
    with existing_database(settle(args).db) as database:
        _copy(database, target)
    print(f"backed up to {target}; keep it private, since it holds the server's secret")
    return 0


def restore(args: Namespace) -> int:
    source, target = Path(args.file), settle(args).db
    if not source.is_file():
        raise BadInput(f"there is no backup at {source}")
    with sole_use(target):
        # A log left by the old database would be replayed into the restored one.
        if in_the_way := [file for file in (target, Path(f"{target}-wal")) if file.exists()]:
            raise BadInput(f"{in_the_way[0]} exists; move it away first, since a restore never overwrites a file")
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            # Opening may migrate, and the backup itself must stay as it is.
            draft = Path(shutil.copyfile(source, Path(folder, source.name)))
            with existing_database(draft) as database:
                _copy(database, target)
    print(f"restored {source} to {target}")
    return 0


def _moderate(args: Namespace, change: Callable[[Connection], str]) -> int:
    with existing_database(settle(args).db) as database:
        print(database.write(change))
    return 0


def _copy(database: Database, target: Path) -> None:
    """The target appears whole and on disk, or not at all."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        create_private(draft)
        database.copy_to(draft)
        with draft.open("rb+") as stream:
            os.fsync(stream.fileno())
        draft.rename(target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
