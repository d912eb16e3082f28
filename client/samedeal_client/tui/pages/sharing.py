"""Dialogs that show something to pass on."""

from collections.abc import Sequence

from samedeal_client.player import invitations, racing
from samedeal_client.player.invitations import Invitation
from samedeal_client.tui.draw import inks
from samedeal_client.tui.page import Action
from samedeal_client.tui.pages.dialogs import Dialog
from samedeal_client.tui.shell import Shell


def show_invitation(shell: Shell, heading: str, invitation: Invitation, choices: Sequence[Action] = ()) -> None:
    text = [
        (invitation.advice, inks.TEXT),
        ("", inks.TEXT),
        ("In a terminal:", inks.QUIET),
        (invitation.line, inks.ACCENT),
        ("In a browser:", inks.QUIET),
        (invitation.link, inks.ACCENT),
    ]
    shell.open(
        Dialog(shell, heading, text, [Action("y", "copy", lambda: shell.copy(heading, str(invitation))), *choices])
    )


def show_challenge(shell: Shell, race: str, seat: int) -> None:
    """Beat my run."""
    heading, invitation = "Beat this run", invitations.to_ghost(shell.connection, race, seat)
    shell.parting_words[heading] = f"{invitation.advice}\n{invitation}"
    trying = Action("enter", "race it yourself", lambda: racing.race_ghost(shell.connection.client, race, seat))
    show_invitation(shell, heading, invitation, [trying])
