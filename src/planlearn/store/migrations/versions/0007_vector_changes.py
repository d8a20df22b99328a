"""On SQLite: a count of the changes to passages' vectors, which saves a search looking for any."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    if op.get_bind().dialect.name != "sqlite":
        return
    op.execute("CREATE TABLE vector_changes (count INTEGER NOT NULL)")
    op.execute("INSERT INTO vector_changes VALUES (0)")
    for change in ("insert", "update", "delete"):
        op.execute(
            f"""CREATE TRIGGER count_vector_{change} AFTER {change} ON vectors BEGIN
                UPDATE vector_changes SET count = count + 1;
            END"""
        )
