"""Sending messages. Each leaves only when all that came before it, on the node that made it, has been committed."""

from collections.abc import Iterable

from samedeal_protocol import limits
from samedeal_protocol.messages import Message
from samedeal_server.runtime.group_commit import GroupCommit
from samedeal_server.runtime.sessions import OutgoingMessage, Session


class Outbox:
    """Queues messages until the next commit. A reader whose queue overflows is made to reconnect and catch up."""

    def __init__(self, commits: GroupCommit) -> None:
        self._open_group, self._has_messages_for = commits.open_group, commits.has_messages_for

    def send(self, session: Session, message: Message) -> None:
        queue = self._open_group().messages[session.peer]
        if len(queue) <= limits.QUEUED_MESSAGES:
            queue.append(OutgoingMessage(message))

    def broadcast(self, sessions: Iterable[Session], message: Message, *, can_wait: bool = False) -> None:
        queues, shared, most = self._open_group().messages, OutgoingMessage(message, can_wait), limits.QUEUED_MESSAGES
        for session in sessions:
            if len(queue := queues[session.peer]) <= most:
                queue.append(shared)

    def forward(self, session: Session, messages: list[OutgoingMessage]) -> None:
        queue = self._open_group().messages[session.peer]
        queue += messages[: limits.QUEUED_MESSAGES + 1 - len(queue)]

    def forward_committed(self, session: Session, messages: list[OutgoingMessage]) -> None:
        """These have waited for another node's commit, so here they wait only for the reader's earlier messages."""
        if self._has_messages_for(session.peer):
            self.forward(session, messages)
        else:
            session.peer.deliver(messages)

    def count_relayed_move(self) -> None:
        self._open_group().relayed += 1
