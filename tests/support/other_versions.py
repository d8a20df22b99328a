"""What differs before or after an upgrade of planlearn, which no setting can bring about."""

from planlearn import formats, own_files
from planlearn.library import intake
from planlearn.steps import TOOL_VERSIONS
from planlearn.store import exports


def upgrade_readers(monkeypatch, rewrite=lambda name, content: content):
    """The new ones read what `rewrite` makes of a file."""
    read = formats.read
    monkeypatch.setattr(
        formats, "read", lambda name, content, *more: read(name, rewrite(name, content), *more)
    )
    monkeypatch.setattr(formats, "VERSION", formats.VERSION + 1)


def upgrade_step(monkeypatch, tool):
    monkeypatch.setitem(TOOL_VERSIONS, tool, TOOL_VERSIONS[tool] + 1)


def screen_no_secrets(monkeypatch):
    monkeypatch.setattr(intake, "is_secret", lambda *_: False)


async def note_export_by_its_headings_alone(user, content):
    marks = exports.Marks(None, own_files.digest_of_headings(content), None)
    await user.app.store.write(exports.add, user.owner, marks)
