import pytest

from planlearn import Run
from planlearn.toolbox.own import DeniedError, ToolError


async def write(user, name, approved=True):
    run = Run(task="Write", options={"attended": True})
    toolbox = user.app.toolbox.for_run(user.owner, run)
    await toolbox.call("write_file", {"name": name, "content": user.owner}, approved=approved)


async def test_it_writes_only_in_the_users_own_folder(user, home, tmp_path):
    outside = tmp_path / "outside.md"
    names = ["../a.md", str(outside), "a/b.md", "..\\a.md", ".a.md", "a.py", "nul.md", "a\0.md"]
    for name in [*names, "c:a.md", "a.md\n", "é" * 200 + ".md", ""]:
        with pytest.raises(ToolError, match="the name"):
            await write(user, name)
    with pytest.raises(DeniedError):
        await write(user, "a.md", approved=False)
    assert not (home / "output").exists()

    outside.write_text("kept")
    (home / "output").mkdir()
    (home / "output/a.md").symlink_to(outside)
    owners = ["default", "../..", "alice", "Alice"]
    for owner in owners:
        await write(user.app.user(owner), "a.md")
    files = [path for path in (home / "output").rglob("*") if path.is_file()]
    assert sorted(path.read_text() for path in files) == sorted(owners)
    assert outside.read_text() == "kept"
