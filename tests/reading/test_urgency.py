"""Which mail counts as urgent. The messages are model-written."""

from email import message_from_bytes, policy

import pytest

from mailsort.reading.parse import read_message
from tests.mail import compose

ROBOT = "no-reply@larch.example"


@pytest.fixture
def urgency(tmp_path):
    def urgency(*parts, **headers):
        content = parts[0] if isinstance(parts[0], bytes) else compose(*parts, **{"sender": ROBOT} | headers)
        (path := tmp_path / "message").write_bytes(content)
        return read_message(str(path)).urgency

    return urgency


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("Your verification code", "code"),
        ("482913 is your Larch code", "code"),
        ("Ihr Bestätigungscode", "code"),
        ("Vahvistuskoodisi", "code"),
        ("Ваш код подтверждения", "code"),
        ("您的验证码", "code"),
        ("認証コードのお知らせ", "code"),
        ("[Larch] 인증번호 안내", "code"),
        ("رمز التحقق الخاص بك", "code"),
        ("Sign in to Larch", "link"),
        ("Reset your password", "link"),
        ("Confirma tu cuenta", "link"),
        ("Réinitialisez votre mot de passe", "link"),
        ("We have frozen your card", "alert"),
        ("Security alert", "alert"),
        ("Sicherheitswarnung", "alert"),
        ("Ihre Kreditkarte wurde gesperrt", "alert"),
        ("Twoja karta została zablokowana", "alert"),
        ("Ödeme başarısız", "alert"),
        ("お支払いに失敗しました", "alert"),
        ("Ida has invited you to Larch", "invitation"),
        ("Einladung: Elternabend", "invitation"),
    ],
)
def test_by_the_subject(urgency, subject, expected):
    assert urgency(subject) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Karibu. Nambari yako ni:\n\n482913\n\nAsante.", "code"),
        ("Mae 482 913 yn ddilys am 10 munud (10 min).", "code"),
        ("Bofya https://larch.example/auth/magic?token=3f9a8c7d6e5b4a39281706f5 sasa.", "link"),
        ("Dear Robin, your last payment was declined. Please call us.", "alert"),
        ("Use this one-time code: QX7-FT2", "code"),
    ],
)
def test_by_the_body_under_a_subject_that_says_nothing(urgency, body, expected):
    assert urgency("Habari", body) == expected


@pytest.mark.parametrize(
    ("subject", "body", "headers"),
    [
        ("Your statement is ready", "Your balance is 104233.50 on account ending 4411.", {}),
        ("Your order 482913 has shipped", "Order number:\n482913\n", {"sender": "orders@boots.example"}),
        ("Our code of conduct for 2026", "Call 020 7946 0123, it takes 5 min.", {}),
        ("Build failed", "See the log.", {}),
        ("Payment failed in the demo", "Why?", {"list_post": "<mailto:dev@example.org>"}),
        ("Re: reset your password", "Done.", {"sender": "ida@example.org"}),
        ("You're invited: 20% off", "Sale.", {"sender": "offers@boots.example", "list_unsubscribe": "<x:y>"}),
    ],
)
def test_everyday_mail_is_not_urgent(urgency, subject, body, headers):
    assert urgency(subject, body, **headers) == ""


@pytest.mark.parametrize(("method", "expected"), [("REQUEST", "invitation"), ("REPLY", "")])
def test_a_calendar_part_invites_unless_it_is_an_answer(urgency, method, expected):
    message = message_from_bytes(compose("Mkutano"), policy=policy.default)
    calendar = f"BEGIN:VCALENDAR\nMETHOD:{method}\nEND:VCALENDAR\n"
    message.add_alternative(calendar, subtype="calendar", params={"method": method})
    assert urgency(message.as_bytes()) == expected


def test_a_bounce(urgency):
    assert urgency("Haikufika", "550", sender="MAILER-DAEMON@example.org") == "bounce"
