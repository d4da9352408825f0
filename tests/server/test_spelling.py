import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.server.spelling import ServerName, server_names
from tests.mail import make_folder, make_maildir
from tests.sync.programs import Mbsync, OfflineImap, connected


@pytest.mark.parametrize("program", [Mbsync, OfflineImap])
def test_the_delimiter_is_a_guess_until_mailsort_has_connected(server, root, program):
    for folder in ("B&APw-ro", "B&APw-ro.Bills"):
        server.imap.create(folder)
    syncer = program(server, root)
    syncer.sync()
    assert server_names(open_mailbox(root), ["Büro/Bills"]) == {"Büro/Bills": ServerName("Büro/Bills", False)}
    assert server_names(connected(syncer), ["Büro/Bills"]) == {"Büro/Bills": ServerName("Büro.Bills", True)}


def test_a_channels_boxes_and_a_stores_path_are_followed(server, root):
    syncer = Mbsync(server, make_maildir(root, "Work/Bills"), account="Path Mail.\nPathDelimiter .")
    syncer.config.write_text(
        syncer.config.read_text().replace(":far:\nNear :near:", ":far:Job/\nNear :near:Work/")
    )
    assert server_names(open_mailbox(root), ["Work/Bills"])["Work/Bills"].name == "Mail.Job.Bills"


def test_in_dovecots_own_maildir_the_layout_tells(root):
    make_folder(make_folder(root) / ".Lists.python")
    (root / "dovecot-uidlist").touch()
    assert server_names(open_mailbox(root), ["Lists/python"])["Lists/python"] == ServerName(
        "Lists.python", True
    )
