import pytest

from tests.reading.samples import PLAIN, read

WRITTEN = 1710252240  # 2024-03-12 14:04 UTC


def test_the_fields_of_an_ordinary_message():
    message = read(PLAIN)
    assert (message.sender_name, message.sender) == ("Ada Fenwick", "ada@example.org")
    assert (message.recipient_name, message.recipients) == ("Noor Haddad", ("noor@example.net",))
    assert (message.message_id, message.date, message.automated) == ("rota-1@example.org", WRITTEN, False)
    assert message.words == "could you water plot 14 on friday from may the tap is locked"


@pytest.mark.parametrize(
    "raw",
    [
        "Grüße aus Köln".encode(),
        "Grüße aus Köln".encode("latin-1"),
        b"=?ISO-8859-1?Q?Gr=FC=DFe_aus?= =?utf-8?b?IEvDtmxu?=",
        b"=?utf-8?Q?Gr=C3?=\n =?UTF-8?B?vMOfZQ?= aus\n\t=?latin1*de?q?K=F6ln?=",
        b"=?iso-8859-1?Q?Gr\xfc\xdfe_aus_K\xf6ln?=",
        b"=?unknown-8bit?Q?Gr=C3=BC=C3=9Fe aus K=C3=B6ln?=",
    ],
)
def test_a_subject_reads_the_same_however_it_is_encoded(raw):
    assert read(b"Subject: " + raw).subject == "Grüße aus Köln"


@pytest.mark.parametrize(
    ("raw", "name"),
    [
        ("ada@example.org", ""),
        ("<ADA@example.org>", ""),
        ("ada@example.org (Ada Fenwick)", "Ada Fenwick"),
        ('"Fenwick, Ada" <ada@example.org>', "Fenwick, Ada"),
        ("=?utf-8?q?Fenwick=2C_Ad=C3=A0?= <ada@example.org>", "Fenwick, Adà"),
        (r'"Ada \"Spade\" Fenwick" <ada@example.org>', 'Ada "Spade" Fenwick'),
        ("Ada <ada@example.org>, Noor <noor@example.net>", "Ada"),
        ("Committee: Ada <ada@example.org>;", "Ada"),
    ],
)
def test_senders(raw, name):
    message = read(f"From: {raw}\n".encode())
    assert (message.sender_name, message.sender) == (name, "ada@example.org")


@pytest.mark.parametrize(
    "spelling",
    [
        "12 Mar 24 09:04 EST",
        "Tuesday, 12-Mar-2024 14:04:00 GMT",
        "Tue Mar 12 14:04:00 2024",
        "Tue, 12 Mar 2024 07:04:00 -0700 (PDT)",
        "March 12, 2024 14:04",
    ],
)
def test_date_spellings(spelling):
    assert read(f"Date: {spelling}\n".encode()).date == WRITTEN


@pytest.mark.parametrize(
    "date",
    ["", "soon", "03/04/2024 10:00", "2024-03-12T15:04:00+01:00", "10:00", "1 Jan 99999999999 00:00 +0000"],
)
def test_a_missing_or_unclear_date_gives_way_to_the_delivery(date):
    header = f"Date: {date}\n".encode()
    assert read(header).date == 0
    assert read(b"Received: by mx.example.net;\n 12 Mar 2024 14:04:00 +0000\n" + header).date == WRITTEN


def test_list_mail_is_automated_and_names_its_list():
    message = read(b'List-Id: "Plot holders" <Plots.lists.example.org>\n' + PLAIN)
    assert (message.list_id, message.list_name) == ("plots.lists.example.org", "Plot holders")
    assert message.automated


@pytest.mark.parametrize("value", ["<plots.example.org> (Plot holders)", "plots.example.org (Plot holders)"])
def test_a_comment_is_no_part_of_a_list_id(value):
    assert read(f"List-Id: {value}\n".encode()).list_id == "plots.example.org"


def test_a_long_thread_keeps_its_root_and_latest_links():
    chain = b"\n ".join(b"<%d@x>" % number for number in range(30))
    message = read(b"References: %s\nIn-Reply-To: <29@x>\n" % chain)
    assert message.references == tuple(f"{number}@x" for number in (0, *range(23, 30)))


def test_the_ids_that_a_bridge_adds_are_no_references():
    assert read(
        b"References: <q7==@protonmail.internalid> <1@x> <k2==@protonmail.conversationid>"
    ).references == ("1@x",)
