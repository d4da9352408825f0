"""Mail that the user may be waiting for stays in the inbox, and is filed when its time has come."""

import sqlite3
import time
from contextlib import closing
from email.utils import formatdate

import pytest

from mailsort.features.threads import find_threads
from mailsort.filing.destinations import learn
from mailsort.filing.holds import DAY, must_stay, recent_and_unread
from mailsort.filing.sorting import Sorter
from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.files import list_mail
from mailsort.reading.parse import read_message
from mailsort.store.holds import Cause
from tests.filing.topics import about, address, arrive, configure, folder_of, move, path_of, sort
from tests.mail import compose, deliver, make_folder, make_maildir


def ago(days=0):
    return formatdate(time.time() - days * DAY)


@pytest.fixture
def later(monkeypatch):
    """Sets the clock forward."""
    now = time.time
    return lambda days: monkeypatch.setattr(time, "time", lambda: now() + days * DAY)


def code(root, days=0, **headers):
    return arrive(root, "Bank", subject="Your verification code", date=ago(days), **headers)


def write_to(root, topic, **headers):
    deliver(
        make_folder(root / "Gesendet"), compose(sender="me@example.org", to=address(topic).upper(), **headers)
    )


def test_a_code_stays_until_it_is_read_and_is_reported_once(root):
    content = code(root)
    (held,) = sort(root).messages
    assert (
        "stays in INBOX. It looks like an unread one-time code. It goes to Bank once it is read" in held.line
    )
    move(root, content, "INBOX", "")
    assert not sort(root).messages
    move(root, content, "INBOX", "S")
    sort(root)
    assert folder_of(root, content) == "Bank"


def test_the_watcher_files_a_code_once_it_is_stale(root, later):
    content, sorter = code(root), Sorter(resident=True)
    for days, folder in ((0, "INBOX"), (0.9, "INBOX"), (1.1, "Bank")):
        later(days)
        sorter.sort(open_mailbox(root), retry=False)
        assert folder_of(root, content) == folder


def test_age_goes_by_the_date_when_the_file_is_newer(root):
    old, undated = code(root, days=2), arrive(root, "Bank", subject="Your verification code", date=None)
    sort(root)
    assert (folder_of(root, old), folder_of(root, undated)) == ("Bank", "INBOX")


@pytest.mark.parametrize("ending", ["read", "deleted"])
def test_a_thread_stays_and_leaves_together(root, ending):
    anchor = code(root, message_id="<code@bank.example>")
    sort(root)
    reply = arrive(root, "Bank", subject="Re: loan", in_reply_to="<code@bank.example>")
    assert "A message in its thread looks like" in sort(root).messages[0].reason
    move(root, anchor, "INBOX") if ending == "read" else path_of(root, anchor).unlink()
    sort(root)
    assert folder_of(root, reply) == "Bank"


def test_a_thread_stays_for_mail_from_before_filing_began(unlearned):
    deliver(unlearned / "INBOX", about("Bank", message_id="<old@bank.example>"), flags="FS")
    learn(open_mailbox(unlearned), ["Bank"])
    arrive(unlearned, "Bank", in_reply_to="<old@bank.example>")
    assert "A message in its thread is flagged" in sort(unlearned).messages[0].reason


@pytest.mark.parametrize("sign", ["sent", "replied"])
def test_a_letter_stays_until_it_has_been_read_for_some_days(root, later, sign):
    write_to(root, "Choir") if sign == "sent" else deliver(root / "Choir", about("Choir"), flags="RS")
    letter, circular = arrive(root, "Choir"), arrive(root, "Choir", precedence="bulk")
    sort(root)
    assert (folder_of(root, letter), folder_of(root, circular)) == ("INBOX", "Choir")
    move(root, letter, "INBOX", "S")
    for days, folder in ((0, "INBOX"), (2.9, "INBOX"), (3.1, "Choir")):
        later(days)
        sort(root)
        assert folder_of(root, letter) == folder


