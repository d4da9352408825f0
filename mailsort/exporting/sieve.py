"""A Sieve script (RFC 5228) that has the server file by the rules, and by the settled lists and senders."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mailsort.errors import MailsortError, UsageError
from mailsort.exporting.past import RuleRecord, Settled, survey_past
from mailsort.filing.account import FilingAccount
from mailsort.filing.rules import Condition, RuleField, conditions_of, wording
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Roles, account_roles, roles_of
from mailsort.progress import Progress, silently
from mailsort.server.spelling import server_names
from mailsort.text import counted, plain

MAX_SETTLED = 1000
"""Keeps the script well under the megabyte that Dovecot allows."""
_MAX_NAME = 320
_AUTHOR_HEADERS = ("x-original-from", "x-original-sender", "x-simplelogin-original-from")
_RECIPIENT_HEADERS = ("to", "cc", "delivered-to", "x-original-to")


class Script(NamedTuple):
    text: str
    warnings: list[str]


def sieve_script(mailbox: Mailbox, inbox: str | None = None, progress: Progress = silently) -> Script:
    """For the account that has `inbox`, which need not be named if there is only one."""
    roles = _account(mailbox, inbox)
    with mailbox.state() as state:
        past = survey_past(FilingAccount(mailbox, state, roles), progress)
    settled = [each for each in past.settled if _is_writable(each.name)][:MAX_SETTLED]
    folders = {record.folder for record in past.rules if record.folder} | {each.folder for each in settled}
    spelled = server_names(mailbox, sorted(folders - {roles.inbox}))
    names = {folder: each.name for folder, each in spelled.items()}
    blocks = [_rule_block(record, names) for record in past.rules]
    blocks += [_settled_block(each, names[each.folder]) for each in settled]
    if past.left_out:
        heading = "Left to mailsort, as their mail may have to wait in the inbox:"
        blocks.append("\n".join(map(_comment, (heading, *(name[:_MAX_NAME] for name in past.left_out)))))
    by_recipient = any(record.rule.recipient or record.rule.plus for record in past.rules)
    extensions = _strings(["fileinto", "envelope"] if by_recipient else ["fileinto"])
    head = f"# Written by `mailsort export sieve`. The first test that fits decides.\nrequire {extensions};"
    warnings = []
    if not (past.rules or settled):
        warnings.append("The script files nothing: there is no rule, and no list or sender is settled yet.")
    if guessed := [each.name for each in spelled.values() if not each.certain]:
        example = max(guessed, key=len)
        warnings.append(
            f"Check that the server spells folders like {example}. After `mailsort connect`, that is known."
        )
    return Script("\n\n".join([head, *blocks]) + "\n", warnings)


def _account(mailbox: Mailbox, inbox: str | None) -> Roles:
    if inbox:
        return roles_of(mailbox, mailbox.tree.resolve(inbox))
    match account_roles(mailbox):
        case []:
            raise MailsortError(f"{mailbox.root} has no inbox, so nothing is filed there.")
        case [only]:
            return only
        case several:
            inboxes = ", ".join(roles.inbox for roles in several)
            raise UsageError("Each account needs a script of its own.", f"Name one of: {inboxes}")


def _rule_block(record: RuleRecord, names: dict[str, str]) -> str:
    """A rule that the server cannot carry out still stops the script, or a later test would take its mail."""
    comments = [f"Your rule for the {wording(record.rule)}: {_record(record.total, record.right)}"]
    target = None if record.delayed else names.get(record.folder or "")
    if record.folder is None:
        comments.append(f"Its mail stays in the inbox, as none can be filed in {record.rule.folder}.")
    elif record.delayed:
        comments.append(f"Its mail is left to mailsort, as {record.folder} does not take mail at once.")
    elif target and record.urgent:
        comments.append(f"Urgent mail, such as {record.urgent:,} of those, does not wait in the inbox here.")
    return _block(comments, _joined("allof", map(_test, conditions_of(record.rule))), target)


def _settled_block(settled: Settled, target: str) -> str:
    if settled.is_list:
        test = _list_test([_literal(settled.name)])
    else:
        test = _joined("allof", [f'address :is "from" {_string(settled.name)}', 'not exists "list-id"'])
    what = "list" if settled.is_list else "sender"
    return _block([f"The {what} {settled.name}: {_record(settled.total, settled.right)}"], test, target)


def _block(comments: list[str], test: str, target: str | None) -> str:
    action = [f"    fileinto {_string(target)};"] if target else []
    return "\n".join([*map(_comment, comments), f"if {test} {{", *action, "    stop;", "}"])


def _record(total: int, right: int) -> str:
    return f"{counted(total, 'message')}, precision {100 * right // total}%" if total else "no past mail"


def _test(condition: Condition) -> str:
    patterns = [_wildcards(form) for pattern in condition.patterns for form in _casings(pattern)]
    keys = _strings(patterns)
    match condition.field:
        case RuleField.SUBJECT | RuleField.HEADER:
            return f"header :matches {_string(condition.header or 'subject')} {keys}"
        case RuleField.LIST:
            return _list_test(patterns)
        case RuleField.RECIPIENT | RuleField.PLUS:
            tests = [
                f"address :matches {_strings(_RECIPIENT_HEADERS)} {keys}",
                f'envelope :matches "to" {keys}',
            ]
        case _:
            # A list that rewrites From says "via" there, and names the author in another header.
            tests = [
                f'address :matches "from" {keys}',
                f"header :matches {_strings(_AUTHOR_HEADERS)} {_strings(_bare_or_bracketed(patterns))}",
                f'allof (header :contains "from" " via ", address :matches "reply-to" {keys})',
            ]
    return _joined("anyof", tests)


def _list_test(patterns: list[str]) -> str:
    """A list without a List-Id is named by its posting address, with a dot for the @."""
    posting = (f"*<mailto:{pattern.replace('.', '@', 1)}>*" for pattern in patterns)
    return f'header :matches ["list-id", "list-post"] {_strings([*_bare_or_bracketed(patterns), *posting])}'


def _bare_or_bracketed(patterns: list[str]) -> list[str]:
    return [form for pattern in patterns for form in (f"*<{pattern}>*", pattern)]


def _casings(pattern: str) -> Iterator[str]:
    """Sieve ignores the case of ASCII letters only."""
    yield pattern
    if not pattern.isascii():
        yield from (pattern.lower(), pattern.title(), pattern.upper())


def _joined(operator: str, tests: Iterable[str]) -> str:
    first, *rest = tests
    lines = ",\n".join((first, *rest)).replace("\n", "\n    ")
    return f"{operator} (\n    {lines}\n)" if rest else first


def _is_writable(name: str) -> bool:
    """A script that this one is pasted into may expand `${...}`, and no string can guard against that."""
    return name.isprintable() and "${" not in name and len(name) <= _MAX_NAME


def _literal(text: str) -> str:
    return re.sub(r"[*?\\]", r"\\\g<0>", text)


def _wildcards(pattern: str) -> str:
    return "*".join(map(_literal, re.split(r"\*+", pattern)))


def _string(text: str) -> str:
    if plain(text) != text:
        raise MailsortError(f"Sieve cannot hold the control character in {text!r}.", "Correct the rule.")
    return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", text))


def _strings(texts: Iterable[str]) -> str:
    quoted = list(map(_string, dict.fromkeys(texts)))
    return quoted[0] if len(quoted) == 1 else f"[{', '.join(quoted)}]"


def _comment(text: str) -> str:
    return f"# {plain(text)}"
