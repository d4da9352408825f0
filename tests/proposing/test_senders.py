"""The folders of machine-made mail."""

import numpy as np
import pytest

from mailsort.proposing.senders import by_list, sender_folders
from mailsort.reading.kinds import Kind
from tests.proposing.mailboxes import FILLER, corpus_of

PEOPLE = [{"sender": f"{word}@{word}.example", "words": "garden weekly"} for word in FILLER[:30]]


def mail(count, kind, sender, name="", **fields):
    """`{}` in a field is a word that differs each time."""
    fields |= {"kind": kind, "sender": sender, "sender_name": name}
    return [
        {key: value.format(word) if isinstance(value, str) else value for key, value in fields.items()}
        for word in FILLER[100 : 100 + count]
    ]


def tree(*groups, people=PEOPLE, **options):
    corpus = corpus_of(*(message for group in (*groups, people) for message in group))
    folders = sender_folders(corpus, np.arange(len(corpus.messages)), **options)
    return {"/".join([folder.parent, *folder.names[:1]]): len(folder.rows) for folder in folders}


def test_each_large_list_or_sender_gets_a_subfolder_and_the_small_stay_in_the_parent():
    assert tree(
        mail(14, "list", "{}@home.example", list_id="samba-technical.lists.example.org"),
        mail(12, "notification", "notifications@github.com", "{}"),
        mail(3, "notification", "noreply@{}.example"),
        mail(12, "bounce", "mailer-daemon@mx.example", "Mail Delivery System"),
    ) == {"Lists/samba-technical": 14, "Notifications/GitHub": 12, "Notifications": 3, "Bounces": 12}


def test_a_kind_with_little_mail_gets_no_parent_unless_the_user_has_one():
    few = mail(5, "newsletter", "news@spoke.example", "Spoke")
    assert tree(few) == {}
    assert tree(few, housed=[Kind.NEWSLETTER]) == {"Newsletters/Spoke": 5}


def test_a_few_bookings_join_the_receipts():
    shop, inn = mail(12, "receipt", "orders@boots.example"), mail(2, "travel", "stay@inn.example")
    assert tree(shop, inn) == {"Receipts/Boots": 12, "Receipts": 2}


def test_the_folder_of_one_list_is_left_to_topics():
    assert tree(mail(50, "list", "{}@home.example", list_id="dev.lark.example"), people=PEOPLE[:3]) == {}


def test_receipts_and_adverts_from_one_address_part_ways_and_take_the_vaguer_mail_along():
    counts = {"receipt": 10, "notification": 3, "promotion": 6, "newsletter": 9}
    groups = [mail(count, kind, "hello@boots.example", "Boots") for kind, count in counts.items()]
    assert tree(*groups) == {"Receipts/Boots": 13, "Promotions/Boots": 15}


def test_a_senders_odd_message_follows_the_rest_but_a_reply_is_a_persons():
    sender = "hello@spoke.example"
    odd = [*mail(1, "promotion", sender), *mail(1, "notification", sender), *mail(1, "person", sender)]
    reply = mail(1, "person", sender, references=("1@example.org",))
    welcome = mail(1, "notification", "welcome@spoke.example", "Spoke")
    assert tree(mail(12, "newsletter", sender, "Spoke"), odd, reply, welcome) == {"Newsletters/Spoke": 16}


def test_a_colleagues_absence_notes_stay_with_their_letters():
    assert tree(mail(20, "person", "jo@firm.example"), mail(12, "notification", "jo@firm.example")) == {}


def test_a_shops_addresses_are_one_sender():
    groups = [mail(4, "receipt", f"{desk}@amazon.co.uk", "Amazon.co.uk") for desk in ("a", "b", "c")]
    assert tree(*groups) == {"Receipts/Amazon": 12}


@pytest.mark.parametrize("address", ["{}@stack.example", "issues@stack.example"])
def test_newsletters_on_one_platform_stay_apart(address):
    groups = [
        mail(6, "newsletter", address.format(slug), name, list_id=f"{slug}.stack.example")
        for slug, name in (("spoke", "Spoke Weekly"), ("thumb", "Green Thumb"))
    ]
    small = mail(5, "newsletter", "{}@stack.example", "{}")
    assert tree(*groups, small) == {
        "Newsletters/Spoke Weekly": 6,
        "Newsletters/Green Thumb": 6,
        "Newsletters": 5,
    }


def test_a_borrowed_name_does_not_lead_into_the_real_senders_folder():
    real = mail(12, "notification", "alerts@larchwood.example", "Larchwood")
    fake = mail(2, "notification", "alerts@elsewhere.example", "Larchwood")
    assert tree(real, fake) == {"Notifications/Larchwood": 12, "Notifications": 2}


def repository(count, name):
    fields = {"list_id": f"{name}.ada.github.com", "list_name": f"ada/{name}"}
    return mail(count, "notification", "notifications@github.com", "{}", **fields)


def test_busy_repositories_get_folders_of_their_own():
    assert tree(repository(45, "plots"), repository(40, "frames"), repository(8, "dots")) == {
        "Notifications/GitHub plots": 45,
        "Notifications/GitHub frames": 40,
        "Notifications/GitHub": 8,
    }


def test_quiet_repositories_can_be_split_on_request():
    corpus = corpus_of(*repository(5, "plots"), *repository(9, "frames"), *repository(1, "dots"))
    assert [rows.tolist() for rows in by_list(corpus, np.arange(15))] == [[*range(5, 14)], [*range(5)]]


def test_a_thread_goes_whole_to_its_list_or_to_the_people_in_it():
    posts = mail(12, "list", "{}@home.example", list_id="bees.club.example", message_id="post-{}")
    receipts = mail(13, "receipt", "orders@boots.example", message_id="order-{}")
    private = mail(2, "person", "jo@home.example", references=(posts[0]["message_id"],))
    forward = mail(1, "person", "al@home.example", references=(receipts[0]["message_id"],))
    assert tree(posts, receipts, private, forward) == {"Lists/bees": 14, "Receipts/Boots": 12}
