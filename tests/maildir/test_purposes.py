import pytest

from mailsort.maildir.purposes import purposes_by_name

SPECIAL = {
    "sent": "Sent, INBOX/sent items, INBOX.Sent, Éléments envoyés, Elements envoyes, sent-mail-jan-2019, "
    "[Gmail]/Sent Mail, Archive/2019/Sent Items, GÖNDERİLMİŞ ÖĞELER, Old Sent, 送信済みﾒｰﾙ",
    "trash": "Borttagna objekt, Trash/Old, Trash/Archive, Trash (1), Deleted Items2, Корзина, 지운 편지함, "
    "العناصر المحذوفة, [gmail].bin, Koš, Work/Trash, 🗑 Trash, Deleted Messages (Old laptop)",
    "junk": "Bulk, Junk-E-Mail, Skräppost, Spam/Reported, Thư rác",
    "drafts": "Drafts, INBOX/Entwürfe, [Gmail]/Drafts",
    "archive": "Archives/2019, Archive/Taxes, 2019 Archive, Archiv_2018-2020, Archive Q1 2020, 2019年归档",
    "view": "[Gmail]/Starred, [gmail].important, [Google Mail]/Todos, All Mail, Starred",
    "server": "Snoozed, Scheduled, Calendar/Birthdays, Contacts, Sync Issues/Conflicts, Outbox, Kalender",
}


@pytest.mark.parametrize(
    ("folder", "purpose"),
    [(name, purpose) for purpose, names in SPECIAL.items() for name in names.split(", ")],
)
def test_special_folders_are_known_by_name(folder, purpose):
    assert purposes_by_name([folder]) == {folder: purpose}


@pytest.mark.parametrize(
    "folder",
    [
        "INBOX",
        "Sentinel",
        "f-sent",
        "2019",
        "???",
        "Todos",
        "Kos",
        "Old",
        "May 2019",
        "Important",
        "Projects/Templates",
        "Thesis/Drafts",
        "Code/bin",
        "INBOX/Calendar",
        "Lists/spamassassin",
        "news.admin.spam",
        "Trash collection",
    ],
)
def test_other_folders_are_ordinary(folder):
    assert not purposes_by_name([folder])


def test_an_ordinary_word_is_a_servers_beside_its_sent_folder():
    folders = ["Old job/Sent", "Old job/Drafts", "Old job/Calendar", "Old job/Clients", "Book/Drafts"]
    assert list(purposes_by_name(folders)) == folders[:3]
