"""Matching rules, and what front ends do with them."""

import random

import pytest

from mailsort import locations
from mailsort.config import Rule, load_config
from mailsort.errors import MailsortError
from mailsort.filing.rule_editing import add_rule, remove_rule
from mailsort.filing.rulebook import count_matches, suggest_rules
from mailsort.filing.rules import Rules
from mailsort.mailbox.opening import open_mailbox
from mailsort.mailbox.roles import roles_of
from mailsort.reading.parse import read_message
from tests.filing.rule_cases import CASES, RELAYED
from tests.filing.topics import about, arrive, configure, folder_of, sort
from tests.mail import compose, deliver, make_folder, make_maildir


@pytest.fixture
def maildir(tmp_path):
    return make_maildir(tmp_path / "Mail", "A", "B")


def ruled(root, rules, **headers):
    configure(f"rules = [{rules}]")
    mailbox, path = open_mailbox(root), str(deliver(root / "INBOX", compose(**headers)))
    return Rules(mailbox.config.rules, roles_of(mailbox, "INBOX")).folder_for(read_message(path), path)


@pytest.mark.parametrize(("conditions", "headers", "matches"), CASES)
def test_conditions(maildir, conditions, headers, matches):
    assert ruled(maildir, f'{{{conditions}, folder = "A"}}', **headers) == ("A" if matches else None)


@pytest.mark.parametrize(
    ("wider", "narrower"),
    [
        ('list = "singers.groups.example"', 'sender = "ida@fenn.example"'),
        ('sender = "singers@groups.example"', 'sender = "ida@fenn.example"'),
        ('sender = "ida@fenn.example"', 'domain = "example", subject = "hello"'),
        ('sender = "*@fenn.example"', 'list = "singers.groups.example"'),
        ('domain = "example"', 'domain = "fenn.example"'),
        ('recipient = "me@example.org"', 'domain = "example"'),
    ],
)
def test_the_narrower_rule_wins_wherever_it_stands(maildir, wider, narrower):
    rules = f'{{{wider}, folder = "A"}}, {{{narrower}, folder = "B"}}'
    assert ruled(maildir, rules, x_original_from="ida@fenn.example", **RELAYED) == "B"


def test_a_rule_may_name_the_archive_but_not_the_trash(root):
    for name in ("Archive", "Trash"):
        make_folder(root / name)
    configure('rules = [{subject = "keep", folder = "archive"}, {subject = "bin", folder = "Trash"}]')
    mail = [arrive(root, "Bank", subject=subject) for subject in ("keep", "bin")]
    sort(root)
    assert [folder_of(root, each) for each in mail] == ["Archive", "INBOX"]


def test_every_suggestion_matches_its_message_and_is_counted(unlearned):
    deliver(make_folder(unlearned / "Trash"), about("Bank"))
    path = deliver(
        unlearned / "INBOX",
        about("Bank", subject="Re: Bill 17* for May", to="me+b@example.org", list_id="<l.x>"),
    )
    found = count_matches(open_mailbox(unlearned), suggest_rules(read_message(str(path)), "bank"))
    assert {each.conditions: dict(each.folders) for each in found} == {
        "list l.x": {"INBOX": 1},
        "plus-address b": {"INBOX": 1},
        "sender office@bank.example": {"Bank": 12, "INBOX": 1},
        "domain bank.example": {"Bank": 12, "INBOX": 1},
        'sender office@bank.example and subject "Bill * for May"': {"INBOX": 1},
        'subject "Bill * for May"': {"INBOX": 1},
        "recipient me+b@example.org": {"INBOX": 1},
    }
    assert all(each.usable for each in found)


NEW = Rule("B", sender="a@b.example", subject='"\\\n]] \x1b = é', header={"X-A": "b"})


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# mine\nkeep_misc = true  # no bin",
        '[keys]\nquit = "x"\n',
        'Rules = [\n    { list = "l", folder = "A" },  # first\n]\n\n# last\nhold = false\n',
        'rules = [{list = "l", folder = "A"}]\n',
        "rules = []\n",
        '[[rules]]\nlist = "l"  # first\nfolder = "A"\n\n[keys]\nquit = "x"\n',
        '\ufeff# Windows\r\n[[rules]]\r\nlist = "l"\r\nfolder = "A"\r\n',
    ],
)
def test_adding_and_removing_a_rule_leaves_the_rest_of_the_file(maildir, text):
    configure(text)
    path, before = locations.config_file(), open_mailbox(maildir)
    assert add_rule(before, NEW).config.rules == load_config(path).rules == (*before.config.rules, NEW)
    written = iter(path.read_bytes().decode())
    assert all(character in written for character in text), "something was dropped or reordered"
    assert remove_rule(before, NEW).config == load_config(path) == before.config


def test_any_text_comes_back_from_the_file_as_it_was(maildir):
    chance, characters = random.Random(0), "a \"'\\#=[]{},.\n\r\t\0\x1b\x7f\x85\u2028é😀"
    mailbox = open_mailbox(maildir)
    for start in ("", "rules = []"):
        configure(start)
        rules = [Rule("A", subject=f"{n}{''.join(chance.choices(characters, k=8))}") for n in range(20)]
        for rule in rules:
            add_rule(mailbox, rule)
        assert list(load_config(locations.config_file()).rules) == rules


def test_the_same_conditions_get_the_new_folder_through_a_link(maildir, tmp_path):
    (kept := tmp_path / "dotfiles.toml").write_text('rules = [{ list = "l", Folder = "A" }]  # mine\n')
    kept.chmod(0o600)
    configure("")
    locations.config_file().unlink()
    locations.config_file().symlink_to(kept)
    add_rule(open_mailbox(maildir), Rule("B", list="l"))
    assert kept.read_text() == 'rules = [{ list = "l", Folder = "B" }]  # mine\n'
    assert kept.stat().st_mode & 0o777 == 0o600


def test_a_file_with_a_mistake_is_not_touched(maildir):
    mailbox = open_mailbox(maildir)
    configure("rules = [")
    with pytest.raises(MailsortError, match="not valid TOML"):
        add_rule(mailbox, NEW)
    assert locations.config_file().read_text() == "rules = ["
