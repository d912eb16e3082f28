"""Seasons, and the CSV files and calendars of seasons and tournaments."""

import asyncio
import csv
import io
from datetime import timedelta

import pytest
from icalendar import Calendar

from samedeal_client import connect
from samedeal_protocol import limits
from samedeal_protocol.errors import Refused
from samedeal_protocol.messages import SeasonInfo, Seasons, TournamentInfo
from samedeal_server.features.publishing.spreadsheet import as_csv, as_lines
from samedeal_server.runtime.sessions import Sponsor
from samedeal_server.store import seasons
from tests.support.moderating import order
from tests.support.rig import NOON, Wire, on_both_databases
from tests.support.serving import LiveServer, http
from tests.support.tournaments import QUICK, Event, stock_deals, store_largest_tournament, store_season


async def fetch(rig, path):
    asking = asyncio.create_task(rig.app.exports.file(Sponsor(""), path.split("/"), "https://example.org"))
    await rig.settle()
    return (await asking).content


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


async def new_season(rig, **keys):
    organiser = await rig.player("Organiser")
    await organiser.do("create_season", title="Spring league", **keys)
    return organiser, organiser.last(SeasonInfo).season


async def schedule(organiser, format="knockout", **choices):
    await organiser.do("create_tournament", format=format, **QUICK | choices)
    return organiser.last(TournamentInfo).tournament


async def play_knockout(rig, organiser, season, ranking):
    """The earlier in `ranking` always wins."""
    stock_deals(rig.storage.database, rig.app.pool)
    event = Event(rig, organiser, await schedule(organiser, season=season))
    for wire in ranking:
        await wire.do("enter", tournament=event.id)
        rig.time.advance(1)
    event.players = ranking
    await event.play_out(lambda pair: min(pair, key=ranking.index))
    return event


@on_both_databases
async def test_a_season_adds_up_its_tournaments_by_points_or_places_and_follows_a_correction(rig):
    organiser, season = await new_season(rig)
    ann, bob, cy, dee = [await rig.player(name) for name in ("Ann", "Bob", "Cy", "Dee")]
    await play_knockout(rig, organiser, season, [ann, bob, cy, dee])
    second = await play_knockout(rig, organiser, season, [bob, cy])

    async def table(**changes):
        await organiser.do("edit_season", season=season, **changes)
        return {row.name: (row.place, row.points, row.played) for row in organiser.last(SeasonInfo).standings}

    # Ann and Bob have two points and one win each.
    assert await table() == {"Ann": (1, 2, 1), "Bob": (1, 2, 2), "Cy": (3, 0, 2), "Dee": (4, 0, 1)}
    assert await table(scoring="places") == {"Bob": (1, 5, 2), "Ann": (2, 4, 1), "Cy": (3, 2, 2), "Dee": (4, 1, 1)}
    assert await table(best=1) == {"Ann": (1, 4, 1), "Bob": (2, 3, 2), "Cy": (3, 1, 2), "Dee": (4, 1, 1)}

    await second.order("correct_result", race=(await second.info()).pairings[0].race, winner=cy.id)
    await rig.advance(2000)
    assert await table(best=0) == {"Ann": (1, 4, 1), "Bob": (2, 4, 2), "Cy": (3, 3, 2), "Dee": (4, 1, 1)}

    await dee.do("season", season=season, offset=1, limit=1)
    page = dee.last(SeasonInfo)
    assert ([row.name for row in page.standings], page.total, page.you.place) == (["Bob"], 4, 4)
    exported = rows_of(await fetch(rig, f"seasons/{season}.csv"))
    assert [(row["name"], row["points"]) for row in exported] == [("Ann", "4"), ("Bob", "4"), ("Cy", "3"), ("Dee", "1")]


@on_both_databases
async def test_a_tournament_is_in_its_season_from_the_moment_that_it_has_finished(rig):
    organiser, season = await new_season(rig)
    stock_deals(rig.storage.database, rig.app.pool)
    event = Event(rig, organiser, await schedule(organiser, season=season))
    ann, bob = await event.newcomer(), await event.newcomer()
    await event.next_races()
    await event.race(ann, bob, winner=ann)
    while (await event.info()).state != "finished":
        await rig.advance(50)
    await organiser.do("season", season=season)
    assert [row.player for row in organiser.last(SeasonInfo).standings] == [ann.id, bob.id]


@on_both_databases
async def test_a_large_season_counts_its_latest_entries_and_rests_before_it_is_added_up_again(rig, monkeypatch):
    monkeypatch.setattr(limits, "SEASON_ENTRIES", 3_050)
    season, visitor, added_up, table = store_season(rig.storage.database, 100, 40), Wire(rig), [], seasons.table
    monkeypatch.setattr(seasons, "table", lambda *args: added_up.append(args) or table(*args))
    for offset in (0, 95):
        await visitor.do("season", season=season, offset=offset, limit=10)
    page = visitor.last(SeasonInfo)
    assert (page.total, [row.played for row in page.standings]) == (100, [30] * 5)
    assert (len(rows_of(await fetch(rig, f"seasons/{season}.csv"))), len(added_up)) == (100, 1)
    await rig.advance(1000)
    await visitor.do("season", season=season)
    assert len(added_up) == 2


