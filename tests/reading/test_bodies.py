import pytest

from mailsort.reading.parse import read_text
from mailsort.reading.parts import MAX_PLAIN_BYTES
from mailsort.reading.words import words_of
from tests.reading.samples import (
    HEAD,
    MIXED,
    PLAIN,
    attachment,
    encoded_part,
    multipart,
    part,
    read,
    read_body,
)


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("Schöne Grüße aus München", "latin-1", ""),
        ("Schöne Grüße aus München", "utf-8", "us-ascii"),
        ("It’s “only” 5 €", "cp1252", "ISO-8859-1"),
        ("朱镕基的会议通知", "gbk", "gb2312"),
        ("会議のお知らせ", "iso2022_jp", "iso-2022-jp"),
        ("会議①のお知らせ", "cp932", "shift_jis"),
        ("회의 안내 똠", "cp949", "euc-kr"),
        ("회의 안내 똠", "cp949", "ks_c_5601-1987"),
        ("สวัสดี", "cp874", "windows-874"),
        ("會議通知", "big5", "big5"),
        ("Привет, как дела", "koi8-r", "x-unknown"),
        ("Grüße\nNoor", "utf-16", "utf-16"),
        ("Grüße", "utf-16-be", "UTF-16BE"),
    ],
)
def test_charsets(text, codec, label):
    raw = HEAD + encoded_part(f'text/plain; charset="{label}"', text.encode(codec))
    assert read(raw, read_text) == text


@pytest.mark.parametrize(
    ("codec", "texts"),
    [
        ("latin-1", "Grüße|GRÜßE|Öl|Süße Grüße|Rechnung März|déjà vu|Où ?|Çà et là|«Été»|créée|À côté"),
        ("latin-1", "¿Él?|Ñandú|¡Año nuevo!|Sí, sí|PROMOÇÃO|Æsir|20 °C"),
        ("cp1252", "déjà vu…|“Où” – l’été"),
        ("utf-8", "Grüße|déjà vu|está|Noël|Ñandú"),
        ("cp1251", "Новости Linux"),
        ("gbk", "A股行情|我的iPhone"),
        ("big5", "你好"),
        ("cp932", "テスト"),
    ],
)
def test_a_word_or_two_with_no_label_is_read_right_in_subject_and_body(codec, texts):
    for text in texts.split("|"):
        raw = b"Subject: %s\n\n%s" % ((text.encode(codec),) * 2)
        assert (read(raw).subject, read(raw, read_text)) == (text, text)


def test_the_markup_of_enriched_text_is_not_words():
    text = part("text/enriched", "<color><param>red</param><bold>Water</bold></color> plot <<14")
    for content in (text, multipart("mixed", text)):
        assert read(HEAD + content, read_text) == "Water plot <14"


def test_one_bad_byte_or_our_own_cut_spoils_nothing_else():
    assert read_body("Grüße ".encode() + b"\xff" + " Köln".encode()).words == "grüße köln"
    for content_type in "text/plain; charset=utf-8", "text/plain":
        assert read_body("x" + "ü" * MAX_PLAIN_BYTES, content_type).words.startswith("xüü")


@pytest.mark.parametrize(
    "parameter",
    ["charset=koi8-r (Russian)", "charset*=us-ascii'en'koi8%2Dr", 'charset*0="koi8";\n charset*1="-r"'],
)
def test_a_charset_may_have_a_comment_or_be_encoded(parameter):
    # Too short to be detected.
    assert read_body("да".encode("koi8-r"), f"text/plain; {parameter}").words == "да"


@pytest.mark.parametrize(
    "parameter",
    ['boundary*0="=_mi";\n boundary*1="xed"', "boundary*=us-ascii''%3D_mixed", 'boundary="=_mixed" (ours)'],
)
def test_a_boundary_may_have_a_comment_or_be_encoded(parameter):
    assert read(MIXED.replace(b'boundary="=_mixed"', parameter.encode())) == read(MIXED)


