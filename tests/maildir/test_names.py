import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailsort.maildir.files import flags_of, fresh_name, unique_part
from mailsort.maildir.names import BIN, ascii_name, from_imap, legal_name, name_problem, to_imap


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Bücher & Reisen", "Bücher & Reisen"),
        ("Bu\u0308ro", "Büro"),
        ("R&D", "R&D"),
        ("B&APw-ro", "B & APw-ro"),
        ("example.org", "example-org"),
        ("Tom’s  trip / 2031", "Tom's trip 2031"),
        ("../../etc", "etc"),
        ('50% "off" *now*', "50 off now"),
        ("🎉 Party\u202e", "Party"),
        ("NEW", "NEW-folder"),
        ("Sent", "Sent-folder"),
        ("Отчёты", "Отчёты"),
        ("बैंक खाता", "बैंक खाता"),
        ("銀行\u3000明細", "銀行 明細"),
        ("Quarterly reports of the allotment society", "Quarterly reports of the allotment"),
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
    assert from_imap(to_imap(name)) == name
    plain = ascii_name(name)
    assert to_imap(plain) == plain


def test_a_name_is_transliterated_for_an_account_that_needs_it():
    assert [ascii_name(name) for name in ("Bücher & Reisen", "Отчёты")] == ["Bucher + Reisen", "Otchety"]


@pytest.mark.parametrize(
    "name",
    [
        "",
        " a",
        "a.b",
        "a/b",
        "~a",
        "-a",
        "a*",
        "B&APw-ro",
        "銀" * 30,
        "Trash 2",
        "cur",
        "Inbox",
        "a\n",
        "a" * 41,
    ],
)
def test_an_illegal_name_has_a_problem(name):
    assert name_problem(name)


@pytest.mark.parametrize("name", ["Grün", "C# & C++", "@Action", "👨\u200d👩\u200d👧 Family", "Notes"])
def test_a_user_may_type_these_names(name):
    assert name_problem(name) is None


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
        ("A letter.EML", "0.T.mailsort.EML", ""),
        ("17.a.eml,U=5:2,S", "17.T.mailsort.eml:2,S", "S"),
        ("17.a,S=9.eml", "17.T.mailsort,S=9.eml", ""),
    ],
)
def test_a_fresh_name_keeps_arrival_sizes_and_flags_but_no_uid(old, new, flags):
    assert (fresh_name(old, "T"), flags_of(old), flags_of(new)) == (new, flags, flags)


def test_the_unique_part_survives_flags_and_syncers():
    assert {unique_part(name) for name in ("1.a.h", "1.a.h:2,S", "1.a.h,U=4:2,", "1.a.h,S=9,U=7:2,F")} == {
        "1.a.h"
    }
