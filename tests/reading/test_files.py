import bz2
import email
import email.policy
import gzip
import lzma
import os

import lz4.block
import pytest

from mailsort.reading.compression import zstd
from mailsort.reading.identity import content_key
from mailsort.reading.parse import read_message
from mailsort.reading.source import UnreadableMessageError
from tests.reading.samples import HEAD, MIXED, PLAIN, read


def dovecot_lz4(raw, size=65536):
    blocks = [lz4.block.compress(raw[at : at + size], store_size=False) for at in range(0, len(raw), size)]
    framed = b"".join(len(block).to_bytes(4, "big") + block for block in blocks)
    return b"Dovecot-LZ4\x0d\x2a\x9b\xc5" + size.to_bytes(4, "big") + framed


def rewritten(raw, policy):
    return email.message_from_bytes(raw, policy=policy).as_bytes()


OFFLINEIMAP = email.policy.default.clone(cte_type="8bit", utf8=True, refold_source="none")
COMPRESSORS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd.compress,
    "lz4": dovecot_lz4,
}
FORMS = COMPRESSORS | {
    "lz4 in many blocks": lambda raw: dovecot_lz4(raw, 50),
    "CRLF": lambda raw: raw.replace(b"\n", b"\r\n"),
    "CR": lambda raw: raw.replace(b"\n", b"\r"),
    "CRLF converted twice": lambda raw: raw.replace(b"\n", b"\r\r\n"),
    "BOM": lambda raw: b"\xef\xbb\xbf" + raw,
    "blank lines first": lambda raw: b"\n\n" + raw,
    "mbox": lambda raw: (
        b"From ada@example.org Tue Mar 12 15:04:00 2024\n" + raw.replace(b"\nFrom ", b"\n>From ")
    ),
    "mbsync": lambda raw: raw.replace(b"\n\n", b"\nX-TUID: 0aB3dE6gH9jK\n\n", 1),
    "OfflineIMAP": lambda raw: rewritten(raw, OFFLINEIMAP),
    "refolded": lambda raw: rewritten(raw, email.policy.compat32.clone(max_line_length=30)),
    "capital names": lambda raw: raw.replace(b"Subject:", b"SUBJECT :"),
}


@pytest.mark.parametrize("raw", [PLAIN, MIXED], ids=["plain", "mixed"])
@pytest.mark.parametrize("form", FORMS)
def test_a_message_reads_the_same_however_it_was_stored(form, raw):
    assert read(FORMS[form](raw)) == read(raw)
    assert read(FORMS[form](raw), content_key) == read(raw).key


def test_the_key_survives_offlineimap_closing_an_open_boundary():
    unclosed = MIXED.removesuffix(b"--=_mixed--\n")
    assert rewritten(unclosed, OFFLINEIMAP).endswith(b"--=_mixed--\n")
    assert read(rewritten(unclosed, OFFLINEIMAP)).key == read(unclosed).key


def test_messages_that_share_or_lack_a_message_id_have_their_own_keys():
    anonymous = PLAIN.replace(b"Message-ID", b"X-Was")
    mail = [PLAIN, PLAIN.replace(b"14", b"15"), anonymous, anonymous.replace(b"14", b"15")]
    assert len({read(raw).key for raw in mail}) == 4


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (b"", "empty"),
        (b"\r\n\r\n", "empty"),
        (b"Shopping: eggs\nand flour\n", "no mail headers"),
        (b"\x89PNG\r\n\x1a\n\0\0", "no mail headers"),
        (b"CRYPTED\x03\x07\x02" + bytes(50), "encrypted"),
        *[(pack(PLAIN)[:12] + b"\xff" * 90, "damaged") for pack in COMPRESSORS.values()],
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_mail_is_refused_with_a_reason(raw, reason):
    with pytest.raises(UnreadableMessageError, match=reason):
        read(raw)


def test_fifos_and_symlinks_are_not_opened(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "real").write_bytes(PLAIN)
    (tmp_path / "link").symlink_to("real")
    with pytest.raises(UnreadableMessageError, match="not a regular file"):
        read_message(str(tmp_path / "fifo"))
    with pytest.raises(OSError, match="symbolic link"):
        read_message(str(tmp_path / "link"))


def test_a_message_may_be_all_headers():
    message = read(HEAD)
    assert (message.subject, message.words) == ("Allotment rota", "")