@pytest.mark.parametrize("text", ["water plot", "water plots", "water plot 1"])
@pytest.mark.parametrize("footer", ["-- \nPlots list", "\n____\nPlots list", "\nSent through the plots list"])
def test_a_footer_after_a_base64_body_is_not_decoded_with_it(text, footer):
    assert read(HEAD + encoded_part("text/plain", text.encode()) + footer.encode(), read_text) == text


@pytest.mark.parametrize("body", ["d2F0ZXIgcGxvdA", "d2F0 ZXIg\n!cGxvdA==\n", "d2F0ZXIgcGxvdCAgd"])
def test_broken_base64(body):
    assert read(HEAD + part("text/plain", body, "Content-Transfer-Encoding: Base64")).words == "water plot"


def test_flowed_lines_are_joined_within_a_quote_level():
    raw = HEAD + part("text/plain; format=flowed; DelSp=Yes", "> green \n> house  \nwheel \nbarrow\n-- \nAda")
    assert read(raw, read_text) == "> greenhouse \nwheelbarrow\n-- \nAda"


def test_alternatives_count_once_and_attachments_by_name():
    message = read(MIXED)
    assert (message.words, message.attachments) == ("the rota", ("rota.pdf",))


def test_a_stub_or_a_list_footer_does_not_hide_the_html():
    page = part("text/html", "<p>Seed potatoes are back in stock, and onion sets arrive next week.</p>")
    stub = part("text/plain", "View this in your browser https://example.com/" + "x" * 500)
    assert read(HEAD + multipart("alternative", stub, page)).words.startswith("seed potatoes")
    assert read(HEAD + multipart("mixed", page, part("text/plain", "Plots"))).words.startswith(
        "seed potatoes"
    )


@pytest.mark.parametrize(
    "parameter",
    [
        "filename*=utf-8''Gr%C3%BC%C3%9Fe.pdf",
        "filename*0*=iso-8859-1'de'Gr%FC;\n filename*1*=%DFe.pdf",
        'filename="=?utf-8?q?Gr=C3?= =?utf-8?q?=BC=C3=9Fe.pdf?="',
        'filename="Grüße.pdf"',
    ],
)
def test_file_names(parameter):
    named = part("application/pdf", "", f"Content-Disposition: attachment; {parameter}")
    assert read(HEAD + multipart("mixed", named)).attachments == ("Grüße.pdf",)


def test_signatures_pictures_and_nameless_parts_are_not_attachments():
    page = multipart("related", part("text/html", "Hello"), part("image/png; name=logo.png", ""))
    nameless = [
        part("image/png", "", "Content-ID: <a@b>"),
        part("text/csv", "", "Content-Disposition: attachment"),
    ]
    signature = part("application/pkcs7-signature; name=smime.p7s", "")
    mixed = multipart("mixed", page, *nameless, attachment("signature.asc"))
    message = read(HEAD + multipart("signed", mixed, signature))
    assert (message.words, message.attachments) == ("hello", ())


ARMOUR = "-----BEGIN PGP MESSAGE-----\n\nhQEMA1\n-----END PGP MESSAGE-----\n"


@pytest.mark.parametrize(
    "body",
    [
        multipart("encrypted", part("application/pgp-encrypted", "Version: 1"), attachment("secret.gpg")),
        encoded_part("application/pkcs7-mime; name=smime.p7m", b"secret"),
        part("text/plain", ARMOUR),
    ],
)
def test_encrypted_mail_gives_only_its_headers(body):
    message = read(HEAD + body)
    assert (message.subject, message.words, message.attachments) == ("Allotment rota", "", ())


@pytest.mark.parametrize("enclosed", [part("message/rfc822", PLAIN), encoded_part("message/global", PLAIN)])
def test_an_enclosed_message_is_a_quote(enclosed):
    message = read(HEAD + multipart("mixed", part("text/plain", "See this"), enclosed))
    assert message.words == "see this"
    assert message.quoted_words.startswith("could you water")


def test_text_and_names_after_a_large_attachment_are_found():
    parts = attachment("survey.pdf", 2_000_000), part("text/plain", "The survey"), attachment("map.pdf")
    message = read(HEAD + multipart("mixed", *parts))
    assert (message.words, message.attachments) == ("the survey", ("survey.pdf", "map.pdf"))


