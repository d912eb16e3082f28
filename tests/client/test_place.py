from msgspec.structs import replace

from samedeal_client.place import Place
from samedeal_client.state import State
from samedeal_protocol import messages, requests

SEATED = messages.RaceInfo(
    "r1", "running", "josephine", {}, 104, 300, [messages.Seat("me", "N", True)], 2, "matched", "live", 1
)
BACK_TO_SEAT = requests.Join("r1", resume=True)


def way_back(*happenings, going=None):
    state = State()
    place = Place(state)
    for happening in (messages.Welcome("me", "N", "t"), *happenings, messages.Welcome("me", "N", "t", going)):
        if isinstance(happening, requests.Request):
            place.carried_out(happening)
        else:
            state.receive(happening, 0)
            place.heard(happening)
    return place.way_back()


def test_a_search_goes_on_unless_a_match_was_made_as_the_link_broke():
    assert way_back(requests.Match("josephine")) == [requests.Match("josephine")]
    assert way_back(requests.Match("josephine"), going="r1") == [BACK_TO_SEAT]


def test_a_follower_who_was_matched_goes_back_to_their_seat():
    assert way_back(requests.Watch(), SEATED, requests.Match("josephine"), going="r1") == [BACK_TO_SEAT]


def test_a_player_who_watches_the_rest_keeps_their_seat_too():
    assert way_back(SEATED, requests.Watch("r1")) == [BACK_TO_SEAT, requests.Watch("r1")]


def test_a_spectator_follows_the_room_into_its_next_round():
    rounds = [replace(SEATED, race=race, players=[]) for race in ("r1", "r2")]
    assert way_back(rounds[0], requests.Watch("CODE"), rounds[1]) == [requests.Watch("r2")]
