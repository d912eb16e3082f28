"""Playing cards with the keys and the mouse."""

import json

import pytest
from textual.events import Key

from samedeal_client.cli.terminal import display_here
from samedeal_client.rules import Rules
from samedeal_client.tui.app import key_name
from samedeal_client.tui.draw.canvas import Display
from samedeal_client.tui.page_stack import SMALLEST
from tests.client.tui.windows import CASTLE, JOSEPHINE, window
from tests.support.proxy import Proxy


async def test_each_card_shows_its_key_and_goes_where_that_says(server):
    async with window(server, "play", solo=True, **JOSEPHINE) as player:
        await player.sees("a→g", "k→up", "l→d", ";→up", "space", "connected")
        await player.press("a", "k", "k", ";", "l", " ")
        board = await player.board(6)
        assert (board.score, board.piles["t5"][-1], board.piles["t3"][-1], len(board.piles["w"])) == (3, "9S", "6C", 1)


async def test_castle_keeps_the_fingers_on_the_home_keys(server):
    async with window(server, "play", solo=True, **CASTLE) as player:
        await player.sees("f→up", "q→s", "k→d", ";→l", "+12")
        await player.press("q", "f")
        board = await player.board(2)
        assert (board.score, board.piles["t2"][-1]) == (1, "4H")


@pytest.mark.parametrize("picking", [["A"], ["tab", "a"], ["tab", "left_shift", "a"]])
async def test_a_card_is_placed_by_hand_and_taken_back(server, picking):
    async with window(server, "play", solo=True, **JOSEPHINE) as player:
        await player.sees("a→g")
        await player.press(*picking)
        await player.sees("[a]", "▲g", "▲h")
        await player.press("h")
        assert (await player.board(1)).piles["t6"][-1] == "9S"
        await player.press("u")
        assert (await player.board(2)).piles["t1"][-1] == "9S"


async def test_shift_works_on_punctuation_and_collect_sends_the_rest(server):
    async with window(server, "play", solo=True, **JOSEPHINE) as player:
        await player.sees(";→up")
        await player.press(":", "enter")
        assert (await player.board(1)).score == 1
        await player.press("c")
        assert (await player.board(2)).score >= 3


async def test_a_refused_move_is_explained_and_the_next_one_counts(server):
    async with window(server, "play", solo=True, now_ms=lambda: 0, **JOSEPHINE) as player:
        await player.sees("a→g")
        await player.press("s", "k")
        assert (await player.board(1)).score == 1
        await player.sees("3♠ has nowhere to go")


async def test_the_mouse_clicks_drags_and_picks(server):
    async with window(server, "play", solo=True, **JOSEPHINE) as player:
        await player.sees("a→g")
        await player.click("k→up", rows_above=1)
        assert (await player.board(1)).score == 1
        x, y = player.place_of("a→g")
        sixth_column = (x + 5 * 6, y - 1)
        await player.drag((x, y - 1), sixth_column)
        assert (await player.board(2)).piles["t6"][-1] == "9S"
        await player.click("undo")
        await player.board(3)
        await player.sees("a→g")
        await player.click("a→g", rows_above=1, button=3)
        await player.sees("▲h")
        await player.click("▲h")
        assert (await player.board(4)).piles["t6"][-1] == "9S"
        await player.click("space")
        assert len((await player.board(5)).piles["w"]) == 1


async def test_a_held_space_draws_one_card_and_a_doubtful_tap_keeps_its_turn(server):
    clock = [0]
    async with window(server, "play", solo=True, now_ms=lambda: clock[0], **JOSEPHINE) as player:
        await player.sees("a→g")
        for wait_ms in [0, 500, 33, 33, 33]:
            clock[0] += wait_ms
            await player.press(" ")
        await player.board(1)
        clock[0] += 500
        await player.press(" ")
        clock[0] += 100
        await player.board(2)
        clock[0] += 400
        await player.press(" ", "a", "u")
        assert len((await player.board(5)).piles["w"]) == 3


async def test_keys_are_remapped_in_the_menu_and_remembered(server, home):
    async with window(server) as player:
        await player.press("k", "enter")
        await player.type("aoeuidhtns")
        await player.sees("is used twice")
        await player.type("1234567890")
        await player.until(lambda: "Keys for" not in player.text)
    assert json.loads((home / "profile.json").read_text())["keys"]["columns"] == "1234567890"
    async with window(server, "play", solo=True, **JOSEPHINE) as player:
        await player.sees("1→5", "8→up")
        await player.press("k", "8", "!", "6")
        board = await player.board(2)
        assert (board.score, board.piles["t6"][-1]) == (1, "9S")


async def test_practice_has_hints_and_help_has_the_rules(server):
    async with window(server, "play", solo=True, **JOSEPHINE) as player:
        await player.sees("t hint")
        await player.press("t")
        await player.sees("Hint: ")
        await player.press("?")
        await player.sees("a s d f g h j k l ;", "Columns build down by suit")
        assert "more ─" not in player.text


@pytest.mark.parametrize(("deal", "keys"), [(JOSEPHINE, "a s d f g h j k l ;"), (CASTLE, "a s d f j k l ;")])
async def test_the_smallest_window_cuts_nothing_short_and_help_has_the_keys_of_this_game(server, deal, keys):
    async with window(server, "play", solo=True, size=SMALLEST, **deal) as player:
        await player.sees("where the arrow points.")
        assert "…" not in player.text
        await player.press("?")
        await player.sees(keys)
        assert "…" not in player.text
        assert ("draw a card" in player.text) == (deal is JOSEPHINE)


