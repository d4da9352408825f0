"""A Maildir with a home of its own, for the benchmarks of filing."""

import itertools
import os
import subprocess
import sys
import time
from pathlib import Path


class Scratch:
    def __init__(self, home: str) -> None:
        self.home, self.root = Path(home), Path(home, "Mail")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self.environment |= {"HOME": home, "MAILDIR": str(self.root)}
        self._numbers = itertools.count()
        self.folder("INBOX")

    def folder(self, name: str) -> Path:
        if not (self.root / name).exists():
            for side in ("tmp", "new", "cur"):
                (self.root / name / side).mkdir(parents=True)
        return self.root / name

    def store(self, folder: str, raw: bytes) -> None:
        (self.folder(folder) / f"cur/1700000000.M{next(self._numbers)}.host:2,S").write_bytes(raw)

    def deliver(self, raw: bytes) -> Path:
        name = f"1700000000.M{next(self._numbers)}.host"
        (draft := self.root / "INBOX/tmp" / name).write_bytes(raw)
        return draft.rename(self.root / "INBOX/new" / name)

    def command(self, *arguments: str) -> list[str]:
        return [sys.executable, "-m", "mailsort", *arguments]

    def run(self, *arguments: str) -> float:
        """Returns the seconds that the command took."""
        started = time.perf_counter()
        subprocess.run(self.command(*arguments), env=self.environment, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started