def test_a_boundary_that_never_appears_leaves_plain_text():
    assert read_body("Just text", "multipart/mixed; boundary=gone").words == "just text"


def test_html_is_laid_out_as_text():
    page = """<head><title>Shop</title><style>p {}</style></head>
        <div style="DISPLAY: none">Hurry</div><span class="preheader">Last chance</span><!-- note -->
        <p><b>W</b>heel<a href="https://example.com/t">barrows</a>
        &amp; forks<br>on sale</p><table><tr><td>Fork<td>9&euro;</table><pre>a\nb</pre>"""
    text = read(HEAD + part("text/html", page), read_text)
    assert text == "Wheelbarrows & forks\non sale\n\nFork 9€\n\na\nb"


@pytest.mark.parametrize(
    "quote", ["<blockquote><p>Friday?</blockquote>", '<div class="gmail_quote">Friday?</div>']
)
def test_html_quotes(quote):
    message = read_body(f"<div>Yes</div>{quote}Gladly", "text/html")
    assert (message.words, message.quoted_words) == ("yes gladly", "friday")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Order #A17, naïve CAFE\u0301", ["order", "a17", "naïve", "café"]),
        ("green\u00adhouse\u00a0—shed", ["greenhouse", "shed"]),
        ("会议通知。ＯＫ", ["会议", "议通", "通知", "ok"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
    ],
)
def test_words_in_any_script(text, words):
    assert words_of(text) == words
    assert words_of(text, 1) == words[:1]


OFFER = "Seed potatoes are back in stock, and onion sets arrive before Easter."
PAGE = f"<html><style>td {{ margin: 0 }}</style><body><p>{OFFER}</p><p>Unsubscribe</p></body></html>"


@pytest.mark.parametrize(
    "plain",
    [
        PAGE,
        f"td {{ margin: 0 }}\n{OFFER}",
        OFFER.replace(" ", "&nbsp;"),
        "Your program cannot show this message. Please follow the link. Unsubscribe\n" * 60,
        " \n",
    ],
    ids=["source", "style sheet", "entities", "long stub", "blank"],
)
def test_the_html_is_read_if_the_plain_part_is_markup_or_a_stub(plain):
    related = multipart("related", part("text/html", PAGE), part("image/png", ""))
    for parts in ([part("text/plain", plain), related], [part("text/html", PAGE), part("text/plain", plain)]):
        assert read(HEAD + multipart("alternative", *parts), read_text) == f"{OFFER}\n\nUnsubscribe"


@pytest.mark.parametrize("page", [PAGE, "<img src='offer.png'>"])
def test_the_plain_part_is_read_if_it_says_the_same_or_the_html_nothing(page):
    parts = part("text/plain", f"* {OFFER}"), part("text/html", page)
    assert read(HEAD + multipart("alternative", *parts), read_text) == f"* {OFFER}"


def test_a_page_that_calls_itself_plain_is_laid_out_but_a_question_about_tags_is_not():
    assert read_body(PAGE).words.startswith("seed potatoes")
    assert read_body("Why <b>this</b>?").words == "why b this b"


CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
ATTENDEE;CN="Noor":mailto:noor@example.net
SUMMARY;ALTREP="cid:1";LANGUAGE=en:Work party
DESCRIPTION:Bring forks\\, spades\\nand glo
 ves
BEGIN:VALARM
DESCRIPTION:Reminder
END:VALARM
END:VEVENT
END:VCALENDAR
"""


@pytest.mark.parametrize(
    "body",
    [
        part("text/calendar", CALENDAR),
        multipart("alternative", part("text/plain", ""), part("text/calendar", CALENDAR)),
        multipart(
            "mixed", encoded_part("application/ics", CALENDAR.encode(), "Content-Disposition: attachment")
        ),
        multipart(
            "mixed", part("text/plain", "Bring forks, spades and gloves"), part("text/calendar", CALENDAR)
        ),
    ],
)
def test_an_invitation_gives_its_summary_and_description_once(body):
    assert read(HEAD + body).words == "work party bring forks spades and gloves"
