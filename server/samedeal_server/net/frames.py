"""A message as the bytes of a websocket frame. A server's frames are unmasked, so all readers can share them."""

import struct

from samedeal_protocol.codec import Encoding, encode
from samedeal_server.lobby.base.session import Parcel

_FINAL_FRAME_OF = {Encoding.JSON: 0x81, Encoding.MSGPACK: 0x82}  # Text and binary, in RFC 6455's first byte.
_SHORT, _MEDIUM, _LONG = (struct.Struct(layout).pack for layout in ("!BB", "!BBH", "!BBQ"))


def framed(parcel: Parcel, encoding: Encoding) -> bytes:
    frame = parcel.frames.get(encoding)
    if frame is None:
        payload, first = encode(parcel.message, encoding), _FINAL_FRAME_OF[encoding]
        size = len(payload)
        header = (
            _SHORT(first, size)
            if size < 126
            else _MEDIUM(first, 126, size)
            if size < 65536
            else _LONG(first, 127, size)
        )
        frame = parcel.frames[encoding] = header + payload
    return frame
