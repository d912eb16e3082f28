import contextlib
import tracemalloc

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samedeal_protocol import messages, requests
from samedeal_protocol.codec import BadRequest, Encoding, decode_message, decode_request, encode


@pytest.mark.parametrize("encoding", Encoding)
def test_both_encodings_carry_the_same_messages(encoding):
    request = requests.Create("josephine", {"empty_column": "kings"}, deal=requests.ChosenDeal(pysol_number="7"), ref=4)
    moved = messages.Moved("p", 1, 0, {"w": ["AS"]}, legal=[])
    assert decode_request(encode(request, encoding), encoding) == request
    assert decode_message(encode(moved, encoding), encoding) == moved


def test_unknown_keys_and_types_are_ignored():
    assert decode_request(b'{"type":"stop","later":[1]}', Encoding.JSON) == requests.Stop()
    assert decode_message(b'{"type":"later"}', Encoding.JSON) is None


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (b"", "not valid json"),
        (b"[" * 4000, "not valid json"),
        (b"[]", "a map"),
        (b'{"type":7}', "a map"),
        (b'{"type":"snap"}', "no request of type 'snap'"),
        (b'{"type":"move","n":0,"move":"d"}', "'n'"),
        (b'{"type":"move","n":true,"move":"d"}', "'n'"),
        (b'{"type":"move","n":1}', "'move'"),
        (b'{"type":"create","game":"x","seats":101}', "'seats'"),
        (b'{"type":"hello","name":"\\ud800"}', "not valid json"),
    ],
)
def test_a_bad_frame_names_its_cause(frame, cause):
    with pytest.raises(BadRequest, match=cause):
        decode_request(frame, Encoding.JSON)


def test_a_bad_request_keeps_its_ref():
    with pytest.raises(BadRequest) as refusal:
        decode_request(b'{"type":"join","ref":9}', Encoding.JSON)
    assert refusal.value.ref == 9


@pytest.mark.parametrize(
    "frame",
    [
        b"\xdc\x0b\x00" * 1000,
        b"\x82\xa4type\xa4stop\xa1x" + b"\xdc\x0b\x00" * 1000,
        b"\x82\xa4type\xa5watch\xa7players\xdd\x0f\xff\xff\xff",
        b"\x82\xa4type\xa6create\xa7options\xdf\x0f\xff\xff\xff",
    ],
    ids=["nested", "under an unknown key", "a list", "a map"],
)
def test_headers_that_promise_much_allocate_little(frame):
    tracemalloc.start()
    with pytest.raises(BadRequest):
        decode_request(frame, Encoding.MSGPACK)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**21


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats()
    | st.text(max_size=5)
    | st.binary(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3) | st.binary(max_size=3), inner),
    max_leaves=6,
)
KEYS = st.sampled_from(["n", "move", "game", "options", "deal", "ref", "players", "name", "level", "seat"])


@given(st.sampled_from(["move", "create", "watch", "hello", "add_bot"]), st.dictionaries(KEYS, VALUES))
def test_any_map_is_a_request_or_our_own_error(kind, keys):
    with contextlib.suppress(BadRequest):
        assert decode_request(msgpack.packb({"type": kind, **keys}), Encoding.MSGPACK).__struct_config__.tag == kind
