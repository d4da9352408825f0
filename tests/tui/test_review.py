"""Each edit, made with keys or the mouse, then accepted and looked for on the disk."""

import pytest
from rich.cells import cell_len
from textual import events

from mailsort.mailbox.opening import open_mailbox
from tests.mail import counts, deliver, snapshot
from tests.proposing.editing.proposals import (
    FIRST,
    fixed_proposal,
    letter,
    places_of,
    sizes,
    topics_in,
    write_mail,
)
from tests.tui.driving import LARGE, SMALL, reviewing

ACCEPTED = {"": 2, "Pets": 16, "Money": 15, "Garden": 7, "miscellaneous": 5}
TO_CAT_1 = ["/", *"cats 1", "enter"]


def on_disk(root):
    return {name.removeprefix("INBOX").lstrip("/"): count for name, count in counts(root).items()}


EDITS = {
    "nothing": ([], {}),
    "rename": (["r", *"My pets", "enter"], {"Pets": 0, "My pets": 16}),
    "rename to the nearest legal name": (["r", *"../Kätzchen", "enter"], {"Pets": 0, "Katzchen": 16}),
    "rename to a taken name": (["r", *"money", "enter", "escape"], {}),
    "rename to a term": (["j", "j", "r", *"thor", "down", "enter"], {"Garden": 0, "Thorns": 7}),
    "merge into the most alike": (["m", "enter"], {"Pets": 0, "Garden": 23}),
    "merge by name": (["m", *"mon", "enter"], {"Pets": 0, "Money": 31}),
    "reject": (["down", "x"], {"Money": 0, "": 17}),
    "leave the bin": (["G", "k", "x"], {"miscellaneous": 0, "": 7}),
    "move a search result": (["/", *"taxes", "enter", "m", *"Tax", "enter"], {"Money": 9, "Tax": 6}),
    "move a thread": ([*TO_CAT_1, "m", "tab", *"garden", "enter"], {"Pets": 13, "Garden": 10}),
    "move a message": ([*TO_CAT_1, "m", "tab", "tab", *"garden", "enter"], {"Pets": 15, "Garden": 8}),
    "move a sender": ([*TO_CAT_1, "m", "shift+tab", *"garden", "enter"], {"Pets": 7, "Garden": 16}),
    "bin a thread": ([*TO_CAT_1, "b"], {"Pets": 13, "miscellaneous": 8}),
    "leave a thread": ([*TO_CAT_1, "x"], {"Pets": 13, "": 5}),
    "file a doubtful message": (["G", "k", "l", "m", "enter"], {"Pets": 17, "miscellaneous": 4}),
    "least certain first": (["j", "j", "o", "tab", "b"], {"Garden": 6, "miscellaneous": 6}),
    "looser": (["[", "["], {"Pets": 17, "miscellaneous": 4}),
    "stricter": (["]"] * 6, {"Pets": 15, "Money": 14, "miscellaneous": 7}),
    "undo": (["x", "x", "-", "s", "u", "u", "u"], {}),
    "redo": (["x", "x", "u", "u", "U"], {"Pets": 0, "": 18}),
}


@pytest.mark.parametrize("name", EDITS)
async def test_an_edit_ends_up_on_the_disk(mailbox, root, proposal, name):
    keys, changes = EDITS[name]
    before = snapshot(root)
    async with reviewing(mailbox, proposal, SMALL) as user:
        await user.press(*keys)
        assert snapshot(root) == before
        await user.accept()
    assert on_disk(root) == {folder: count for folder, count in (ACCEPTED | changes).items() if count}
    assert snapshot(root).keys() == before.keys()


@pytest.mark.parametrize(
    ("key", "topics", "news"),
    [
        ("s", ["cats", "dogs", "bank taxes", "roses"], "Split "),
        ("+", ["cats dogs", "bank", "taxes", "roses"], "Split "),
        ("-", ["cats dogs roses", "bank taxes"], "Joined "),
    ],
)
async def test_regrouping(mailbox, root, proposal, key, topics, news):
    async with reviewing(mailbox, proposal) as user:
        await user.press(key)
        await user.sees(news)
        assert topics_in(user.proposal) == topics
        await user.accept()
        assert sorted(counts(root).values()) == sorted(sizes(user.proposal).values())


