import itertools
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


@pytest.fixture(autouse=True)
def same_mail(monkeypatch):
    """A test's mail, and so what is learned from it, must not depend on the tests that ran before."""
    monkeypatch.setattr("tests.mail.message_numbers", itertools.count(1_000_000))
    monkeypatch.setattr("tests.filing.topics._numbers", itertools.count(1))
