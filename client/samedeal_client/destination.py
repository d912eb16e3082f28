"""Which server a command talks to."""

import os
from typing import NamedTuple

from samedeal_client.address import Address, parse_invitation
from samedeal_client.own_server import LOOPBACK
from samedeal_client.plan import Plan
from samedeal_client.profile import LOCAL, Profile, parse_server


class Destination(NamedTuple):
    remote: Address | None  # None for the player's own server.
    race: str | None  # The code or id, without its server.
    chosen: bool  # Named just now, and so worth remembering.


def destination(plan: Plan, profile: Profile) -> Destination:
    invited, race = parse_invitation(plan.race) if plan.race is not None else (None, None)
    if invited:
        return Destination(None if invited == Address(LOCAL) else invited, race, chosen=True)
    if plan.server is not None:
        return Destination(parse_server(plan.server), race, chosen=True)
    if from_environment := os.environ.get("SAMEDEAL_SERVER"):
        return Destination(parse_server(from_environment), race, chosen=False)
    if plan.command in ("play", "host"):
        return Destination(None, race, chosen=False)
    remembered = parse_server(profile.server)
    if remembered is None and race and plan.command in ("join", "watch"):
        # A server started now could hold no such race, but one in another window may.
        return Destination(Address(LOOPBACK), race, chosen=False)
    return Destination(remembered, race, chosen=False)
