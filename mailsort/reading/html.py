"""HTML to the plain text that its sender would have written, with quotes behind ">"."""

import re
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

MAX_TAGS = 6000
MAX_ATTRIBUTES = 100
"""The parser takes time in proportion to the square of the nesting, and of one tag's attributes."""

_TAG_START = re.compile("<")
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?>\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)|)"""
_TAG = re.compile(
    rf"</?[A-Za-z][^\s/>]*+(?:{_ATTRIBUTE}){{0,{MAX_ATTRIBUTES}}}(?P<excess>{_ATTRIBUTE})?", re.ASCII
)
# Left open, these are copied into every later paragraph, which can take gigabytes. A span is not.
_FORMATTING = r"(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])"
_FORMATTING_START = re.compile(f"<{_FORMATTING}", re.IGNORECASE)
_FORMATTING_END = re.compile(f"</{_FORMATTING}", re.IGNORECASE)

_UNSEEN = frozenset({"head", "script", "style", "title", "svg", "select", "iframe", "noframes", "xml"})
_HIDING_STYLE = re.compile(
    r"display\s*+:\s*+none|visibility\s*+:\s*+hidden|(?:opacity|max-height)\s*+:\s*+0(?![.\d])", re.IGNORECASE
)
_QUOTE_CLASS = re.compile(r"(?:gmail|protonmail)_quote|yahoo_quoted")
_PARAGRAPHS = {"p", "blockquote", "pre", "table", "ul", "ol", "dl", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_LINES = {"div", "tr", "li", "dt", "dd", "center", "section", "article", "header", "footer", "address"}
_LINE_BREAKS = dict.fromkeys(_PARAGRAPHS, 2) | dict.fromkeys(_LINES, 1)

_MARKUP = re.compile(
    r"</(?:a|p|div|span|td|table|body|html|b|font)>|<br ?/?>|&(?:nbsp|zwnj|#\d{2,5});"
    r"|\{\s*+[a-z-]{3,30}+ ?:[^{}]{1,500}+\}"
)
_MARKUP_SOUGHT = 4000
_NOT_SHOWN = re.compile(
    r"<(?:(style|script|title|xml)\b.*?</\1|!--.*?--(?=>))?[^>]*+>", re.DOTALL | re.IGNORECASE
)
_LONG_WORD = re.compile(r"(?<![&\w])[^\W\d_]{5,8}+")
_WORDS_COMPARED = 20
_CHARACTERS_COMPARED = 3000


def has_markup(text: str) -> bool:
    """Whether what should be plain text starts with tags, entities or a style sheet."""
    start = text[:_MARKUP_SOUGHT]
    return any(map(start.__contains__, ("</", "<br", "&", "{"))) and bool(_MARKUP.search(start))


def says_the_same(plain: str, html: str) -> bool:
    """Whether `plain` renders the page and is neither markup nor a stub, by a sample of the page's words."""
    if has_markup(plain):
        return False
    words = _LONG_WORD.findall(" ".join(_NOT_SHOWN.sub(" ", html).split())[:_CHARACTERS_COMPARED])
    sample = words[:: len(words) // _WORDS_COMPARED + 1]
    plain = plain.lower()
    return 2 * sum(word.lower() in plain for word in sample) > len(sample)


def html_to_text(html: str) -> str:
    """Lays a page out as lines, without what is hidden."""
    html = _FORMATTING_END.sub("</span", _FORMATTING_START.sub("<span", _within_limits(html)))
    try:
        body = LexborHTMLParser(html).body
    except SelectolaxError as error:  # Any text is valid HTML, so it can only have been refused memory.
        raise MemoryError from error
    page = _Page()
    # A stack, as pages nest deeper than Python recurses. A number stands for the breaks that end a block.
    pending: list[tuple[LexborNode | int, bool, bool]] = [(body, False, False)] if body else []
    while pending:
        node, quoted, preformatted = pending.pop()
        if isinstance(node, int):
            page.end_block(node)
        elif node.is_text_node:
            page.write(node.text_content or "", quoted=quoted, preformatted=preformatted)
        elif (tag := node.tag) == "br":
            page.end_line()
        elif node.is_element_node and tag not in _UNSEEN and not _is_hidden(attributes := node.attributes):
            if breaks := _LINE_BREAKS.get(tag or ""):
                page.end_block(breaks)
                pending.append((breaks, False, False))
            elif tag in ("td", "th"):
                page.write(" ", quoted=quoted, preformatted=False)
            quoted = quoted or tag == "blockquote" or bool(_QUOTE_CLASS.search(attributes.get("class") or ""))
            children = reversed(list(node.iter(include_text=True)))
            pending += [(child, quoted, preformatted or tag == "pre") for child in children]
    page.end_block(1)
    return "\n".join(page.lines).strip()


def _within_limits(html: str) -> str:
    if html.count("<") > MAX_TAGS:
        html = html[: next(islice(_TAG_START.finditer(html), MAX_TAGS, None)).start()]
    return html[: next((tag.start() for tag in _TAG.finditer(html) if tag["excess"]), None)]


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    return (
        "hidden" in attributes
        or "preheader" in (attributes.get("class") or "").split()
        or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
    )


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._quoted = False

    def write(self, text: str, *, quoted: bool, preformatted: bool) -> None:
        for number, line in enumerate(text.split("\n") if preformatted else (text,)):
            if number:
                self.end_line()
            if self._pieces or line.strip():
                self._pieces.append(line)
                self._quoted = quoted

    def end_line(self) -> None:
        line = " ".join("".join(self._pieces).split())
        self._pieces.clear()
        if line or (self.lines and self.lines[-1]):
            self.lines.append(f"> {line}" if line and self._quoted else line)

    def end_block(self, breaks: int) -> None:
        if self._pieces:
            self.end_line()
        if breaks > 1:
            self.end_line()
