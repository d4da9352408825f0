"""The text of a unit that keeps the watcher running."""

import os
import plistlib
import sys
from pathlib import Path

# The watcher must find the same configuration and state as the user's shell, and the hook's program.
_INHERITED = ("PATH", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME")
_SYSTEMD = """\
# Save as ~/.config/systemd/user/mailsort.service, then run: systemctl --user enable --now mailsort
[Unit]
Description=File new mail with mailsort

[Service]
ExecStart={command}
Environment={environment}
Restart=on-failure
RestartSec=30
KillMode=mixed
UMask=0077

[Install]
WantedBy=default.target
"""


def service_unit(root: Path, *, dry_run: bool, platform: str = sys.platform) -> str:
    """For launchd on macOS, and else for systemd."""
    command = [sys.executable, "-P", "-m", "mailsort", "watch", "--maildir", str(root)]
    if dry_run:
        command.append("--dry-run")
    environment = {name: os.environ[name] for name in _INHERITED if os.environ.get(name)}
    if platform != "darwin":
        return _SYSTEMD.format(
            command=" ".join(_quoted(word).replace("$", "$$") for word in command),
            environment=" ".join(_quoted(f"{name}={value}") for name, value in environment.items()),
        )
    job = {
        "Label": "mailsort",
        "ProgramArguments": command,
        "EnvironmentVariables": environment,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "StandardErrorPath": str(Path.home() / "Library/Logs/mailsort.log"),
        "Umask": 0o077,
    }
    return plistlib.dumps(job).decode()


def _quoted(word: str) -> str:
    """As systemd.syntax(7) has it. A percent sign would start a specifier."""
    characters = (
        chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\x{byte:02x}"
        for byte in os.fsencode(word)
    )
    return f'"{"".join(characters).replace("%", "%%")}"'
