"""Beat my run: the line that lets a friend race a finished run."""

from samedeal_client import invitations, racing
from samedeal_client.tui.draw import inks
from samedeal_client.tui.page import Action
from samedeal_client.tui.pages.dialogs import Dialog
from samedeal_client.tui.shell import Shell


def challenge_dialog(shell: Shell, race: str, seat: int) -> Dialog:
    line, when = invitations.ghost_challenge(shell.connection, race, seat)
    shell.parting_words["challenge"] = line
    text = [
        (f"A friend can race this run's ghost on the same deal, {when}:", inks.TEXT),
        ("", inks.TEXT),
        (line, inks.ACCENT),
    ]
    choices = [
        Action("y", "copy", lambda: shell.copy("challenge", line)),
        Action("enter", "race it yourself", lambda: racing.race_ghost(shell.connection.client, race, seat)),
    ]
    return Dialog(shell, "Beat this run", text, choices)
