import pytest


@pytest.fixture
def load(user, folder):
    """Adds one file, and gives its first table and that table's rows."""

    async def load_(content, name="t.csv"):
        added = await user.add([folder({name: content}) / name])
        assert not added.skipped
        table = next(table for table in await user.tables.listing() if table.source == name)
        result = (await user.tables.query(f"FROM {table.name}")).result
        return table, [list(row) for row in result.rows]

    return load_
