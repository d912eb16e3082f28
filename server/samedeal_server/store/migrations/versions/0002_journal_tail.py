"""The journal's tail."""

import sqlalchemy as sa
from alembic import op

from samedeal_protocol.errors import BadInput

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # A node from before this would take over another's races without its tail, and so lose moves.
    if op.get_bind().scalar(sa.text("SELECT count(*) FROM nodes WHERE expires > CURRENT_TIMESTAMP")):
        raise BadInput("this upgrade cannot be a rolling one; stop every node, then start the new ones")
    op.create_table(
        "journal_tail",
        sa.Column("node", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("events", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("node", "number"),
    )
