"""On PostgreSQL: Procrastinate's queue, and the triggers that wake the followers of a run."""

from alembic import op

revision = "0006"
down_revision = "0005"

ANNOUNCE = """
CREATE FUNCTION announce_{table}() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('planlearn', {run_id} || '/' || NEW.owner);
    RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION announce_{table}();
"""


def upgrade() -> None:
    db = op.get_bind()
    if db.dialect.name != "postgresql":
        return
    from procrastinate.schema import SchemaManager

    # This is the installed version's, which is why pyproject.toml pins its minor version.
    for script in (
        SchemaManager.get_schema(),
        ANNOUNCE.format(table="events", run_id="NEW.run_id"),
        ANNOUNCE.format(table="insights", run_id="''"),
    ):
        db.exec_driver_sql(script, execution_options={"no_parameters": True})