async def test_without_colour_or_unicode_the_characters_tell_everything(server, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with window(server, "play", solo=True, name="Zoë 山", display=Display(False, False), **JOSEPHINE) as player:
        await player.sees("a>g", "k>up", "Zoe ?")
        await player.press("A")
        await player.sees("9s*", "^g", "^h")
        assert player.text.isascii()
        styles = [segment.style for y in range(24) for segment in player.app.canvas_widget.render_line(y)]
        assert not any(style.color or style.bgcolor for style in styles)


@pytest.mark.parametrize(
    ("term", "colorterm", "in_colour"),
    [("xterm", "", False), ("linux", "", False), ("tmux-256color", "", True), ("xterm", "truecolor", True)],
)
def test_a_terminal_with_only_16_colours_gets_outlines(monkeypatch, term, colorterm, in_colour):
    monkeypatch.setenv("TERM", term)
    monkeypatch.setenv("COLORTERM", colorterm)
    assert display_here(ascii_only=False).colour == in_colour


async def test_a_window_that_is_too_small_says_so_and_recovers(server):
    async with window(server, "play", solo=True, size=(40, 10), **JOSEPHINE) as player:
        await player.sees("at least")
        await player.pilot.resize_terminal(160, 50)
        await player.sees("a→g")


async def test_keys_meant_for_the_cards_do_not_act_on_the_result(server):
    clock = [0]
    async with window(server, "play", solo=True, now_ms=lambda: clock[0], **CASTLE) as player:
        await player.sees("q→s")
        await player.client.end_round()
        await player.sees("q quit")
        await player.press("q", "enter", "escape")
        await player.client.games()
        assert (player.app.return_code, player.client.race.state) == (None, "finished")
        clock[0] += 2_000
        await player.press("q")
        await player.until(lambda: player.app.return_code == 0)


@pytest.mark.parametrize(
    ("key", "character", "name"),
    [("colon", ":", ":"), ("shift+a", None, "A"), ("shift+space", " ", "space"), ("alt+a", "a", "alt+a")],
)
def test_keys_are_read_alike_from_every_kind_of_terminal(key, character, name):
    assert key_name(Key(key, character)) == name


async def test_a_russian_layout_plays_by_the_keys_places_and_any_other_says_why_not(server):
    async with window(server, "play", solo=True, now_ms=lambda: 0, **JOSEPHINE) as player:
        await player.sees("k→up")
        await player.press("л", "Ж", "enter", "Ф", "р", "Г")
        board = await player.board(4)
        assert (board.score, board.piles["t1"][-1]) == (2, "9S")
        await player.press("ש")
        await player.sees("The key 'ש' plays nothing")


async def test_a_double_click_plays_one_card_and_a_quick_second_click_another(server):
    clock = [0]
    async with window(server, "play", solo=True, now_ms=lambda: clock[0], **JOSEPHINE) as player:
        await player.sees("k→up")
        for wait_ms in (0, 120, 1_000, 300):
            clock[0] += wait_ms
            await player.click("space", rows_above=1)
        assert len((await player.board(3)).piles["w"]) == 3


async def test_moves_show_with_their_labels_while_no_answer_comes(server):
    async with Proxy(server) as proxy, window(proxy.address, "play", solo=True, **JOSEPHINE) as player:
        await player.sees("a→g")
        proxy.answers.clear()
        await player.press("a")
        await player.sees("g→h")
        await player.press("u", "c", " ")
        await player.sees("a→g", "63", "░░ ")
        shown = player.client.predicted
        assert (player.client.board.n, shown.score >= 3, "k→up" in player.text) == (0, True, False)
        proxy.answers.set()
        assert (await player.board(shown.n)).piles | {"w": ["??"]} == shown.piles


async def test_during_a_cut_no_key_plays_or_buries_a_card_that_has_yet_to_turn(server):
    clock = [0]
    async with (
        Proxy(server) as proxy,
        window(proxy.address, "play", solo=True, now_ms=lambda: clock[0], **JOSEPHINE) as player,
    ):
        await player.sees("a→g")
        proxy.cut()
        await player.sees("reconnecting")
        await player.press(" ", "w")
        await player.sees("still turning")
        clock[0] += 1_000
        await player.press(" ")
        await player.sees("Wait for the connection", "1 move kept")
        proxy.mend()
        assert len((await player.board(1)).piles["w"]) == 1


async def test_a_key_does_not_play_a_card_that_has_arrived_but_is_not_yet_drawn(server, monkeypatch):
    async with window(server, "play", solo=True, **CASTLE) as player:
        await player.sees("q→s")
        with monkeypatch.context() as patch:
            patch.setattr(player.app, "redraw", lambda: None)
            patch.setattr(player.app.navigator, "draw", lambda canvas: None)
            await player.press("q")
            await player.board(1)
            await player.press("q")
        await player.sees("still turning")
        assert player.client.predicted.n == 1


async def test_when_the_server_disagrees_the_board_goes_back_and_says_why(server, monkeypatch):
    monkeypatch.setattr(Rules, "_builds", lambda self, column, card: bool(column))
    async with (
        Proxy(server) as proxy,
        window(proxy.address, "play", solo=True, now_ms=lambda: 0, **JOSEPHINE) as player,
    ):
        await player.sees("k→up")
        proxy.answers.clear()
        await player.press("S", "d", "k")
        proxy.answers.set()
        await player.sees("The board went back 2 moves", "k→up")
        await player.press("k")
        assert (player.client.predicted.n, player.client.unanswered_moves) == (0, 0)
