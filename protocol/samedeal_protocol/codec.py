"""Messages to frames and back, as msgpack or JSON."""

from enum import StrEnum
from typing import Any, get_args

import msgpack
import msgspec

from samedeal_protocol import limits
from samedeal_protocol.errors import BadInput
from samedeal_protocol.messages import AnyMessage, Message
from samedeal_protocol.requests import AnyRequest, Request
from samedeal_protocol.text import explain, quoted


class Encoding(StrEnum):
    """The value is the websocket subprotocol."""

    MSGPACK = "samedeal.v1.msgpack"
    JSON = "samedeal.v1.json"


class BadRequest(BadInput):
    """Keeps the `ref` of a request that was readable enough to have one."""

    def __init__(self, message: str, ref: object = None) -> None:
        super().__init__(message)
        self.ref = ref if type(ref) is int and 0 < ref <= 2**53 else None


_REQUESTS: dict[str, type[AnyRequest]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyRequest)}
_MESSAGES: dict[str, type[AnyMessage]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyMessage)}
ENCODERS = {Encoding.JSON: msgspec.json.Encoder().encode, Encoding.MSGPACK: msgspec.msgpack.Encoder().encode}
# Typed, they allocate only what a request can hold, and skip the rest.
_READ_REQUEST = {
    Encoding.JSON: msgspec.json.Decoder(AnyRequest).decode,
    Encoding.MSGPACK: msgspec.msgpack.Decoder(AnyRequest).decode,
}
# Deep nesting and odd keys come out of the decoders as these, not as their own errors.
_UNDECODABLE = (ValueError, TypeError, RecursionError, msgspec.MsgspecError, msgpack.UnpackException)


def encode(message: Message | Request, encoding: Encoding) -> bytes:
    return ENCODERS[encoding](message)


def decode_request(frame: bytes, encoding: Encoding) -> AnyRequest:
    try:
        request: AnyRequest = _READ_REQUEST[encoding](frame)
    except _UNDECODABLE:
        return _decode_step_by_step(frame, encoding)
    return request


def _decode_step_by_step(frame: bytes, encoding: Encoding) -> AnyRequest:
    """Slower, but it can say what is wrong, and keep the `ref`."""
    keys = _decode_map(frame, encoding, most_items=limits.REQUEST_ITEMS)
    if (kind := _REQUESTS.get(keys["type"])) is None:
        raise BadRequest(f"there is no request of type {quoted(keys['type'])}", keys.get("ref"))
    try:
        return msgspec.convert(keys, kind)
    except _UNDECODABLE as error:
        raise BadRequest(f"{keys['type']}: {explain(error)}", keys.get("ref")) from None


def decode_message(frame: bytes, encoding: Encoding) -> AnyMessage | None:
    """None for a type that this release does not know."""
    keys = _decode_map(frame, encoding, most_items=len(frame))
    if (kind := _MESSAGES.get(keys["type"])) is None:
        return None
    try:
        return msgspec.convert(keys, kind)
    except _UNDECODABLE as error:
        raise BadInput(f"{keys['type']}: {explain(error)}") from None


def _decode_map(frame: bytes, encoding: Encoding, most_items: int) -> dict[str, Any]:
    try:
        if encoding is Encoding.JSON:
            keys = msgspec.json.decode(frame)
        else:
            # Only this library can bound what a hostile header allocates when there is no type to go by.
            keys = msgpack.unpackb(frame, max_array_len=most_items, max_map_len=most_items)
    except _UNDECODABLE:
        raise BadRequest(f"the frame is not valid {encoding.name.lower()}, or holds too many items") from None
    if not isinstance(keys, dict) or not isinstance(keys.get("type"), str):
        raise BadRequest("a message is a map with a string under 'type'")
    return keys
