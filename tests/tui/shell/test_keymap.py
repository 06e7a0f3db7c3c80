import pytest

from sea_tui.errors import BadInput
from sea_tui.tui.shell.keymap import keys_file, read_keymap
from tests.support.homes import until
from tests.support.screens import settled, viewing


def read(text):
    keys_file().write_text(text, encoding="utf-8")
    return read_keymap(keys_file())


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('"N"', "N"),
        ('"Shift+n"', "N"),
        ('"Ctrl+N"', "ctrl+n"),
        ('"control - n"', "ctrl+n"),
        ('"^n"', "ctrl+n"),
        ('"shift+ctrl+PgUp"', "ctrl+shift+pageup"),
        ('"F2"', "f2"),
        ('"+"', "plus"),
        ('","', "comma"),
        ('" "', "space"),
        ('"é"', "é"),
        ('"n, f2"', "n,f2"),
        ('["n", "!", "asterisk"]', "n,exclamation_mark,asterisk"),
    ],
)
def test_keys_are_read_as_people_write_them(written, meant):
    assert read(f"[keys]\nhome.new = {written}") == {"home.new": meant}


@pytest.mark.parametrize(
    "text", ['[keys]\n"home.new" = "x"', '[keys.home]\nnew="x"', 'home.new="x"']
)
def test_an_id_can_be_quoted_or_nested(text):
    assert read(text) == {"home.new": "x"}


def test_two_bindings_can_swap_keys():
    assert read('[keys]\nhome.new = "r"\nhome.resume = "n"') == {
        "home.new": "r",
        "home.resume": "n",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 2", "from a newer sea"),
        ("[keys]\nhome.new = x", "not valid TOML"),
        ('keys = "x"', "must be a table"),
        ('audit.prun = "x"', "did you mean 'audit.prune'"),
        ("home.new = 5", "takes a key in quotes"),
        ("home.new = []", "takes a key in quotes"),
        ('home.new = ""', "unknown key ''"),
        ('home.new = "escpe"', "did you mean 'escape'"),
        ('home.new = "cmd+n"', "unknown modifier 'cmd'"),
        ('home.new = "ctrl+m"', "terminals send ctrl+m as enter"),
        ('home.new = "x"\n"home.new" = "z"', "set twice"),
        ('home.new = "r"', "home.new and home.resume would share the key r"),
        ('home.new = "j"', "home.new and move.down would share"),
        ('home.new = "?"', "home.new and app.help would share"),
        ('audit.prune = "a"', "audit.prune and question.approve would share"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput) as refusal:
        read(text)
    assert str(keys_file()) in str(refusal.value)
    assert cause in str(refusal.value)


async def test_a_remapped_key_replaces_the_default_in_action_hints_footer_and_help():
    keys_file().write_text('version = 1\n[keys]\nhome.new = "x"')
    async with viewing(None) as pilot:
        await until(pilot, "Press x to set up")
        await pilot.press("n")
        assert "x new audit" in await settled(pilot)
        await pilot.press("?")
        tooltip = "Set up a new audit, or a panel of several testees"
        assert ["x", *tooltip.split(), "home.new"] in [
            line[1:-2].split() for line in (await settled(pilot)).splitlines()
        ]
        await pilot.press("escape", "x")
        await until(pilot, "Estimate")


async def test_with_a_bad_file_the_app_opens_with_a_warning_and_the_default_keys():
    keys_file().write_text('[keys]\nhome.new = "x"\n"[/b]" = "y"')
    async with viewing(None) as pilot:
        await until(pilot, "'[/b]'")
        await pilot.press("n")
        await until(pilot, "Estimate")
