"""The user's own moves win, and teach."""

import random
import shutil

import pytest

from mailsort.filing.destinations import destinations, learn
from mailsort.filing.sorting import Sorter
from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.undo import undo
from mailsort.reading.parse import read_message
from mailsort.store.answers import Answer, revise
from mailsort.store.outcomes import Achieved, achieved_precision, latest_predictions
from tests.filing.topics import FOLDERS, about, address, arrive, folder_of, move, path_of, sort
from tests.mail import counts, deliver, make_folder, snapshot


@pytest.fixture
def filed(root):
    content = arrive(root, "Bank")
    sort(root)
    assert folder_of(root, content) == "Bank"
    return content


@pytest.mark.parametrize("way", ["client", "undo", "copy, then delete", "delete, then copy", "by the trash"])
def test_mail_that_is_put_back_is_never_moved_again(root, filed, way):
    path = path_of(root, filed)
    if way == "undo":
        undo(open_mailbox(root))
    elif way == "copy, then delete":
        deliver(root / "INBOX", filed.replace(b"\n", b"\r\n"), new=True)
        sort(root)
        path.unlink()
    elif way == "delete, then copy":
        path.unlink()
        sort(root)
        deliver(root / "INBOX", b"X-TUID: abc\n" + filed, new=True)
    else:
        if way == "by the trash":
            make_folder(root / "Trash")
            move(root, filed, "Trash")
            sort(root)
        move(root, filed, "INBOX")
    assert not sort(root).messages
    assert counts(root)["INBOX"] == 1


@pytest.mark.parametrize("folder", ["Junk", "Archive", "Choir"])
def test_mail_that_is_fetched_into_the_inbox_is_not_new(root, folder):
    deliver(make_folder(root / folder), content := about("Bank"))
    sort(root)
    move(root, content, "INBOX")
    sort(root)
    assert folder_of(root, content) == "INBOX"


def test_a_copy_in_all_mail_does_not_make_mail_old(root):
    deliver(make_folder(root / "[Gmail]/All Mail"), content := about("Bank"))
    sort(root)
    deliver(root / "INBOX", content, new=True)
    assert [each.folder for each in sort(root).messages] == ["Bank"]


@pytest.mark.parametrize("folder", ["Garden", "INBOX"])
@pytest.mark.parametrize("retrained", [False, True])
def test_a_correction_turns_the_next_decision_but_not_the_domain(root, filed, folder, retrained):
    move(root, filed, folder)
    if retrained:
        shutil.rmtree(open_mailbox(root).cache_path.parent)
    again = filed.replace(b"Message-Id: <", b"Message-Id: <again.")
    deliver(root / "INBOX", again, new=True)
    colleague = arrive(root, "Bank", sender="clerk@bank.example")
    report = sort(root)
    assert folder_of(root, again) == folder
    assert report.messages[0].reason.startswith("You ")
    assert folder_of(root, colleague) != "Garden"


def test_correcting_old_mail_counts_until_later_mail_outvotes_it(root):
    oldest = min((root / "Bank/cur").iterdir(), key=lambda path: read_message(str(path)).date).read_bytes()
    move(root, oldest, "Garden")
    reached = []
    for number in range(2):
        again = oldest.replace(b"Id: <", b"Id: <%d." % number)
        deliver(root / "INBOX", again, new=True)
        sort(root)
        reached.append(folder_of(root, again))
        path_of(root, again).unlink()
        for _ in range(3):
            deliver(root / "Bank", about("Bank"))
    assert reached[0] == "Garden" != reached[1]


def test_a_filing_teaches_only_once_the_user_may_have_checked_it(root):
    reasons = []
    for _ in range(2):
        content = arrive(root, "Bank")
        reasons.append(sort(root).messages[0].reason)
    move(root, content, "Bank", "S")
    learn(open_mailbox(root), FOLDERS)
    arrive(root, "Bank")
    reasons.append(sort(root).messages[0].reason)
    assert [reason.partition(" messages")[0] for reason in reasons] == [f"The last {n}" for n in (12, 12, 13)]


def test_a_correction_leaves_the_senders_other_mail_alone(root):
    offer = arrive(root, "Offers", sender=address("Bank"))
    sort(root)
    move(root, offer, "Garden")
    statement = arrive(root, "Bank")
    sort(root)
    assert folder_of(root, statement) == "Bank"


