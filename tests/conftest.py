import os

import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home of the test's own, so that no test sees the user's mail, settings or state."""
    path = tmp_path / "home"
    path.mkdir()
    for name in [name for name in os.environ if name.startswith("XDG_") or name in ("MAILDIR", "NO_COLOR")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(path))
    return path
