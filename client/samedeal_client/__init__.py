"""The samedeal client library. Start with `connect`; see docs/bots.md.

The `samedeal` command is built on it, and imports point one way: `cli`, `tui`, `player`, the library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samedeal_client.client import Client, connect
    from samedeal_client.link import Link, Unreachable
    from samedeal_client.state import Board
    from samedeal_protocol.errors import BadInput, Refused, SamedealError

__all__ = ["BadInput", "Board", "Client", "Link", "Refused", "SamedealError", "Unreachable", "connect"]

_HOMES = {
    "BadInput": "samedeal_protocol.errors",
    "Board": "samedeal_client.state",
    "Client": "samedeal_client.client",
    "Link": "samedeal_client.link",
    "Refused": "samedeal_protocol.errors",
    "SamedealError": "samedeal_protocol.errors",
    "Unreachable": "samedeal_client.link",
    "connect": "samedeal_client.client",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `samedeal --help` does not pay for asyncio and websockets.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
