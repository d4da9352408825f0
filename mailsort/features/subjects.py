"""What a subject line says apart from its prefixes."""

import re

# What mail programs put before a reply or a forward, in the languages that they are translated into.
_REPLY_WORDS = """re r aw antw antwort antwoord sv svar vs vast vastaus res resp réf rép rif ref
odp odpověď odg ats atb vá válasz ynt yan yanıt bls balas tl отв ответ відп отг одг απ σχετ
השב תשובה رد پاسخ उत्तर ตอบ ตอบกลับ
回复 回覆 答复 答覆 返信 회신 답장
fw fwd wg tr rv enc i doorst vb vl fs pd továbbítás ilt i̇lt trs пересл πρθ הועבר 转发 轉寄 轉發 転送 전달"""
_REPLY_PHRASES = ("trả lời", "chuyển tiếp", "إعادة توجيه")
_REPLY = "|".join((*_REPLY_WORDS.split(), *_REPLY_PHRASES))
_COUNT = r"(?:\[\d+\]|\(\d+\)|[\^*]?\d+)"
# What gateways put before mail from outside, or that they suspect.
_WARNING = (
    r"(?:ext|extern\w{0,2}|esterno|ekstern|caution|warning|spam|suspected spam|suspicious|unverified|secure)"
)
_WARNING += r"(?: e-?mail| mail| sender| message)?"
_TAG = rf"\[[^\]]{{0,60}}\]|【[^】]{{0,30}}】|[*(<{{]++ ?{_WARNING}\??+ ?[*)>}}]++|{_WARNING} ?(?::|- )"
_PREFIXES = re.compile(
    rf"(?:\s*(?:((?:{_REPLY})\.?\s?{_COUNT}?\s?[:：])|(?:{_TAG})(?: ?[:-] )?))*\s*", re.IGNORECASE
)


def topic_of(subject: str) -> tuple[str, bool]:
    """The subject without `Re:` and tags of lists or gateways, and whether it marks a reply or a forward."""
    prefixes = _PREFIXES.match(subject)
    assert prefixes
    return subject[prefixes.end() :].rstrip(), prefixes[1] is not None
