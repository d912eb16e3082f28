"""A message as the bytes of a websocket frame. A server's frames are unmasked, so all readers can share them."""

from websockets.frames import Frame, Opcode

from samedeal_protocol.codec import Encoding, encode
from samedeal_server.lobby.session import Parcel


def framed(parcel: Parcel, encoding: Encoding) -> bytes:
    frame = parcel.frames.get(encoding)
    if frame is None:
        opcode = Opcode.TEXT if encoding is Encoding.JSON else Opcode.BINARY
        frame = parcel.frames[encoding] = Frame(opcode, encode(parcel.message, encoding)).serialize(mask=False)
    return frame