def test_a_letter_that_arrives_read_goes_by_its_age(root):
    write_to(root, "Choir")
    old, new = about("Choir", date=ago(4)), about("Choir", date=ago(1))
    for content in (old, new):
        deliver(root / "INBOX", content, mtime=time.time())
    sort(root)
    assert (folder_of(root, old), folder_of(root, new)) == ("Choir", "INBOX")


@pytest.mark.parametrize("sign", ["flag", "sent"])
def test_an_answer_frees_a_letter(root, sign):
    write_to(root, "Choir")
    letter = arrive(root, "Choir", date=ago(), message_id="<letter@choir.example>")
    sort(root)
    write_to(root, "Choir", date=ago())
    sort(root)
    assert folder_of(root, letter) == "INBOX"
    if sign == "flag":
        move(root, letter, "INBOX", "RS")
    else:
        write_to(root, "Choir", date=ago(), in_reply_to="<letter@choir.example>")
    sort(root)
    assert folder_of(root, letter) == "Choir"


def test_mail_unlike_its_senders_usual_mail_stays_in_any_language(root):
    def notice(subject, body, **headers):
        return compose(subject, body, "benki@mfano.example", **headers)

    for month in range(12):
        usual = f"Taarifa yako ya mwezi {month} iko tayari. Ingia uone salio na miamala yako yote."
        deliver(root / "Bank", notice("Taarifa ya mwezi", usual, date=ago(400 - 30 * month)))
    configure("precision = 0.5")
    learn(open_mailbox(root), ["Bank"])
    statement = notice("Taarifa ya mwezi", usual, date=ago())
    alert = notice(
        "Kadi imefungwa", "Tumefunga kadi kwa sababu za usalama. Tupigie simu sasa. Salio", date=ago()
    )
    for content in (statement, alert):
        deliver(root / "INBOX", content, new=True)
    (held,) = (each for each in sort(root).messages if not each.folder)
    assert "unlike the usual mail from benki@mfano.example" in held.reason
    assert (folder_of(root, statement), folder_of(root, alert)) == ("Bank", "INBOX")


def test_a_folder_can_wait_for_reading_or_for_some_days(root, later):
    configure("[folders]\nbank = { once_read = true }\nChoir = { after-days = 5 }")
    bank, choir = arrive(root, "Bank"), arrive(root, "Choir", date=ago(1))
    assert all("as you have set" in each.reason for each in sort(root).messages)
    later(4.1)
    sort(root)
    assert (folder_of(root, bank), folder_of(root, choir)) == ("INBOX", "Choir")
    move(root, bank, "INBOX", "S")
    sort(root)
    assert folder_of(root, bank) == "Bank"


def test_a_parents_setting_holds_for_a_rule_until_it_is_taken_out(root):
    make_folder(root / "Lists/crew")
    rule = 'rules = [{domain = "sailing.example", folder = "crew"}]\n'
    configure(rule + "folders.Lists.once_read = true")
    content = arrive(root, "Sailing")
    sort(root)
    assert folder_of(root, content) == "INBOX"
    configure(rule)
    Sorter(resident=True).sort(open_mailbox(root), retry=False)
    assert folder_of(root, content) == "Lists/crew"


@pytest.mark.parametrize(
    ("settings", "code_goes_to", "letter_goes_to"),
    [
        ("hold = false", "Bank", "Choir"),
        ("folders.Bank.hold = false", "Bank", "INBOX"),
        ("hold = false\nfolders.Bank.hold = true", "INBOX", "Choir"),
        ('rules = [{domain = "example", folder = "Garden"}]', "INBOX", "Garden"),
        ('rules = [{subject = "verification", folder = "Garden"}]', "Garden", "INBOX"),
    ],
)
def test_what_overrules_a_hold(root, settings, code_goes_to, letter_goes_to):
    configure(settings)
    write_to(root, "Choir")
    urgent, letter = code(root), arrive(root, "Choir")
    deliver(root / "INBOX", flagged := about("Bank"), flags="F")
    sort(root)
    assert [folder_of(root, each) for each in (urgent, letter, flagged)] == [
        code_goes_to,
        letter_goes_to,
        "INBOX",
    ]


