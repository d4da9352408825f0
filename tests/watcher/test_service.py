import plistlib
from pathlib import Path

from mailsort.watcher.service import service_unit
from tests.mail import make_maildir, run

ODD = Path('/mail/100% "ö" $HOME\nExecStop=x')


def test_a_path_stays_one_word_for_systemd():
    (line,) = (
        line for line in service_unit(ODD, dry_run=False, platform="linux").splitlines() if "mail/" in line
    )
    assert line.endswith(r'"watch" "--maildir" "/mail/100%% \x22\xc3\xb6\x22 $$HOME\x0aExecStop=x"')


def test_launchd_gets_the_same_command_and_environment(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", "/state")
    job = plistlib.loads(service_unit(ODD, dry_run=True, platform="darwin").encode())
    assert job["ProgramArguments"][-4:] == ["watch", "--maildir", str(ODD), "--dry-run"]
    assert job["EnvironmentVariables"]["XDG_STATE_HOME"] == "/state"


def test_the_unit_goes_to_stdout(tmp_path):
    root = make_maildir(tmp_path / "Mail")
    assert str(root) in run("watch", "--print-service", maildir=root).stdout
