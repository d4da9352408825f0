"""Tells what the sender wrote from what they quoted, and drops what nobody reads.

Patterns that see the whole text start with a literal, mostly a line break, so that the search skips from
line to line. Their repeats are possessive or bounded, so that no text makes one backtrack far.
Groups are atomic instead, as Python before 3.11.5 gets a possessive repeat of a group wrong.
"""

import re

MAX_CHARACTERS = 16_000
MAX_OWN_CHARACTERS = 8000
MAX_QUOTED_CHARACTERS = 4000
MAX_FOOTER_CHARACTERS = 1200

_ARMOUR = re.compile(
    r"-----BEGIN (?:PGP SIGNED MESSAGE-----(?:\n[ >]*+Hash:.*+)?"
    r"|[A-Z0-9 ]{3,40}+-----(?s:.*?)(?:-----END .*+|\Z))"
)
# Full lines of base64 or uuencode, with the short line that ends them.
_ENCODED_LINES = re.compile(
    r"\n(?:[A-Za-z0-9+/]{60,}+=*+|M[!-`]{60}|M[ -`]{60}(?=\nM))(?=\n|\Z)"
    r"(?:\n[A-Za-z0-9+/]{60,}+=*+$|\nM[ -`]{60}$)*(?:\n[A-Za-z0-9+/]*+=++$)?",
    re.MULTILINE,
)

_FROM = "From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人"
_TO = "To|An|À|Para|A|Aan|Till|Til|Do|Кому|收件人|宛先"
_SENT = (
    "Sent|Date|Gesendet|Datum|Envoyé|Enviado(?: el)?|Inviato|Verzonden|Skickat|Отправлено|发送时间|送信日時"
)
_SUBJECT = "Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Emne|Temat|Тема|主题|件名"
_COLON = r" ?[:：]"
_EARLIER_MESSAGE = re.compile(
    r"\n[ \t*]*+(?:"
    r"-{3,}+ ?(?i:original|forwarded|urspr|weitergel|message (?:d'o|d’o|tr)|mensa[jg]e|messaggio|oorspr).*+"
    r"|Begin forwarded message:"
    rf"|(?=(?:{_FROM}|To){_COLON}.*+(?:\n.*+){{0,6}}?\n[ \t*]*+(?:{_SUBJECT}){_COLON})"
    r")"
)
# A long list of recipients goes on over unmarked lines, up to the next field.
_ROUTING_LINE = re.compile(
    rf"\n[ \t>*]*+(?:(?:To|[Cc]c):.*+(?>(?:\n[^:\n]++$){{1,30}})(?=\n[ \t>*]*+(?:[Cc]c|Subject):)"
    rf"|(?:{_FROM}|{_TO}|{_SENT}|[Cc][Cc]|Reply-To|Sent by){_COLON}.*+|(?:{_SUBJECT}){_COLON}"
    r"|-{3,}+ ?(?:Original|Forwarded).*+|\S++ mailing list(?: --.*+)?$|To unsubscribe.*+)",
    re.MULTILINE,
)
# A line that also ends in a bar is a row of a table.
_QUOTED_LINE = r"\n[ \t]*+(?:>(?!From )|\|(?!.*\|$)|: ).*+"
_QUOTED_LINES = re.compile(f"({_QUOTED_LINE}(?:{_QUOTED_LINE})*)", re.MULTILINE)

_QUOTED_SIGNATURE = re.compile(r"\n(>[> ]{0,40}+)-- ?$(?:\n\1[^>\n].*+|\n>[> ]*+$){0,20}", re.MULTILINE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+m")
_PLACEHOLDER = re.compile(r"\[(?:cid:|image:|\[alternative HTML|Non-text portions)[^\]\n]{0,200}+\]")

_LINE_BEFORE_COLON = re.compile(
    # A long attribution starts on the line before.
    r"\n(?:[> ]*+(?:On|Am|Le|El|Il|Em|Op|In article) (?=.{0,60}\d).{0,200}+(?<![:.?!])\n|)"
    r".{0,300}+(?:(?<=[:：])|(?<=: ))$",
    re.MULTILINE,
)
_ATTRIBUTING = re.compile(
    r"wrote|writes|schrieb|écrit|escribió|scritto|escreveu|schreef|skrev|napisał|пишет|писал|写道|寫道|작성"
    r"|(?:@|\bat ).*>\)? ?(?:says|said)?[:：]"
)
_SIGNATURE = re.compile(r"\n(?:-- ?\n|_{30,}+\n(?=(?:.*+\n){0,5}.*+\Z)|Sent from my .{0,40}+\Z)")
_FOOTER_PHRASES = (
    *("unsubscribe", "opt out", "intended recipient", "you received this", "you are receiving this"),
    *("abbestellen", "abmelden", "désabonner", "désinscri", "darse de baja", "darte de baja"),
)
_LINK = re.compile(r"https?://([\w.-]*+)[!-~]*+")


def split_quotes(text: str) -> tuple[str, str]:
    """The sender's own text and the quoted text, without signature, footer, routing lines and link paths."""
    text = "\n" + text[:MAX_CHARACTERS]
    for noise in _ARMOUR, _ENCODED_LINES, _COLOUR_CODE, _PLACEHOLDER:
        text = noise.sub("", text)
    earlier = ""
    if match := _EARLIER_MESSAGE.search(text):
        text, earlier = text[: match.start()], "\n" + text[match.end() :]
    pieces = _QUOTED_LINES.split(text)
    own = _without_links(_without_attributions("".join(pieces[::2])).rstrip())
    quoted = "".join(pieces[1::2]) + earlier
    if quoted:
        quoted = _QUOTED_SIGNATURE.sub("", quoted[:MAX_QUOTED_CHARACTERS])
        quoted = _without_attributions(_ROUTING_LINE.sub("", quoted))
    return _without_footer(own)[:MAX_OWN_CHARACTERS], _without_links(quoted)


def _without_attributions(text: str) -> str:
    return _LINE_BEFORE_COLON.sub(_unless_attribution, text)


def _unless_attribution(match: re.Match[str]) -> str:
    line = match[0]
    return "" if line.endswith(("wrote:", "writes:")) or _ATTRIBUTING.search(line) else line


def _without_footer(text: str) -> str:
    """Drops a signature, and closing paragraphs of small print, but never the first paragraph."""
    opening = len(text) - len(text.lstrip())
    start = max(opening, len(text) - MAX_FOOTER_CHARACTERS)
    if signature := _SIGNATURE.search(text, start):
        text = text[: signature.start()]
    ending = text[start:].lower()
    if not any(map(ending.__contains__, _FOOTER_PHRASES)):
        return text
    first, *paragraphs = text[start:].split("\n\n")
    kept = [
        paragraph for paragraph in paragraphs if not any(map(paragraph.lower().__contains__, _FOOTER_PHRASES))
    ]
    return "\n\n".join([text[:start] + first, *kept])


def _without_links(text: str) -> str:
    """Keeps of the links only their hosts, each where it first appears."""
    if "://" not in text:
        return text
    seen = set()

    def new_host(link: re.Match[str]) -> str:
        host = "" if link[1] in seen else link[1]
        seen.add(host)
        return host.removeprefix("www.") + " "

    return _LINK.sub(new_host, text)
