"""The named lengths of a race."""

from typing import Final, NamedTuple


class Format(NamedTuple):
    target: int
    seconds: int


SPRINT: Final = Format(target=104, seconds=300)
HALF: Final = Format(target=52, seconds=600)
CLASSIC: Final = Format(target=104, seconds=1200)
FORMATS: Final = {"sprint": SPRINT, "half": HALF, "classic": CLASSIC}


def format_name(target: int, seconds: int) -> str | None:
    return next((name for name, known in FORMATS.items() if known == (target, seconds)), None)


def clock_text(ms: int) -> str:
    minutes, seconds = divmod(max(ms, 0) // 1000, 60)
    return f"{minutes}:{seconds:02}"
