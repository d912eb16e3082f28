"""Large digits, for the clock and the countdown."""

from typing import Final

from samedeal_client.tui.draw.canvas import Box, Canvas, Ink

HEIGHT: Final = 3
_SHAPES: Final = {
    "0": ("█▀█", "█ █", "▀▀▀"),
    "1": ("▀█ ", " █ ", "▀▀▀"),
    "2": ("▀▀█", "█▀▀", "▀▀▀"),
    "3": ("▀▀█", " ▀█", "▀▀▀"),
    "4": ("█ █", "▀▀█", "  ▀"),
    "5": ("█▀▀", "▀▀█", "▀▀▀"),
    "6": ("█▀▀", "█▀█", "▀▀▀"),
    "7": ("▀▀█", "  █", "  ▀"),
    "8": ("█▀█", "█▀█", "▀▀▀"),
    "9": ("█▀█", "▀▀█", "▀▀▀"),
    ":": ("▄", "▄", " "),
}


def draw_digits(canvas: Canvas, box: Box, text: str, ink: Ink) -> None:
    if not canvas.look.unicode:
        canvas.write(box.row(1), text, ink, "centre")
        return
    for index in range(HEIGHT):
        canvas.write(box.row(index), " ".join(_SHAPES[digit][index] for digit in text), ink, "centre")
