"""`samedeal-server`: the operator's command line. Each command's module is imported only when it runs."""

import argparse
import importlib
import os
import sys
from typing import NoReturn

from samedeal_protocol.errors import SamedealError
from samedeal_protocol.text import printable


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)} (see --help)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="samedeal-server", description="Serve solitaire races, and check their records.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(module=module, function=name)
        return added

    deal = command("deal", "records", "show a deal; a fresh one unless a seed or number is given")
    deal.add_argument("game", metavar="GAME", help="josephine or castle-of-indolence")
    source = deal.add_mutually_exclusive_group()
    source.add_argument("--seed", metavar="HEX", help="64 hex digits")
    source.add_argument("--pysol", metavar="N", help="a PySolFC game number")
    deal.add_argument("--option", action="append", default=[], metavar="NAME=VALUE", help="a rule option")
    deal.add_argument("--json", action="store_true", help="print it as a record")

    verify = command("verify", "records", "replay records, checking every move and claim")
    verify.add_argument("files", nargs="+", metavar="FILE", help="a record, or - for standard input")
    verify.add_argument("--json", action="store_true", help="print one JSON line for each file")
    verify.add_argument("--trace", action="store_true", help="list the legal moves of every position")

    replay = command("replay", "records", "print one run of a record as boards, in a `replay` message")
    replay.add_argument("file", metavar="FILE")
    replay.add_argument("--seat", type=int, metavar="N", help="whose run, counting from 0 (default: the winner's)")

    solve = command("solve", "searches", "search each record's deal for a win")
    solve.add_argument("files", nargs="+", metavar="FILE")
    budget = solve.add_mutually_exclusive_group()
    budget.add_argument("--seconds", type=float, default=5.0, metavar="S", help="for each deal (default: 5)")
    budget.add_argument("--nodes", type=int, metavar="N", help="a budget in positions, for a repeatable answer")
    solve.add_argument("--json", action="store_true", help="print one JSON line for each file")

    analyse = command("analyse", "searches", "find where a run gave up the win")
    analyse.add_argument("file", metavar="FILE")
    analyse.add_argument("--seat", type=int, metavar="N", help="whose run, counting from 0 (default: the winner's)")
    analyse.add_argument("--json", action="store_true", help="print `analysing` messages, then the `analysis`")
    return parser


def main(argv: list[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        status: int = getattr(importlib.import_module(f"samedeal_server.commands.{args.module}"), args.function)(args)
        sys.stdout.flush()
    except SamedealError as error:
        print(f"samedeal-server: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # Python flushes once more at exit; give it somewhere to write.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status
