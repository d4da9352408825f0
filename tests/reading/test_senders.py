import pytest

from mailsort.reading.parse import read_headers
from tests.reading.samples import read

LIST = "List-Id: <plots.lists.example>\nList-Post: <mailto:plots@lists.example>\n"


def author(head):
    message = read(head.encode())
    return message.sender_name, message.sender, message.via


@pytest.mark.parametrize(
    "value",
    [
        "Ida Fenn ida@fenn.example",
        "Ida Fenn [mailto:Ida@fenn.example]",
        "Ida Fenn [ida@fenn.example]",
        '"Ida Fenn" ida@fenn.example',
        "Ida Fenn <ida@fenn.example",
        "ida@fenn.example Ida Fenn",
        "ida at fenn.example (Ida Fenn)",
        "=?utf-8?q?Ida_Fenn_=3Cida=40fenn=2Eexample=3E?=",
    ],
)
def test_names_without_brackets(value):
    assert author(f"From: {value}") == ("Ida Fenn", "ida@fenn.example", "")


@pytest.mark.parametrize(
    ("value", "name", "address"),
    [
        ("Ida Fenn", "Ida Fenn", "ida fenn"),
        ("Fenn, Ida <ida@fenn.example>", "Fenn, Ida", "ida@fenn.example"),
        ("Mail Delivery <MAILER-DAEMON>", "Mail Delivery", "mailer-daemon"),
        ("MAILER-DAEMON <>", "MAILER-DAEMON", "mailer-daemon"),
        ('"Ida Fenn" </O=ACME/OU=FIRST GROUP/CN=RECIPIENTS/CN=IFENN>', "Ida Fenn", "ifenn@acme"),
        ("Fenn, Ida </o=Acme/ou=Group (FYDIBOHF23SPDLT)/cn=Recipients/cn=IFenn>", "Fenn, Ida", "ifenn@acme"),
        ("/O=ACME/OU=FIRST GROUP/CN=RECIPIENTS/CN=IFENN", "", "ifenn@acme"),
        ("Ida <IMCEAEX-_O=ACME_OU=FIRST+20GROUP_CN=RECIPIENTS_CN=IFENN@acme.example>", "Ida", "ifenn@acme"),
    ],
)
def test_senders_without_a_proper_address(value, name, address):
    assert author(f"From: {value}")[:2] == (name, address)


def test_an_exchange_recipient_has_the_address_that_it_has_as_a_sender():
    assert read(b'To: "Ida" </O=ACME/OU=A B/CN=RECIPIENTS/CN=IFENN>, b@x.example').recipients == (
        "b@x.example",
        "ifenn@acme",
    )


@pytest.mark.parametrize(
    ("name", "headers"),
    [
        ("'Ida Fenn' via Plots", "X-Original-From: Ida Fenn <ida@fenn.example>"),
        ("Ida Fenn via Plots", "Reply-To: plots@lists.example, Ida Fenn <ida@fenn.example>"),
        (
            "Ida Fenn über Plots",
            "Reply-To: plots@lists.example\nCc: Noor <n@x.example>, Ida Fenn <ida@fenn.example>",
        ),
        ('"Ida Fenn (via Plots)"', "X-MailFrom: ida@fenn.example"),
        ('"Ida Fenn (ida@fenn.example) via Plots"', ""),
    ],
)
def test_the_author_behind_a_list(name, headers):
    head = f"From: {name} <plots@lists.example>\n{LIST}{headers}"
    assert author(head) == ("Ida Fenn", "ida@fenn.example", "plots@lists.example")


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("Ida Fenn - ida at fenn.example", "ida_at_fenn_example_qzk@mask.example"),
        ("Ida Fenn - ida(a)fenn.example", "ida_at_fenn_example_qzk@mask.example"),
        ("Ida Fenn 'ida at fenn.example'", "shop+ida=fenn.example@mask.example"),
        ("Ida Fenn 'ida@fenn.example' via Mask", "sender@mask.example"),
        ("Ida Fenn", "ida_at_fenn.example_shop@mask.example"),
        ("Ida Fenn", "ida_at_fenn_example_k8x9dr_1a2b3c@mask.example"),
        ("Ida Fenn via groups.example", "ida=fenn.example@groups.example"),
        ("Ida Fenn", "ida=40fenn.example@dmarc.example"),
        ("Ida Fenn", "ida@fenn.example.invalid"),
    ],
)
def test_the_author_behind_a_relay(name, address):
    assert author(f'From: "{name}" <{address}>\nTo: me@home.example') == (
        "Ida Fenn",
        "ida@fenn.example",
        address,
    )


@pytest.mark.parametrize(
    ("name", "address", "headers"),
    [
        ("ida@fenn.example", "crook@far.example", ""),
        ("Ida Fenn via Docs", "share@docs.example", "Reply-To: Ida Fenn <ida@fenn.example>"),
        ("Spoke Weekly", "spoke@letters.example", f"{LIST}Reply-To: Spoke Weekly <jo@spoke.example>"),
        ("Plots", "confirm+me=home.example@lists.example", "To: me@home.example"),
        ("Eat", "eat_at_joes_diner@food.example", ""),
    ],
)
def test_other_senders_stay_as_they_are(name, address, headers):
    assert author(f'From: "{name}" <{address}>\n{headers}') == (name, address, "")


def test_every_delivery_address_and_header_is_there_for_rules():
    raw = b"Delivered-To: me@home.example\nDelivered-To: Me+Shop@old.example\n"
    raw += b"X-Tag: =?utf-8?q?B=C3=BCro?=\n x\nTo: a@b"
    assert read(raw).delivered_to == ("me@home.example", "me+shop@old.example")
    headers = read(raw, read_headers)
    assert (headers["x-tag"], len(headers["delivered-to"])) == (["Büro x"], 2)
