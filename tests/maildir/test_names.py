import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailsort.maildir.files import flags_of, fresh_name, unique_part
from mailsort.maildir.names import BIN, from_imap, is_special_folder, legal_name, name_problem


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Büro", "Buro"),
        ("R&D", "R-D"),
        ("example.org", "example-org"),
        ("Tom's  trip / 2031", "Toms trip 2031"),
        ("../../etc", "etc"),
        ("NEW", "NEW-mail"),
        ("Papierkorb", "Papierkorb-mail"),
        ("Отчёты", "Otchety"),
        ("...", ""),
        (BIN, BIN),
    ],
)
def test_text_becomes_a_legal_name(text, name):
    assert legal_name(text) == name


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(max_size=80))
def test_a_name_made_legal_is_legal_and_stays_as_it_is(text):
    name = legal_name(text)
    assert name == "" or name_problem(name) is None
    assert legal_name(name) == name


@pytest.mark.parametrize(
    "name", ["", " a", "a.b", "a/b", "~a", "-a", "Grün", "cur", "Inbox", "a\n", "a" * 41]
)
def test_an_illegal_name_has_a_problem(name):
    assert name_problem(name)


@pytest.mark.parametrize(
    "folder",
    [
        "Sent",
        "INBOX/sent items",
        "Éléments envoyés",
        "Trash/Old",
        "Archives/2019",
        "Корзина",
        "[Gmail]/Starred",
    ],
)
def test_special_folders_are_known_in_any_language(folder):
    assert is_special_folder(folder)


@pytest.mark.parametrize("folder", ["INBOX", "Archive/Taxes", "Sentinel", "f-sent", "2019", "???"])
def test_other_folders_are_ordinary(folder):
    assert not is_special_folder(folder)


@pytest.mark.parametrize(
    ("spelled", "name"),
    [("B&APw-ro", "Büro"), ("R&-D", "R&D"), ("&U,BTFw-", "台北"), ("R&D", "R&D"), ("Q&A-list", "Q&A-list")],
)
def test_modified_utf7_is_decoded(spelled, name):
    assert from_imap(spelled) == name


@pytest.mark.parametrize(
    ("old", "new", "flags"),
    [
        ("17.a.host,U=5:2,FS", "17.T.mailsort:2,FS", "FS"),
        ("17_0.9.host,U=2,FMD5=7e33429f:2,", "17.T.mailsort:2,", ""),
        ("17.M1P2.host,S=2,W=12:2,Sab", "17.T.mailsort,S=2,W=12:2,Sab", "Sab"),
        ("17.a.10.0.0.2,U=5;2,R", "17.T.mailsort;2,R", "R"),
        ("17.a.host!2,S", "17.T.mailsort!2,S", "S"),
        ("17.a.host,U=5_2,S", "17.T.mailsort_2,S", "S"),
        ("17.a.10.0.0.2,U=5", "17.T.mailsort", ""),
        ("Free-form", "0.T.mailsort", ""),
    ],
)
def test_a_fresh_name_keeps_arrival_sizes_and_flags_but_no_uid(old, new, flags):
    assert (fresh_name(old, "T"), flags_of(old), flags_of(new)) == (new, flags, flags)


def test_the_unique_part_survives_flags_and_syncers():
    assert {unique_part(name) for name in ("1.a.h", "1.a.h:2,S", "1.a.h,U=4:2,", "1.a.h,S=9,U=7:2,F")} == {
        "1.a.h"
    }