async def test_only_its_organiser_changes_a_season_and_a_public_one_gives_no_private_link_away(rig):
    organiser, season = await new_season(rig)
    other, visitor = await rig.player("Other"), Wire(rig)
    assert await other.refusal("edit_season", season=season, title="Mine") == "not-allowed"
    assert await other.refusal("create_tournament", format="swiss", season=season, **QUICK) == "not-allowed"
    assert await other.refusal("season", season="nonesuch") == "no-such-season"
    for title in (" \u200b", "T" * (limits.TITLE_CHARACTERS + 1)):
        assert await other.refusal("create_season", title=title) == "bad-message"
    order(rig, "mute", other.id, minutes=5)
    await rig.advance(2000)
    assert await other.refusal("create_season", title="Muted") == "not-allowed"

    async def seen_by(wire):
        await wire.do("seasons")
        await wire.do("season", season=season)
        return len(wire.last(Seasons).seasons), {one.tournament for one in wire.last(SeasonInfo).tournaments}

    private = await schedule(organiser, season=season, starts_in=60)
    assert await seen_by(visitor) == (0, {private})
    public = await schedule(organiser, season=season, starts_in=60, public=True)
    assert await seen_by(visitor) == (1, {public})
    assert await seen_by(organiser) == (1, {public, private})
    for path in ("tournaments.ics", f"seasons/{season}.ics"):
        feed = (await fetch(rig, path)).decode()
        assert (public in feed, private in feed) == (True, False)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@ann", " =1", '"=1', "＝1", "a;=1", "a,=1", 'a",=1'])
@pytest.mark.parametrize("separator", [",", ";"])
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_expects(name, separator):
    text = as_csv(["place", "name"], [as_lines([[1, name]])]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@＝"))]
    assert rows_of(text.encode())[0]["name"].replace("'", "") == name


async def test_a_calendar_keeps_a_repeat_at_its_local_time_and_tells_of_a_cancellation(rig):
    organiser = await rig.player("Organiser")
    title = "Club night; bring, a friend\r\nEND:VEVENT"
    weekly = await schedule(organiser, title=title, starts_in=3600, repeat="weekly", time_zone="Europe/Paris")
    calendar = Calendar.from_ical(await fetch(rig, f"tournaments/{weekly}.ics"))
    (event,) = calendar.events
    assert event["summary"] == "Club night; bring, a friend END:VEVENT"
    assert (event.start, event["dtstart"].params["tzid"]) == (NOON + timedelta(hours=1), "Europe/Paris")
    assert (event["rrule"]["freq"], event["url"]) == (["WEEKLY"], f"https://example.org/t/{weekly}")
    assert [zone.tz_name for zone in calendar.timezones] == ["Europe/Paris"]

    await organiser.do("cancel_tournament", tournament=weekly)
    (event,) = Calendar.from_ical(await fetch(rig, f"tournaments/{weekly}.ics")).events
    assert (event["status"], "rrule" in event) == ("CANCELLED", False)


async def test_the_library_fetches_a_row_for_each_player_from_a_closed_server(tmp_path, logs):
    async with (
        LiveServer(tmp_path, key="clé") as live,
        connect(live.address, "=SUM(A1)", key="clé") as first,
        connect(live.address, "Zoë, B", key="clé") as second,
    ):
        tournament = (await first.tournaments.create("swiss", "josephine", "Club night", 60)).tournament
        for client in (first, second):
            await client.tournaments.enter(tournament)
        await live.advance(1000)
        rows = rows_of(await first.download(f"tournaments/{tournament}.csv"))
        assert {row["player"]: row["name"] for row in rows} == {
            first.me.player: "'=SUM(A1)",
            second.me.player: "Zoë, B",
        }
        assert (await http(live.port, f"/api/tournaments/{tournament}.csv"))[0] == 401
        with pytest.raises(Refused, match="there is no tournament"):
            await first.download("tournaments/nonesuch.csv")


async def test_downloads_that_are_built_in_pieces_are_whole(rig, monkeypatch):
    monkeypatch.setattr(limits, "ENTRANTS", 450)
    monkeypatch.setattr(limits, "TOURNAMENT_ROUNDS", 3)
    id_ = store_largest_tournament(rig.storage.database)
    info = await Event(rig, None, id_).info()
    assert [pairing.race for pairing in info.pairings] == [f"{id_}{number}" for number in range(675)]
    asking = asyncio.create_task(rig.app.exports.file(Sponsor(""), ["tournaments", f"{id_}.csv"], ""))
    await rig.settle()
    players = [row["player"] for row in csv.DictReader((await asking).content.decode().splitlines())]
    assert players == [row.player for row in info.standings]
    assert len(set(players)) == 450
