"""How quickly the commands start, beside release 0.1 and a bare Python: python -m tests.bench.starting"""

import fcntl
import os
import pty
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from functools import partial
from pathlib import Path

from tests.support.releases import old_environment
from tests.support.serving import clean_environment

SAMEDEAL = Path(sys.executable).with_name("samedeal")
ROUNDS = 7


def seconds(work):
    began = time.perf_counter()
    finish = work()
    taken = time.perf_counter() - began
    if finish:
        finish()
    return taken


def command(*words):
    def run():
        subprocess.run(words, stdout=subprocess.DEVNULL, check=True)

    return run


def first_board(folder, environment):
    """Solo, because a race begins with a countdown that is there on purpose."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    places = {"SAMEDEAL_PROFILE": f"{folder}/profile", "SAMEDEAL_DATA": str(folder), "TERM": "xterm-256color"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen([SAMEDEAL, "play", "--solo"], env=environment(**places), **streams)
    shown = b""
    while "♠".encode() not in shown or b"undo" not in shown:
        shown += os.read(screen, 65536)

    def finish():
        process.kill()
        process.wait()
        os.close(screen)
        os.close(terminal)

    return finish


def main(bytecode_folder):
    # Installing compiles the modules. Here the first round does, and does not count.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = bytecode_folder
    rounds = []
    for _ in range(1 + ROUNDS):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder = Path(name)
            works = [
                command(sys.executable, "-c", "pass"),
                command(SAMEDEAL, "--help"),
                partial(first_board, folder / "today", clean_environment),
                partial(first_board, folder / "0.1", old_environment),
            ]
            rounds.append([seconds(work) for work in works])
        time.sleep(0.5)  # For the player's own server to notice that it is alone.
    bare, helped, ours, theirs = (statistics.median(column) * 1000 for column in zip(*rounds[1:], strict=True))
    print(f"samedeal --help: {helped:.0f} ms, {helped / bare:.1f} times a bare Python (target: 5 at most)")
    print(f"first board on first use: {ours:.0f} ms, in 0.1 {theirs:.0f} ms")
    print(f"ratio {ours / theirs:.2f} (target: 1.1 at most)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as bytecode:
        main(bytecode)