def test_the_state_forgets_deleted_correspondence(root):
    write_to(root, "Choir", date=ago(), in_reply_to="<x@y>")
    letter = arrive(root, "Choir")
    sort(root)

    def rows():
        with open_mailbox(root).state() as state:
            tables = ("holds", "correspondents", "answered")
            return [state.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]

    assert rows() == [1, 1, 1]
    for path in (path_of(root, letter), *(root / "Gesendet/cur").iterdir()):
        path.unlink()
    arrive(root, "Bank")
    sort(root)
    assert rows() == [0, 0, 0]


def test_the_state_and_the_cache_stop_growing_with_deleted_mail(unlearned):
    configure('rules = [{subject = "news", folder = "Bank"}]')
    mailbox, sizes = open_mailbox(unlearned), []
    sort(unlearned)
    for turn in range(8):
        for number in range(200):
            deliver(unlearned / "INBOX", b"Subject: news %d %d\n\n" % (turn, number), new=True)
        sort(unlearned)
        for path in (unlearned / "Bank/new").iterdir():
            path.unlink()
        with mailbox.state() as state, closing(sqlite3.connect(mailbox.cache_path)) as cache:
            tables = ((state, "decisions"), (cache, "messages"))
            sizes.append([db.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for db, name in tables])
    assert all(last <= earlier for last, earlier in zip(sizes[-1], map(max, *sizes[:5]), strict=True)), sizes


def causes(root, folder="INBOX", **options):
    files = sorted(list_mail(root / folder), key=lambda file: read_message(file.path).subject)
    messages = [read_message(file.path) for file in files]
    holds = must_stay(open_mailbox(root), files, messages, find_threads(messages).tolist(), **options)
    recent = [
        m.subject for m, fresh in zip(messages, recent_and_unread(files, messages), strict=True) if fresh
    ]
    return {messages[row].subject: hold.cause for row, hold in holds.items()}, recent


@pytest.mark.parametrize("folder", ["INBOX", "Old"])
def test_a_first_proposal_holds_the_same_mail_but_only_in_the_inbox(tmp_path, folder):
    root = make_maildir(tmp_path / "Mail", "Old")
    write_to(root, "Choir")
    for subject, flags, headers in [
        ("Security alert", "", {"date": ago(2), "message_id": "<alert@x>"}),
        ("Re: Sequel", "S", {"in_reply_to": "<alert@x>"}),
        ("Security alert of old", "", {"date": ago(20)}),
        ("Security alert, read", "S", {"date": ago(2)}),
        ("Letter", "S", {"date": ago(1), "sender": address("Choir")}),
        ("Old letter", "S", {"date": ago(9), "sender": address("Choir")}),
        ("Starred", "FS", {}),
    ]:
        deliver(root / folder, compose(subject, **headers), flags=flags, mtime=time.time())
    waiting = {"Security alert": Cause.URGENT, "Re: Sequel": Cause.URGENT, "Letter": Cause.CORRESPONDENT}
    expected = {"Starred": Cause.FLAGGED} | (waiting if folder == "INBOX" else {})
    assert causes(root, folder) == (expected, ["Security alert"])


def test_a_proposal_heeds_the_settings_of_an_existing_folder(tmp_path):
    root = make_maildir(tmp_path / "Mail", "News")
    configure("folders.News.once_read = true")
    for subject, flags in (("Read", "S"), ("Unread", "")):
        deliver(root / "INBOX", compose(subject), flags=flags)
    assert causes(root, folder_of=lambda row: "News")[0] == {"Unread": Cause.FOLDER}
