"""How quickly the commands start, beside what they cannot do without: python -m tests.bench.starting"""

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
from pathlib import Path

from tests.support.serving import ServerProcess, clean_environment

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


def first_board(folder):
    """Solo, because a race begins with a countdown that is there on purpose."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    places = {"SAMEDEAL_PROFILE": f"{folder}/profile", "SAMEDEAL_DATA": str(folder), "TERM": "xterm-256color"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen([SAMEDEAL, "play", "--solo"], env=clean_environment(**places), **streams)
    shown = b""
    while "♠".encode() not in shown or b"undo" not in shown:
        shown += os.read(screen, 65536)

    def finish():
        process.kill()
        process.wait()
        os.close(screen)
        os.close(terminal)

    return finish


def main():
    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder = Path(name)
            works = [
                command(sys.executable, "-c", "pass"),
                command(SAMEDEAL, "--help"),
                command(sys.executable, "-c", "import textual.app"),
                lambda folder=folder: ServerProcess(folder).start().kill,
                lambda folder=folder: first_board(folder),
            ]
            rounds.append([seconds(work) for work in works])
        time.sleep(0.5)  # For the player's own server to notice that it is alone.
    bare, helped, textual, server, board = (statistics.median(column) * 1000 for column in zip(*rounds, strict=True))
    print(f"samedeal --help: {helped:.0f} ms, {helped / bare:.1f} times a bare Python (target: 5 at most)")
    print(
        f"first board on first use: {board:.0f} ms; Textual {textual:.0f} ms and a server {server:.0f} ms on their own"
    )
    print(f"ratio {board / (textual + server):.2f} (target: 1.5 at most)")


if __name__ == "__main__":
    main()
