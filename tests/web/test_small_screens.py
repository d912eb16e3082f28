"""Phones and large text: nothing is cut off, covered or too small to read."""

import contextlib

import pytest
from playwright.async_api import expect

from samedeal_client import connect
from tests.web import playing
from tests.web.playing import CASTLE, JOSEPHINE
from tests.web.relay import relay_to
from tests.web.visitors import PHONE, SIZES, SMALL_PHONES, button, expect_all_to_fit, resize, see

pytestmark = pytest.mark.asyncio(loop_scope="session")

TOAST = """async text => {
  const notices = await import(document.querySelector("link[href$='/notices.js']").href);
  notices.toast(text);
}"""
COVERED = """notice => {
  const box = document.querySelector(notice).getBoundingClientRect();
  const overlaps = (other) => Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1
    && Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 1;
  const parts = [".rivals", ".tools", ".clock"];
  return parts.filter((part) => overlaps(document.querySelector(part).getBoundingClientRect()));
}"""


async def test_settings_and_tabs_stay_in_reach_on_a_small_phone_with_large_text(visitors):
    page = await visitors.open("/leaderboard", "A name that is rather long")
    await see(page, "Fastest wins")
    for size in SMALL_PHONES.values():
        for text_size in ("100%", "200%"):
            await page.evaluate("size => { document.documentElement.style.fontSize = size }", text_size)
            await resize(page, size)
            await expect_all_to_fit(page, f"{size}, {text_size}")
            await expect(page.locator("#you svg")).to_be_in_viewport(ratio=1)


async def test_the_first_screen_has_the_way_into_a_race_at_every_size(visitors):
    page = await visitors.open("/")
    await see(page, "Learn it in two minutes")
    for size in (*SMALL_PHONES.values(), PHONE, SIZES["desktop"] | {"height": 600}):
        await resize(page, size)
        await expect(button(page, "Race a bot")).to_be_in_viewport(ratio=1)


async def test_notices_cover_neither_the_standings_nor_the_toolbar(visitors, server):
    async with connect(server, name="North") as rival, relay_to(server) as relay:
        page = await playing.start_race(visitors, rival, JOSEPHINE, via=relay.address)
        await relay.cut()
        await see(page, "Your moves are kept")
        for label, size in (SIZES | SMALL_PHONES).items():
            await resize(page, size)
            await page.evaluate(TOAST, "The 6♠ cannot go on the 7♦, because columns build down by suit.")
            assert [await page.evaluate(COVERED, notice) for notice in ("#banner p", "#toast p")] == [[], []], label

        await page.evaluate("() => { const now = performance.now() + 3_600_000; performance.now = () => now }")
        await see(page, "Time is up, so unsent moves are lost")
        assert await page.evaluate(COVERED, "#banner p") == []


async def test_a_phone_watches_only_as_many_boards_as_can_be_read(visitors, server):
    async with contextlib.AsyncExitStack() as stack:
        names = ["Northumbria", "Southampton", "Eastbourne", "Westminster"]
        host, *guests = [await stack.enter_async_context(connect(server, name=name)) for name in names]
        race = await host.create(CASTLE.game, seed=CASTLE.seed, seats=4, countdown=0)
        for guest in guests:
            await guest.join(race.race)
        await host.start()
        page = await visitors.open(f"/watch/{race.code}")
        await expect(page.locator("figure")).to_have_count(4)
        for size, boards in ((PHONE, 2), (SMALL_PHONES["320"], 1)):
            await resize(page, size)
            await expect(page.locator("figure")).to_have_count(boards)
            await resize(page, size)
            assert (await playing.pile(page, "t1").first.bounding_box())["width"] >= 28
            is_whole = "names => names.every(name => name.scrollWidth <= name.clientWidth)"
            assert await page.locator("figcaption bdi").evaluate_all(is_whole)


async def test_stepping_through_a_win_brings_the_board_into_view(visitors, server):
    async with connect(server, name="North") as north, connect(server, name="East") as east:
        race = await playing.finished_race(north, east)
    page = await visitors.open(f"/replay/{race}/1", "South", phone=True)
    await resize(page, SMALL_PHONES["320"])
    await button(page, "Analyse this run").click()
    await button(page, "Step through a win").scroll_into_view_if_needed()
    await expect(page.locator(".board")).not_to_be_in_viewport(ratio=0.9)
    await button(page, "Step through a win").click()
    await expect(page.locator(".board")).to_be_in_viewport(ratio=0.9)
