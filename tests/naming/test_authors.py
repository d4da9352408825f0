"""Senders and lists are named as they name themselves."""

import pytest

from mailsort.naming.authors import list_names, sender_names
from mailsort.naming.parents import parent_for
from mailsort.reading.kinds import Kind
from mailsort.reading.message import Message


@pytest.mark.parametrize(
    ("address", "display_names", "name"),
    [
        ("noreply@mail.bahn.example", ["Deutsche Bahn"], "Deutsche Bahn"),
        ("hi@saltsimmer.example", ["Salt & Simmer"], "Salt & Simmer"),
        ("post@buecherstube.example", ["Bücherstube Lenz"], "Bücherstube Lenz"),
        ("ship@amazon.co.uk", ["Amazon.co.uk"], "Amazon"),
        ("hi@tidepool.example", ["Ana from Tidepool", "The Tidepool Team", "Raj at Tidepool"], "Tidepool"),
        ("hi@anaruiz.example", ["Team Ana", "Team Ana", "Ana Ruiz", "URGENT 🔥"], "Ana Ruiz"),
        ("hi@ruizformayor.example", ["Team Ruiz", "Ana Ruiz", "Raj Patel"], "Ana Ruiz"),
        ("news@nos.example", ["National Orchid Society"], "National Orchid Society"),
        ("spoke@stack.example", ["Spoke Weekly"], "Spoke Weekly"),
        ("notifications@github.com", ["ana", "raj", "kim"], "GitHub"),
        ("notifications@github.com", ["dependabot[bot]"], "GitHub"),
        ("gitlab@firm.example", ["Ana Ruiz (@ana)"], "GitLab"),
        ("slowloaf@stack.example", ["Ana Ruiz from The Slow Loaf"], "The Slow Loaf"),
        ("news@drbramble.example", ["Dr. Bramble"], "Dr Bramble"),
        ("news@bq.example", ["B&Q"], "B&Q"),
        ("bugzilla-daemon@lark.example", [""], "Bugzilla"),
        ("info@north-gate.example", [""], "North Gate"),
        ("noreply@mossgateschool.example", ["No Reply"], "Mossgate School"),
        ("noreply@whatevertheyarecalled.example", [""], None),
    ],
)
def test_the_name_of_a_sender(address, display_names, name):
    mail = [Message("key", sender=address, sender_name=each) for each in display_names]
    assert next(iter(sender_names(mail, {"mossgate", "school"})), None) == name


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"list_id": "samba-technical.lists.example.org"}, "samba-technical"),
        ({"list_id": "dev.larkdb.example"}, "larkdb-dev"),
        ({"list_id": "users.kafka.apache.example"}, "kafka-users"),
        ({"list_id": "ilug.linux.example", "subject": "Re: [ILUG] Modems"}, "ILUG"),
        ({"list_id": "5be1c0ffee12ab34.lists.example", "list_name": "Valley Bees"}, "Valley Bees"),
        ({"list_id": "spc.40417.0.spark.example", "subject": "[Choir] Dates"}, "Choir"),
        ({"list_id": "mtqznjktmtizn.id.example", "list_name": "MTQzNjktMTIzN"}, None),
    ],
)
def test_the_name_of_a_list(fields, name):
    assert next(iter(list_names([Message("key", **fields)])), None) == name


@pytest.mark.parametrize(
    ("kind", "folders", "parent"),
    [
        (Kind.LIST, ["Family", "lists/bees"], "lists"),
        (Kind.LIST, ["INBOX", "INBOX/Mailing-Lists"], "INBOX/Mailing-Lists"),
        (Kind.NEWSLETTER, ["02 Newsletter"], "02 Newsletter"),
        (Kind.RECEIPT, ["Shopping", "Receipts"], "Receipts"),
        (Kind.RECEIPT, ["EINKÄUFE"], "EINKÄUFE"),
        (Kind.RECEIPT, ["Work/Invoices", "Trash/Receipts", "Lists"], None),
    ],
)
def test_the_users_own_parent_for_a_kind(kind, folders, parent):
    assert parent_for(kind, folders) == parent
