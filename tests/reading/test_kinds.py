"""The kind of one message, with headers as the common services write them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailsort.reading.kinds import Kind, kind_of
from mailsort.reading.message import Clues, Message
from mailsort.reading.words import words_of

BULK = {"list_unsubscribe": "<https://mail.example/u/1>"}
REPLY = {"references": ("1@example.org",), "subject": "Re: Plans"}
PAGE = "<table>" * 5


def kind(sender="jo@firm.example", subject="Plans", text="", html="", types=(), references=(), **headers):
    raw = {name.replace("_", "-").encode(): value.encode() for name, value in headers.items()}
    fields = {
        "references": references,
        "list_id": headers.get("list_id", ""),
        "words": " ".join(words_of(text)),
    }
    return kind_of(Message("key", subject, sender, **fields), Clues(raw, types, text, html))


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"subject": "Your order 482913 and my flight", "html": "<p>50% off!"},
        {"sender": "talbot@firm.example"},
        {"sender": "info@plumber.example", "html": "<p>See you on Monday"},
        {"feedback_id": "i1a2b3c4d:Fastmail", "html": "<p>"},
        {"feedback_id": "1234:user:proton", "html": "<p>"},
        {"x_ses_outgoing": "2026.01.01-192.0.2.1"},
        {"auto_submitted": "no"},
        {"subject": "Fwd: Summer sale", "html": PAGE * 5, "text": "Unsubscribe"},
        {"thread_index": "AdQx", "html": PAGE * 5},
        {"sender": "orders@shop.example", **REPLY},
        {"auto_submitted": "auto-generated", "types": ("multipart/mixed", "text/calendar;method=request")},
    ],
    ids=str,
)
def test_people_are_not_taken_for_machines(fields):
    assert kind(**fields) is Kind.PERSON


MACHINES = {
    Kind.LIST: [
        {"list_id": "dev.lark.example", "list_post": "<mailto:dev@lark.example>", **BULK},
        {"x_google_group_id": "1234", "html": "<p>", "sender": "noreply@vendor.example"},
        {"list_id": "dev.lark.example", **REPLY},
    ],
    Kind.NEWSLETTER: [
        {
            "list_id": "a.stack.example",
            "list_post": "<https://a.stack.example/p/1>",
            "references": ("post-1@x",),
        },
        {"subject": "A new world order, and a flight from it", **BULK},
        {"sender": "info@club.example", "text": "News", "html": "<a>Newsletter abbestellen</a>"},
        {"html": "<p>", "text": "配信停止はこちら"},
        {"sender": "rss@home.example"},
    ],
    Kind.PROMOTION: [
        {"subject": "Order today for 20% off", **BULK},
        {"subject": "Vuelos con descuento", **BULK},
        {"subject": "Uutta", "text": "Takki 49,90 € Pipo 9,95 € Sukat 4,99 €", **BULK},
        {"text": "Free shipping all week", **BULK},
        {"sender": "offers@shop.example"},
    ],
    Kind.NOTIFICATION: [
        {
            "x_github_reason": "mention",
            "list_id": "a.b.host.example",
            "list_post": "<mailto:reply+1@host.example>",
        },
        {"sender": "notifications@host.example", "list_id": "a.b.host.example", **BULK, **REPLY},
        {"sender": "no.reply.alerts@bank.example", "subject": "You paid $12.99"},
        {"sender": "online@alerts.bank.example", **BULK},
        {"sender": "ne-pas-repondre@impots.example"},
        {"sender": "root@box.example", "x_cron_env": "<SHELL=/bin/sh>"},
        {"sender": "noreply@bank.example", "subject": "Neue Preise und Ihre Abbuchung"},
        {"x_sg_eid": "abc", "html": "<p>", "subject": "Reset your password"},
        {"auto_submitted": "auto-replied", **REPLY},
    ],
    Kind.RECEIPT: [
        {"sender": "auto-confirm@shop.example", "subject": "Tack!"},
        {"sender": "noreply@shop.example", "subject": "ご注文の確認"},
        {"subject": "Twoje zamówienie 4829130", **BULK},
        {"sender": "service@pay.example", "subject": "Receipt for your payment", "html": PAGE},
        {"subject": "Kiitos", "html": '{"@context": "http://schema.org", "@type": "Order"}'},
    ],
    Kind.TRAVEL: [
        {"sender": "noreply@air.example", "subject": "Your flight receipt"},
        {"subject": "Din resa, bokning WD7WYD", **BULK},
        {"sender": "reservations@inn.example", "subject": "See you soon"},
        {"subject": "Tervetuloa", "html": '<div itemtype="http://schema.org/LodgingReservation">', **BULK},
    ],
    Kind.BOUNCE: [
        {"types": ("multipart/report", "text/plain", "message/delivery-status")},
        {"sender": "mailer-daemon@mx.example", "auto_submitted": "auto-replied"},
        {"x_failed_recipients": "gone@firm.example"},
    ],
}


@pytest.mark.parametrize(
    ("expected", "fields"), [(kind, fields) for kind, cases in MACHINES.items() for fields in cases], ids=str
)
def test_the_kinds_of_machine_made_mail(expected, fields):
    assert kind(**fields) is expected


def test_a_read_receipt_is_no_bounce():
    assert kind(types=("multipart/report", "message/disposition-notification")) is not Kind.BOUNCE


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.text(), st.text(), st.text(), st.sampled_from(["precedence", "list_post", "auto_submitted", "list_id"])
)
def test_any_message_has_a_kind(sender, subject, text, header):
    assert kind(sender, subject, text, text, **{header: text}) in Kind
