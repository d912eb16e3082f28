"""A page of a leaderboard."""

from samedeal_client.player import wording
from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Box, Canvas
from samedeal_client.tui.draw.parts import Column, Line
from samedeal_protocol.messages import Leaderboard, Row
from samedeal_protocol.text import printable

_MARK_TITLES = {"daily": "Cards and time", "ratings": "Rating", "fastest": "Time", "streaks": "Streak"}


def draw_rankings(canvas: Canvas, box: Box, page: Leaderboard, me: str, cursor: int | None = None) -> None:
    """The player's own row is always there: under the others, if it is on another page."""

    def line(row: Row) -> Line:
        # Every row shows its id, since a namesake may be on another page.
        cells = [str(row.place), printable(row.name), wording.id_mark(row.player), wording.row_mark(page.board, row)]
        return Line(cells, inks.ACCENT if row.player == me else inks.TEXT)

    rows = page.rows[: box.height - 3] if cursor is None else page.rows
    columns = [
        Column("", 6, "right"),
        Column("Player"),
        Column("", 5),
        Column(_MARK_TITLES.get(page.board, ""), 18, "right"),
    ]
    rest = parts.draw_table(canvas, box.top(box.height - 2), columns, list(map(line, rows)), cursor)
    if not rows:
        canvas.write(rest.row(1), "Nobody is on this board yet.", inks.QUIET, "centre")
    if page.you and all(row.player != me for row in rows):
        parts.draw_table(
            canvas, rest._replace(height=2), [column._replace(title="") for column in columns], [line(page.you)]
        )
