"""Each edit, made with keys or the mouse, then accepted and looked for on the disk."""

import pytest
from rich.cells import cell_len
from textual import events

from mailsort.mailbox.opening import open_mailbox
from tests.mail import counts, deliver, snapshot
from tests.proposing.editing.proposals import (
    FIRST,
    fixed_proposal,
    label_of,
    letter,
    places_of,
    sizes,
    topics_in,
    write_mail,
)
from tests.tui.driving import LARGE, SMALL, reviewing

ACCEPTED = {"": 2, "Pets": 16, "Money": 15, "Garden": 7, "miscellaneous": 5}
TO_CAT_1 = ["/", *'subject:"cats 1"', "enter"]


def on_disk(root):
    return {name.removeprefix("INBOX").lstrip("/"): count for name, count in counts(root).items() if count}


EDITS = {
    "rename to the nearest legal name": (["r", *"Kätzchen?", "enter"], {"Pets": 0, "Kätzchen": 16}),
    "rename to a path": (["r", *"Home/Pets", "enter"], {"Pets": 0, "Home/Pets": 16}),
    "rename to a taken name": (["r", *"money", "enter", "escape"], {}),
    "merge by name": (["m", *"mon", "enter"], {"Pets": 0, "Money": 31}),
    "put ticked folders under a new one": (
        ["space", "j", "space", "p", *"Home", "enter"],
        {"Pets": 0, "Garden": 0, "Home/Pets": 16, "Home/Garden": 7},
    ),
    "merge a parent into itself": (
        ["space", "space", "p", *"All", "enter", "h", "m", "enter"],
        {"Pets": 0, "Money": 0, "All": 31},
    ),
    "leave alone, and take one back later": (["x", "j", "x", "k", "x"], {"Money": 0, "": 17}),
    "jump, and leave miscellaneous": (["f", *"misc", "enter", "x"], {"miscellaneous": 0, "": 7}),
    "move a search result": (["/", *"from:taxes", "enter", "m", *"Tax", "enter"], {"Money": 9, "Tax": 6}),
    "move a sender": ([*TO_CAT_1, "m", "shift+tab", *"garden", "enter"], {"Pets": 7, "Garden": 16}),
    "send ticked threads to miscellaneous": (
        ["j", "j", "l", "space", "j", "space", "b"],
        {"Garden": 5, "miscellaneous": 7},
    ),
    "move flagged mail on request": (
        ["/", *"is:flagged", "enter", "m", *"pets", "enter", "y"],
        {"Pets": 17, "": 1},
    ),
    "keep flagged mail without a yes": (["/", *"is:flagged", "enter", "m", *"pets", "enter", "enter"], {}),
    "stricter": (["]"] * 6, {"Pets": 15, "Money": 14, "miscellaneous": 7}),
    "undo and redo": (["x", "j", "x", "s", "u", "u", "u", "U"], {"Pets": 0, "": 18}),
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
    ("key", "topics"),
    [
        ("s", ["bank taxes", "cats", "dogs", "roses"]),
        ("c", ["bank taxes", "cats", "dogs", "roses"]),
        ("d", ["bank taxes", "cats", "dogs", "roses"]),
    ],
)
async def test_regrouping(mailbox, proposal, key, topics):
    async with reviewing(mailbox, proposal) as user:
        await user.press(key)
        await user.sees({"s": "Split ", "c": "Clustered Pets", "d": "Dissolved Pets"}[key])
        assert topics_in(user.proposal) == topics
        if key == "d":
            await user.press("f", *"pets", "enter", "d")
            await user.sees("Restored Pets")
            assert topics_in(user.proposal) == ["bank taxes", "cats dogs", "roses"]


async def test_a_move_draws_in_like_mail_and_one_key_takes_that_back(mailbox, proposal):
    async with reviewing(mailbox, proposal, SMALL) as user:
        await user.press("/", *"taxes", "enter", "space", "space", "m", *"Tax", "enter")
        await user.sees("2 messages sent to Tax.", "4 followed  w Take back")
        await user.press("w")
        assert sizes(user.proposal)["Tax"] == 2


