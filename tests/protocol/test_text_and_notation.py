import pytest

from samedeal_protocol.errors import BadInput
from samedeal_protocol.notation import parse_card, parse_move
from samedeal_protocol.ranking import places
from samedeal_protocol.text import clean_name, quoted


@pytest.mark.parametrize("name", ["[/", "[red]x", "<b>x</b>", "=1+1", "山田", "Zoë O'Neil", "'; DROP TABLE", "🂡"])
def test_names_stay_as_typed(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("typed", "cleaned"),
    [
        ("a\x1b[31mb", "a[31mb"),
        ("\u202eabc", "abc"),
        ("  two\r\n words ", "two words"),
        ("a\u200b\u3164b", "ab"),
        ("\u0301x", "x"),
        ("e\u0301", "é"),
        ("x" + "\u0316" * 50, "x" + "\u0316" * 4),
    ],
)
def test_names_lose_what_cannot_be_seen(typed, cleaned):
    assert clean_name(typed) == cleaned


@pytest.mark.parametrize("name", ["", "   ", "\u200b", "\u3164\u2800", "\u0301", "\ufe0f", "x" * 33])
def test_invisible_and_overlong_names_are_refused(name):
    with pytest.raises(BadInput, match="name"):
        clean_name(name)


def test_quoted_input_is_short_and_harmless():
    assert quoted("\x1b" + "x" * 100) == "'" + "x" * 39 + "...'"


@pytest.mark.parametrize(("typed", "written"), [("T3-F", "t3-f"), (" t10 - T1 X2 ", "t10-t1x2"), ("t1-t2x1", "t1-t2")])
def test_moves_are_read_forgivingly(typed, written):
    assert str(parse_move(typed)) == written


@pytest.mark.parametrize("typed", ["", "t", "t0", "t1-", "t1-t2x0", "t1-t2x", "d-t1", "t1-t2-t3", "t١-f", "t1-t2x999"])
def test_what_is_no_move_is_refused(typed):
    with pytest.raises(BadInput, match="is not a move"):
        parse_move(typed)


def test_cards_are_read_forgivingly():
    assert [parse_card(card) for card in ("10h", " as", "Td")] == ["TH", "AS", "TD"]
    with pytest.raises(BadInput, match="not a card"):
        parse_card("1H")


def test_ties_share_a_place_and_the_next_is_skipped():
    assert places([(3, 900), (5, 2000), (3, 900), (3, 800), (0, 0)]) == [3, 1, 3, 2, 5]
