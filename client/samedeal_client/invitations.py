"""The lines that a player passes on to friends."""

import ipaddress

from samedeal_client.address import Address
from samedeal_client.connection import Connection
from samedeal_client.network import lan_address
from samedeal_client.own_server import LOOPBACK
from samedeal_protocol.text import printable


def command_line(command: str, address: Address, race: str, *flags: str) -> str:
    invitation = address.invitation(printable(race))
    # A shell would read the brackets of an IPv6 address as a pattern.
    return " ".join(["samedeal", command, f"'{invitation}'" if "[" in invitation else invitation, *flags])


def join_line(connection: Connection, code: str) -> str:
    return command_line("join", connection.address_for_friends, code)


def reach_advice(connection: Connection) -> str:
    """Who can use the line, and what to do for those who cannot."""
    address = connection.address_for_friends
    if _is_loopback(address):
        return "That works on this machine only. In a second window here, add --guest to be a second player."
    if connection.remote:
        return "That works for anyone who can reach this server."
    return (
        f"That works on your network, while this window is open. From further away: share a VPN, or forward "
        f"TCP port {address.port} on your router, and put that address in the line."
    )


def ghost_challenge(connection: Connection, race: str, seat: int) -> tuple[str, str]:
    """The line that races a run, and when it works."""
    private = connection.is_private
    address = Address(lan_address() or LOOPBACK) if private else connection.address_for_friends
    when = "whenever they like" if connection.remote else "while you have `samedeal host` running"
    return command_line("ghost", address, race, "--seat", str(seat)), when


def _is_loopback(address: Address) -> bool:
    try:
        return ipaddress.ip_address(address.host).is_loopback
    except ValueError:
        return address.host == "localhost"
