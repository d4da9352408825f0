import base64
import binascii

import pytest

from tests.reading.samples import read_body


@pytest.mark.parametrize(
    "quote",
    [
        "On Tue, 12 Mar 2024, Ada wrote:\n> Friday?",
        "On Tue, 12 Mar 2024 at 15:04, Ada Fenwick <\nada@example.org> wrote:\n\n> Friday?",
        "Am 12.03.24 um 15:04 schrieb Ada Fenwick:\n> Friday?",
        "Le 12 mars 2024, Ada a écrit :\n> Friday?",
        "El 12 mar 2024, Ada escribió:\n> Friday?",
        "在 2024年3月12日，Ada 写道：\n> Friday?",
        "2024年3月12日 Ada <ada@example.org>:\n> Friday?",
        "> Noor wrote:\n>> Friday?\n> -- \n> Ada, plot 14",
        "-----Original Message-----\nFrom: Ada\nSent: Tuesday\nTo: Noor\nSubject:\n\nFriday?",
        "Von: Ada\nGesendet: Dienstag\nAn: Noor\nBetreff: Friday?",
        "To: Noor Haddad, Tom\nBrook, Ines\ncc:\nSubject: Friday?",
        "-- \nNoor Haddad, treasurer\n\n> Friday?",
    ],
)
def test_quotes_are_kept_apart_without_their_trappings(quote):
    message = read_body(f"Gladly\n\n{quote}\n")
    assert (message.words, message.quoted_words) == ("gladly", "friday")


@pytest.mark.parametrize(
    "noise",
    [
        "-- \nNoor Haddad\nTreasurer",
        "Sent from my phone",
        "_" * 47 + "\nPlots mailing list\nhttps://lists.example.org/plots",
        "You are receiving this as a member.\nTo leave, follow the link.",
        "Newsletter abbestellen: https://example.com/x",
        "-----BEGIN PGP SIGNATURE-----\n\niQEz\n-----END PGP SIGNATURE-----",
        base64.encodebytes(bytes(range(200))).decode(),
        binascii.b2a_uu(bytes(range(45))).decode() * 3,
        "\x1b[1;32m\x1b[0m",
        "[cid:image001.png@01DA]",
    ],
)
def test_what_nobody_reads_is_dropped(noise):
    assert read_body(f"Gladly\n\n{noise}\n").words == "gladly"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nGladly", "gladly"),
        ("Ticket\nFrom: Leeds\nTo: York\nDate: Friday", "ticket from leeds to york date friday"),
        ("How do I unsubscribe?", "how do i unsubscribe"),
        ("Bring these:\n| fork | 2 |", "bring these fork 2"),
        ("> Friday?\nYes\n> Saturday?\nNo", "yes no"),
        ("Forks https://t.example.com/a?u=9f3 spades https://t.example.com/b", "forks t example com spades"),
    ],
)
def test_content_that_resembles_noise_is_kept(text, words):
    assert read_body(text).words == words