def test_a_reply_follows_a_thread_that_the_user_moved(root):
    first = arrive(root, "Bank", subject="Plans", message_id="<plans@x>")
    sort(root)
    move(root, first, "Garden")
    reply = arrive(root, "Bank", subject="Re: Plans", sender="other@bank.example", references="<plans@x>")
    sort(root)
    assert folder_of(root, reply) == "Garden"


def test_filing_a_new_senders_mail_by_hand_teaches_at_once(root):
    first = arrive(root, "Sailing")
    sort(root)
    move(root, first, "Garden")
    second = arrive(root, "Sailing")
    sort(root)
    assert folder_of(root, second) == "Garden"


def test_the_precision_achieved_counts_only_corrections_and_follows_a_rename(root):
    mail = [arrive(root, topic) for topic in ("Bank", "Bank", "Bank", "Bank", "Choir", "Sailing")]
    sort(root)
    make_folder(root / "Trash")
    for content, folder in zip(mail, ("Garden", "INBOX", "Trash"), strict=False):
        move(root, content, folder)
    sort(root)
    (root / "Bank").rename(root / "Money")
    sort(root)
    with open_mailbox(root).state() as state:
        assert achieved_precision(state, "INBOX") == {"Choir": Achieved(1, 0), "Money": Achieved(4, 2)}
        filed = [(each.folder, each.corrected) for each in latest_predictions(state, "INBOX") if each.filed]
    assert filed == [("Money", True), ("Money", True), ("Money", False), ("Money", False), ("Choir", False)]


@pytest.mark.parametrize("retrained", [False, True])
def test_an_answer_about_mail_that_is_still_in_the_inbox_teaches(root, retrained):
    first = arrive(root, "Sailing")
    sort(root)
    with open_mailbox(root).state() as state, state:
        revise(state, "INBOX", [], [Answer(read_message(str(path_of(root, first))).key, None, "Garden")])
    if retrained:
        shutil.rmtree(open_mailbox(root).cache_path.parent)
    second = arrive(root, "Sailing")
    (result,) = sort(root).messages
    assert folder_of(root, second) == "Garden", result.reason


@pytest.mark.parametrize("fate", ["Trash", "Archive", "deleted"])
def test_deleting_and_archiving_teach_nothing(root, fate):
    for _ in range(4):
        content = arrive(root, "Bank")
        sort(root)
        assert folder_of(root, content) == "Bank"
        if fate == "deleted":
            path_of(root, content).unlink()
        else:
            make_folder(root / fate)
            move(root, content, fate)


@pytest.mark.parametrize("way", ["rename", "copy, then delete", "delete, then copy"])
def test_a_renamed_folder_is_followed(root, filed, way):
    if way == "rename":
        (root / "Bank").rename(root / "Money")
    elif way == "copy, then delete":
        shutil.copytree(root / "Bank", root / "Money")
        sort(root)
        shutil.rmtree(root / "Bank")
    else:
        away = (root / "Bank").rename(root.parent / "away")
        sort(root)
        shutil.copytree(away, root / "Money")
    content = arrive(root, "Bank")
    sort(root)
    assert folder_of(root, content) == "Money"
    assert destinations(open_mailbox(root)) == ["Choir", "Garden", "Money"]


def test_a_deleted_folder_is_not_made_again(root):
    shutil.rmtree(root / "Bank")
    content = arrive(root, "Bank")
    sort(root)
    assert folder_of(root, content) == "INBOX"
    assert not (root / "Bank").exists()


@pytest.mark.parametrize("seed", range(4))
def test_whatever_happens_mail_stays_where_the_user_put_it(root, seed):
    chance, sorter = random.Random(seed), Sorter()
    places = [*FOLDERS, "INBOX", make_folder(root / "Archive").name]
    seen, unseen, placed = [], [], {}
    for _ in range(60):
        step = chance.choice(["arrive", "arrive", "move", "sort"])
        if step == "arrive":
            unseen.append(arrive(root, chance.choice([*FOLDERS, "Sailing"])))
        elif step == "move" and seen:
            content = chance.choice(seen)
            placed[content] = chance.choice(places)
            move(root, content, placed[content])
        else:
            sorter.sort(open_mailbox(root))
            seen, unseen = seen + unseen, []
            found = snapshot(root)
            assert {content: found[content][0] for content in placed} == placed
            assert len(found) == 36 + len(seen)
    assert placed
