"""Model-written mail, and a way to read it from a real file."""

import base64
import tempfile
from pathlib import Path

from mailsort.reading.parse import read_message

HEAD = (
    b"From: Ada Fenwick <Ada@example.org>\n"
    b"To: Noor Haddad <noor@example.net>\n"
    b"Subject: Allotment rota\n"
    b"Date: Tue, 12 Mar 2024 15:04:00 +0100\n"
    b"Message-ID: <rota-1@example.org>\n"
)
PLAIN = HEAD + b"\nCould you water plot 14 on Friday?\n\nFrom May the tap is locked.\n"


def read(raw, reader=read_message):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "message")
        path.write_bytes(raw)
        return reader(str(path))


def part(content_type, body, *headers):
    body = body.encode() if isinstance(body, str) else body
    return "\n".join([f"Content-Type: {content_type}", *headers, "\n"]).encode() + body


def encoded_part(content_type, body, *headers):
    return part(content_type, base64.encodebytes(body), "Content-Transfer-Encoding: base64", *headers)


def attachment(name, size=300):
    return encoded_part("application/pdf", bytes(size), f'Content-Disposition: attachment; filename="{name}"')


def multipart(subtype, *parts):
    delimiter = f"\n--=_{subtype}".encode()
    body = b"".join(delimiter + b"\n" + each for each in parts) + delimiter + b"--\n"
    return part(f'multipart/{subtype};\n boundary="=_{subtype}"', body)


def read_body(text, content_type="text/plain; charset=utf-8"):
    return read(HEAD + part(content_type, text))


MIXED = HEAD + multipart(
    "mixed",
    multipart("alternative", part("text/plain", "The rota"), part("text/html", "<p>The <b>rota</b></p>")),
    attachment("rota.pdf"),
)
