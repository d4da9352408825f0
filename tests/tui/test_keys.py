import pytest

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import open_mailbox
from mailsort.tui import keys
from tests.moving.plans import configure
from tests.tui.driving import SMALL, reviewing


async def test_the_config_remaps_keys_and_the_footer_follows(root, proposal):
    configure('[keys]\nleave = "e"\ndown = ["v", "+"]\nmore = "ctrl+o"\n')
    async with reviewing(open_mailbox(root), proposal, SMALL) as user:
        await user.press("x", "j", "+", "e")
        await user.sees("e Leave", "Left Money alone")
        assert "Pets" in user.text


@pytest.mark.parametrize(
    ("keymap", "complaint"),
    [
        ({"acept": "y"}, "no action `acept`. Did you mean `accept`?"),
        ({"accept": "Ctrl+S"}, "'Ctrl+S', which is not a key"),
        ({"accept": "y,"}, "'', which is not a key"),
        ({"accept": "retrun"}, "'retrun', which is not a key"),
        ({"accept": "r"}, "r is both `accept` and `rename`"),
        ({"accept": "/"}, "/ is both `accept` and `search`"),
    ],
)
def test_a_wrong_keymap_is_explained(keymap, complaint):
    with pytest.raises(MailsortError) as raised:
        keys.remap(keymap)
    assert complaint in raised.value.message


@pytest.mark.parametrize("keymap", [{}, {"accept": "r", "rename": "a"}, {"accept": "f2, comma,ctrl+s,Z,é"}])
def test_a_sound_keymap_passes(keymap):
    assert keys.remap(keymap) == keymap
