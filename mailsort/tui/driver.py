"""Textual's terminal driver, with a prompt Escape key and an end when the terminal closes."""

import io
import os
import re
import select
import signal
import sys
from codecs import getincrementaldecoder
from contextlib import suppress
from typing import Any

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_IDLE_SECONDS = 0.1
_SEQUENCE_SECONDS = 0.02
"""An Escape that nothing follows for this long is the key. Textual would wait for up to 0.2 s."""
_LONE_ESCAPE = re.compile("\x1b(?![\\[Obf\x7f])")
"""It begins neither a sequence nor an Alt key that a field uses. Textual would lose it in quick typing."""
_ESCAPE_KEY = "\x1b[27u"


class _Output(io.FileIO):
    def write(self, data: Any) -> int:
        # Textual writes from a thread. If an error ended that, its queue would fill and block the app.
        try:
            return super().write(data)
        except OSError:
            return len(data)


class TerminalDriver(LinuxDriver):
    def start_application_mode(self) -> None:
        raw = _Output(2, "w", closefd=False)
        self._file = io.TextIOWrapper(io.BufferedWriter(raw), sys.getfilesystemencoding(), "replace")
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        parser, decode = XTermParser(), getincrementaldecoder("utf-8")("replace").decode
        while not self.exit_event.is_set():
            typed = ""
            if self._has_input(_IDLE_SECONDS):
                if not (data := self._read()):
                    # Under nohup or setsid, a terminal closes without this signal.
                    os.kill(os.getpid(), signal.SIGHUP)
                    return
                typed = decode(data)
                while data and typed.endswith("\x1b") and self._has_input(_SEQUENCE_SECONDS):
                    typed += decode(data := self._read())
                typed = _LONE_ESCAPE.sub(_ESCAPE_KEY, typed)
            for event in parser.feed(typed) if typed else parser.tick():
                self.process_message(event)

    def _has_input(self, seconds: float) -> bool:
        return bool(select.select([self.fileno], [], [], seconds)[0])

    def _read(self) -> bytes:
        with suppress(OSError):
            return os.read(self.fileno, 4096)
        return b""
