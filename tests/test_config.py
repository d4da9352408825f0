import pytest

from mailsort import locations
from mailsort.config import Config, Rule, load_config
from mailsort.errors import MailsortError
from mailsort.mailbox.opening import open_mailbox, remember_maildir
from tests.mail import deliver, make_maildir
from tests.moving.plans import configure

CLEAN = """# Für Ada’s mail
layout = "nested"
sync_command = ["mbsync", "-c", "my rc"]
keep_misc = true

[[rules]]
sender = "ada@example.org"
folder = "Büro"
"""


def load(content):
    path = locations.config_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_config(path)


def test_no_file_and_an_empty_file_give_the_defaults():
    assert load_config(locations.config_file()) == load("") == Config()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\n"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("# F", "\ufeff# F"),
        ('"nested"', '"NESTED"'),
        ('"nested"', "' Nested '"),
        ("layout", "Layout"),
        ("keep_misc", "keep-misc"),
        ("sender", "SENDER"),
        ("true", '"true"\nprecision = "0.95"'),
        ('["mbsync", "-c", "my rc"]', "\"mbsync -c 'my rc'\""),
        ('["mbsync", "-c", "my rc"]', "\"mbsync\xa0-c\xa0'my rc'\""),
    ],
)
def test_other_spellings_mean_the_same(old, new):
    assert load(CLEAN.replace(old, new)) == Config(
        layout="nested",
        sync_command=("mbsync", "-c", "my rc"),
        keep_misc=True,
        rules=(Rule("Büro", sender="ada@example.org"),),
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("layout =", "layout\xa0="), "Line 2 has a no-break space"),
        (CLEAN.replace("true", "true\u200b"), "Line 4 has an invisible character"),
        (CLEAN.replace('"nested"', "“nested”"), "Line 2 has a curly quote"),
        (f"```toml\n{CLEAN}```", "Line 1 has a Markdown fence"),
        ('layout = "nested”', "Line 1 has a curly quote"),
        ('maildir = "Ada’s" x', "Correct the file"),
        ("layout = nested", 'Text needs "quotes"'),
        ("unsynced = True", "lower case"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ('layout = "round"', "'round' is not one of nested"),
        ('layuot = "nested"', "did you mean `layout`"),
        ("unsynced = true\nUnsynced = false", "`unsynced` is set twice"),
        ('unsynced = "no"', "`unsynced`: Expected `bool`"),
        ("precision = 95", "`precision`: Expected `float` <= 1"),
        ('after_move = "notmuch new && afew"', "not run by a shell"),
        ('after_move = "echo \'x"', "`after_move`: No closing quotation"),
        ('[[rules]]\nfolder = "A"', "needs a condition"),
        ('[[rules]]\nfolder = "A"\nsubject = " "', "`rules[0].subject`: It is empty"),
        ('[[rules]]\nfolder = "A"\nsubjcet = "x"', "did you mean `subject`"),
        ('[[rules]]\nfolder = "A"\nfrom = "a@b"\nsender = "c@d"', "`sender` is set twice"),
        ('[[rules]]\nfolder = "A"\nheader = {"X Spam" = "yes"}', "not the name of a header"),
        ("[folders]\nNews = {after_day = 3}", "did you mean `after_days`"),
        ("[folders]\nNews = {after_days = -1}", ">= 0"),
        ('moves = "remote"', "`moves`: 'remote' is neither"),
        ('[[servers]]\npassword_command = "a"\ntoken_command = "b"', "not both"),
        ("rules = " + "[" * 5000, "recursion"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_is_refused_with_its_cause(content, cause):
    with pytest.raises(MailsortError) as error:
        load(content)
    assert "config.toml" in error.value.message
    assert cause in f"{error.value.message} {error.value.advice}"


def test_one_string_stands_for_a_list_and_choices_have_any_case():
    config = load('never = "To do"\nmoves = "Local"\n[[servers]]\npassword-command = "pass show mail"')
    assert (config.never, config.moves) == (("To do",), "local")
    assert config.servers[0].password_command == ("pass", "show", "mail")


def test_keys_are_named_by_id_with_or_without_quotes():
    keys = load('[keys]\nreview.accept = "A"\n"home.quit" = ["q", "ctrl+q"]').keys
    assert keys == {"review.accept": "A", "home.quit": "q,ctrl+q"}


@pytest.mark.parametrize("spelling", ["~/Post", "$HOME/Post/", "Post"])
def test_the_maildir_is_found_from_any_directory(home, spelling):
    configure(f'maildir = "{spelling}"')
    make_maildir(home / "Post")
    assert open_mailbox().root == home / "Post"


def test_remembering_the_maildir_keeps_the_other_settings(home):
    before = load(CLEAN)
    remember_maildir(make_maildir(home / "Post"))
    assert (open_mailbox().root, open_mailbox().config.rules) == (home / "Post", before.rules)


def test_a_copy_of_synced_mail_that_is_declared_unsynced_needs_no_layout(home):
    deliver(make_maildir(home / "Mail") / "INBOX", name="1.copy,U=7:2,S")
    assert not open_mailbox().tree.account("INBOX").layout_known
    configure("unsynced = true")
    assert open_mailbox().tree.account("INBOX").layout_known