async def test_a_digit_takes_a_suggested_name(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("j", "2")
        await user.sees(f"Renamed Money to {proposal.describe(1).names[1]}")


async def test_an_existing_folder_is_marked_and_can_take_more(tmp_path):
    root = write_mail(tmp_path / "Other", "INBOX/Vet", "Finance")
    mailbox = open_mailbox(root)
    proposal = fixed_proposal(mailbox, {"INBOX/Vet": ("cats", "dogs"), "Money": ("bank", "taxes")})
    async with reviewing(mailbox, proposal) as user:
        await user.sees("Vet exists", "+16")
        await user.press("r")
        await user.sees("renames nothing")
        await user.press("j", "m", *"fin", "enter")
        await user.accept()
    assert counts(root) == {"INBOX": 2, "INBOX/Vet": 16, "Finance": 15, "INBOX/miscellaneous": 12}


async def test_keys_that_come_in_one_burst_go_where_they_were_meant_to(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        for character in "jxrTaxesbux":
            user.app.post_message(events.Key(character, character))
        user.app.post_message(events.Key("enter", "\r"))
        await user.sees("Renamed Garden to Taxesbux")
        assert list(sizes(user.proposal)) == ["bin", "stays", "Pets", "Taxesbux"]


async def test_search_narrows_with_each_letter(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("/", *"ta")
        await user.sees("6 messages with “ta”")
        await user.press(*"q", "left", "x")
        await user.sees("Nothing matches")
        await user.press("enter", "m", "b", "x", "enter", "escape")
        await user.sees("16 messages")
        assert sizes(user.proposal) == FIRST


async def test_the_mouse(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.click("miscellaneous")
        await user.click("dogs 7")
        await user.sees("only 20% sure of Pets", "barking")
        await user.click("m Move")
        await user.click("7 messages")
        await user.sees("sent to Garden")
        await user.click("●──")
        await user.sees("Strictness 30%: ")
        await user.click("odd 2", times=2)
        await user.sees("esc Close")
        assert places_of(user.proposal)["dogs 7"] == "Garden"


async def test_help_palette_and_theme(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("?")
        await user.sees("Split the folder in two", "mutual information")
        await user.press("escape", "t", "ctrl+p", *"reject")
        await user.sees("Leave the folder's mail")
        await user.press("enter")
        await user.sees("Rejected Pets")
    async with reviewing(mailbox, proposal) as user:
        assert not user.app.current_theme.dark


async def test_no_color(mailbox, proposal, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with reviewing(mailbox, proposal) as user:
        segments = [segment for strip in user.app.screen._compositor.render_strips() for segment in strip]
        styles = [segment.style for segment in segments if segment.style]
        assert all(
            each is None or each.is_default for style in styles for each in (style.color, style.bgcolor)
        )
        assert any(segment.style.reverse for segment in segments if "Pets" in segment.text)
        await user.press("a")
        await user.sees("Staying in")
        segments = [segment for strip in user.app.screen._compositor.render_strips() for segment in strip]
        assert [
            bool(each.style.reverse) for each in segments if "(n)" in each.text or "(y)" in each.text
        ] == [True, False]


async def test_the_bin_stays_in_view_in_a_long_list(mailbox, proposal):
    async with reviewing(mailbox, proposal, (80, 15)) as user:
        await user.press("+", "+")
        for key in "gjjjjjjkkg":
            await user.press(key)
            await user.sees("miscellaneous", "stays in INBOX", "│▌")


@pytest.mark.parametrize("size", [SMALL, LARGE, (5, 3)])
async def test_mail_is_shown_as_plain_text(mailbox, root, size):
    subjects = [
        "[bold]x[/] [@click=app.quit]y [/",
        "\x1b[2J\x1b]0;z\x07",
        "日本語の件名" * 30,
        "\u202eשלום עולם",
        "👨‍👩‍👧 e\u0301",
    ]
    for number, text in enumerate(subjects, 30):
        changes = {
            "subject": f"zq {text}",
            "body": f"{text}\n\t{text * 99}",
            "sender": f'"{text[:12]}" <a@b.example>',
        }
        deliver(root / "INBOX", letter("cats", number, **changes))
    async with reviewing(mailbox, fixed_proposal(mailbox), LARGE) as user:
        await user.press("/", *"zq", "enter")
        await user.sees(subjects[0])
        await user.pilot.resize_terminal(*size)
        for key in ["enter", "escape", "j"] * len(subjects) + ["/", *"[/]", "escape", "r", "escape", "a"]:
            await user.press(key)
            assert not set(user.text) & set("\x1b\x07\u202e\t")
            assert {cell_len(strip.text) for strip in user.app.screen._compositor.render_strips()} == {
                size[0]
            }