async def test_folders_fold_and_a_jump_unfolds_them(mailbox):
    folders = {"Home/Pets": ("cats", "dogs"), "Home/Garden": ("roses",), "Money": ("bank", "taxes")}
    async with reviewing(mailbox, fixed_proposal(mailbox, folders), SMALL) as user:
        await user.sees("├ Pets", "└ Garden", "23 messages")
        await user.press("j", "h", "h")
        await user.sees("▌Home ▸2")
        assert "Garden" not in user.text.partition("Money")[0].replace("1 Garden", "")
        await user.press("f", *"gar", "enter")
        await user.sees("▌└ Garden", "7 messages")


async def test_answers_reshape_the_tree_and_can_be_taken_back(mailbox, proposal):
    async with reviewing(mailbox, proposal, SMALL) as user:
        await user.press("i")
        await user.sees("Where does it belong?")
        first = user.app.screen.shown.message.subject
        await user.press("m", *"Mine", "enter")
        await user.sees("Sent to Mine.", "guessed 0 of the last 1", "▌Mine* ↑")
        assert places_of(user.proposal)[first] == "Mine"
        second = user.app.screen.shown.message.subject
        await user.press("x")
        assert places_of(user.proposal)[second] == "stays"
        await user.press("u", "s")
        assert places_of(user.proposal)[second] != "stays"
        assert user.app.screen.shown.message.subject not in (first, second)
        await user.press("escape")
        await user.sees("Mine*", "Strictness")


async def test_a_digit_takes_a_suggested_name(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("j", "2")
        await user.sees(f"Renamed Money to {proposal.describe(label_of(proposal, 'Money')).names[1]}")


async def test_an_existing_folder_is_marked_and_can_take_more(tmp_path):
    root = write_mail(tmp_path / "Other", "INBOX/Vet", "Finance")
    mailbox = open_mailbox(root)
    proposal = fixed_proposal(mailbox, {"Vet": ("cats", "dogs"), "Money": ("bank", "taxes")})
    async with reviewing(mailbox, proposal) as user:
        await user.sees("Vet exists", "+16")
        await user.press("r")
        await user.sees("on the home screen")
        await user.press("j", "m", *"fin", "enter")
        await user.accept()
    assert counts(root) == {"INBOX": 2, "INBOX/Vet": 16, "Finance": 15, "INBOX/miscellaneous": 12}


async def test_keys_that_come_in_one_burst_go_where_they_were_meant_to(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        keys = [*"jxjrTaxesbuxx", "backspace", "enter", "slash", *"dogs", "enter", "m", *"Vet", "enter"]
        for key in [*keys, "escape", "f", *"pets", "enter", "r", "W", "enter"]:
            user.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await user.sees("to W.")
        assert set(sizes(user.proposal)) == {"bin", "stays", "W", "Vet", "Taxesbux"}


async def test_search_narrows_with_each_letter_and_explains_a_bad_term(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("/", *"deduc")
        await user.sees("6 messages with “deduc”")
        await user.press(*" is:q")
        await user.sees("is: takes unread")
        await user.press("enter", "m", "b", "x", "space", "enter", "escape")
        await user.sees("16 messages")
        assert sizes(user.proposal) == FIRST


async def test_the_mouse(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.click("miscellaneous   ")
        await user.click("dogs 7")
        await user.sees("only 20% sure of Pets", "barking")
        await user.click("m Move")
        await user.click("  7 messages")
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
        await user.press("escape", "t", "ctrl+p", *"leave")
        await user.sees("Leave this mail alone")
        await user.press("enter")
        await user.sees("Left Pets alone")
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


async def test_miscellaneous_stays_in_view_in_a_long_list(mailbox, proposal):
    async with reviewing(mailbox, proposal, (80, 10)) as user:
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
        for key in ["enter", "escape", "j"] * len(subjects) + [
            "/",
            *"[/]",
            "escape",
            "r",
            "escape",
            "i",
            "s",
            "escape",
            "a",
        ]:
            await user.press(key)
            assert not set(user.text) & set("\x1b\x07\u202e\t")
            assert {cell_len(strip.text) for strip in user.app.screen._compositor.render_strips()} == {
                size[0]
            }
