"""On PostgreSQL: news goes out on a channel whose name other roles cannot read."""

import secrets

from alembic import op

revision = "0014"
down_revision = "0013"

ANNOUNCE = """
CREATE OR REPLACE FUNCTION announce_{table}() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('planlearn_' || last_value, {run_id} || '/' || NEW.owner) FROM news_channel;
    RETURN NULL;
END $$;
"""


def upgrade() -> None:
    db = op.get_bind()
    if db.dialect.name != "postgresql":
        return
    for script in (
        # Any role can read where a sequence starts, but not where it stands.
        "CREATE SEQUENCE news_channel",
        f"SELECT setval('news_channel', {2**62 + secrets.randbits(62)})",
        ANNOUNCE.format(table="events", run_id="NEW.run_id"),
        ANNOUNCE.format(table="insights", run_id="''"),
    ):
        db.exec_driver_sql(script, execution_options={"no_parameters": True})
