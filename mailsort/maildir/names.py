"""Folder names: which are legal everywhere, which are special, and how IMAP spells them."""

import base64
import re
import unicodedata

BIN = "miscellaneous"
INBOX = "INBOX"
MAX_NAME_LENGTH = 40

_RESERVED = {"cur", "new", "tmp", "inbox"}
_LEGAL = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9 -]*[A-Za-z0-9])?")
_SHIFTED = re.compile(r"&([A-Za-z0-9+,]*)-")
_SENT = """sent|sent items|sent mail|sent messages|sentmail|outbox|gesendet|gesendete elemente
|gesendete objekte|gesendete nachrichten|postausgang|envoyés|éléments envoyés|messages envoyés|enviados
|enviadas|elementos enviados|itens enviados|e-mails enviados|inviati|inviata|posta inviata|verzonden
|verzonden items|verzonden berichten|skickat|skickade|sendt|sendt post|sendte elementer|lähetetyt|wysłane
|elementy wysłane|odeslané|odeslaná pošta|elküldött|elküldött elemek|gönderilmiş öğeler|gönderilenler
|отправленные|надіслані|απεσταλμένα|已发送|已发送邮件|寄件備份|送信済み|送信済みメール|送信済みアイテム|보낸편지함"""
_DRAFTS = """draft|drafts|templates|entwürfe|entwurf|brouillons|borradores|rascunhos|bozze|concepten|utkast
|kladder|luonnokset|robocze|wersje robocze|kopie robocze|koncepty|piszkozatok|taslaklar|черновики|чернетки
|πρόχειρα|草稿|草稿箱|下書き|임시보관함"""
_TRASH = """trash|bin|deleted|deleted items|deleted messages|papierkorb|gelöscht|gelöschte elemente
|gelöschte objekte|corbeille|éléments supprimés|papelera|elementos eliminados|lixeira|lixo|itens excluídos
|cestino|posta eliminata|prullenbak|prullenmand|verwijderde items|papperskorg|papperskorgen|papirkurv
|slettet post|roskakori|kosz|elementy usunięte|koš|kuka|çöp kutusu|корзина|удаленные|кошик|已删除|已删除邮件
|垃圾桶|ゴミ箱|削除済みアイテム|휴지통"""
_JUNK = """junk|junk mail|junk email|junk e-mail|spam|bulk mail|spamverdacht|unerwünscht|indésirables
|courrier indésirable|pourriel|correo no deseado|no deseado|lixo eletrônico|posta indesiderata|ongewenst
|ongewenste e-mail|skräppost|søppelpost|uønsket mail|roskaposti|wiadomości-śmieci|nevyžádaná pošta
|levélszemét|gereksiz|спам|нежелательная почта|垃圾邮件|垃圾郵件|迷惑メール|스팸|스팸함"""
_ARCHIVE = """archive|archives|archived|all mail|archiv|alle nachrichten|tous les messages|archivo|archivados
|todos|arquivo|arquivo morto|todos os e-mails|archivio|tutti i messaggi|archief|alle e-mail|arkiv|arkisto
|archiwum|archívum|arşiv|архив|вся почта|архів|归档|存档|所有邮件|封存
|アーカイブ|すべてのメール|보관함|전체보관함"""


def _fold(name: str) -> str:
    """One spelling for any case, accents and spacing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


_ARCHIVES = set(map(_fold, _ARCHIVE.split("|")))
_NOT_FOR_KEEPING = set(map(_fold, "|".join((_SENT, _DRAFTS, _TRASH, _JUNK)).split("|")))


def is_special_name(name: str) -> bool:
    """Whether one level of a name means Sent, Drafts, Trash, Junk or Archive."""
    folded = _fold(name)
    return folded in _NOT_FOR_KEEPING or folded in _ARCHIVES


def is_sent_folder(folder: str) -> bool:
    return _has_level(folder, _SENT)


def is_refuse_folder(folder: str) -> bool:
    """Whether it is Trash or Junk."""
    return _has_level(folder, f"{_TRASH}|{_JUNK}")


def _has_level(folder: str, names: str) -> bool:
    return not set(map(_fold, names.split("|"))).isdisjoint(map(_fold, re.split(r"[/.]", folder)))


def is_special_folder(folder: str) -> bool:
    """Also true of what lies in such a folder, except for topics in an archive: `Archive/Taxes`."""
    levels = [_fold(level) for level in re.split(r"[/.]", folder)]
    undated = [level.rstrip("0123456789") for level in levels if not level.isdigit()] or [""]
    return (
        undated[-1] in _ARCHIVES
        or not _NOT_FOR_KEEPING.isdisjoint(levels)
        # Gmail's Starred and Important are views of mail that lives elsewhere.
        or folder.startswith(("[Gmail]", "[Google Mail]"))
    )


def legal_name(text: str) -> str:
    """The nearest name that every layout, syncer and server accepts, or "" if nothing is left."""
    from anyascii import anyascii

    name = re.sub(r"['`]", "", anyascii(text))
    name = re.sub(r"[^A-Za-z0-9]+", lambda gap: " " if " " in gap[0] else "-", name).strip(" -")
    name = name[:MAX_NAME_LENGTH].rstrip(" -")
    return f"{name}-mail" if name.lower() in _RESERVED or is_special_name(name) else name


def name_problem(name: str) -> str | None:
    """Why a new folder cannot be called `name`, as a sentence."""
    if not name:
        return "A folder needs a name."
    if len(name) > MAX_NAME_LENGTH:
        return f"A name can have at most {MAX_NAME_LENGTH} characters."
    if not _LEGAL.fullmatch(name):
        return "A name can have only unaccented letters and digits, with spaces or hyphens between them."
    if name.lower() in _RESERVED or is_special_name(name):
        return f"Mail programs reserve the name {name}."
    return None


def from_imap(name: str) -> str:
    """Decodes modified UTF-7 (RFC 3501, 5.1.3). Any other name stays as it is."""

    def decode(shifted: re.Match[str]) -> str:
        text = base64.b64decode(shifted[1] + "==", b"+,").decode("utf-16-be")
        if any(map(str.isascii, text)):
            raise ValueError("ASCII is never encoded")
        return text or "&"

    try:
        return unicodedata.normalize("NFC", _SHIFTED.sub(decode, name))
    except ValueError:
        return name
