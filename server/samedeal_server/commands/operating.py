"""`rename`, `ban`, `strike` and `backup`, which work while the server runs; `restore` and `copy`, which do not."""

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
from samedeal_server.commands.databases import create_private, existing_file, postgres, sole_use
from samedeal_server.commands.settings import settle
from samedeal_server.race.events import unpack_events
from samedeal_server.race.state import RaceState
from samedeal_server.store import copying, journal, moderation
from samedeal_server.store.schema import ROOM_KEY_LENGTH
from samedeal_server.store.sqlite import SqliteDatabase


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
    with existing_file(_sqlite_path(args)) as database:
        _copy(database, target)
    print(f"backed up to {target}; keep it private, since it holds the server's secret")
    return 0


def restore(args: Namespace) -> int:
    source, target = Path(args.file), _sqlite_path(args)
    if not source.is_file():
        raise BadInput(f"there is no backup at {source}")
    with sole_use(target):
        # A log left by the old database would be replayed into the restored one.
        if in_the_way := [file for file in (target, Path(f"{target}-wal")) if file.exists()]:
            raise BadInput(f"{in_the_way[0]} exists; move it away first, since a restore never overwrites a file")
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            # Opening may migrate, and the backup itself must stay as it is.
            draft = Path(shutil.copyfile(source, Path(folder, source.name)))
            with existing_file(draft) as database:
                _copy(database, target)
    print(f"restored {source} to {target}")
    return 0


def copy(args: Namespace) -> int:
    path = Path(args.file)

    def into(target: Connection) -> dict[str, int]:
        def out_of(source: Connection) -> dict[str, int]:
            races = [RaceState(unpack_events(chunks[:1])) for chunks in journal.unfinished(source).values()]
            return copying.copy_all(source, target, {race.id[:ROOM_KEY_LENGTH]: race.code for race in races})

        return original.read(out_of)

    with existing_file(path) as original, sole_use(path), postgres(args.url) as database:
        counts = database.write(into)
    print(f"copied {counts['players']} players, {counts['races']} finished races and all else to {database.name}")
    return 0


def _sqlite_path(args: Namespace) -> Path:
    place: Path | str = settle(args).db
    if isinstance(place, str):
        raise BadInput("this command is for SQLite; back up and restore PostgreSQL with pg_dump and pg_restore")
    return place


def _moderate(args: Namespace, change: Callable[[Connection], str]) -> int:
    place = settle(args).db
    with postgres(place) if isinstance(place, str) else existing_file(place) as database:
        print(database.write(change))
    return 0


def _copy(database: SqliteDatabase, target: Path) -> None:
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
