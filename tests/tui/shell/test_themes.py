import pytest
from textual.color import Color

from sea_tui.errors import BadInput
from sea_tui.tui.app import SeaApp
from sea_tui.tui.shell.themes import load_themes
from tests.support.homes import ended_run, until
from tests.support.screens import viewing


@pytest.fixture
def own_theme(sea_home):
    def write(text, name="mine", encoding="utf-8"):
        (sea_home / "themes").mkdir(exist_ok=True)
        (sea_home / "themes" / f"{name}.toml").write_text(text, encoding)

    return write


def contrast(one, other):
    def luminance(colour):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    low, high = sorted(luminance(Color.parse(each).normalized) for each in (one, other))
    return high / low


@pytest.mark.parametrize(("name", "least"), [("dark", 4.5), ("light", 4.5), ("high-contrast", 7)])
def test_text_stands_out_from_its_background(name, least):
    colours = load_themes()[0][name].to_color_system().generate()
    kinds = ("muted", "primary", "accent", "success", "warning", "error")
    pairs = [
        (text, behind)
        for text in ("foreground", *(f"text-{kind}" for kind in kinds))
        for behind in ("background", "panel")
    ]
    pairs += [("block-cursor-foreground", "block-cursor-background")]
    pairs += [("footer-key-foreground", "footer-background")]
    assert [pair for pair in pairs if contrast(*(colours[each] for each in pair)) < least] == []


async def test_the_chosen_theme_is_there_next_time():
    async with viewing(None) as pilot:
        assert pilot.app.theme == "dark"
        await pilot.press("ctrl+t", "ctrl+t")
        await until(pilot, "Theme: light")
    assert SeaApp().theme == "light"


async def test_a_theme_given_by_flag_is_for_this_time_only():
    async with viewing(None, theme="light") as pilot:
        assert pilot.app.theme == "light"
    assert SeaApp().theme == "dark"


def test_an_unknown_theme_is_bad_input():
    with pytest.raises(BadInput, match="did you mean '16-colour'"):
        SeaApp(theme="16-color")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_theme_takes_what_it_leaves_out_from_the_one_it_extends(own_theme, encoding):
    own_theme('extends = "light"\n[colors]\nprimary = "Teal"', "my theme", encoding)
    themes, problems = load_themes()
    assert problems == []
    assert Color.parse(themes["my-theme"].primary) == Color.parse("teal")
    assert themes["my-theme"].background == themes["light"].background
    assert not themes["my-theme"].dark


@pytest.mark.parametrize(
    "text",
    [
        '[colors]\nprimary = "red"',
        'ansi = true\n[colors]\nprimary = "ansi_red"',
        'extends = "16-colour"\nansi = false',
        'extends = "dark"\n[variables]\nblock-cursor-text-style = "Bold Italic"',
    ],
)
async def test_the_least_of_themes_draws_every_kind_of_screen(own_theme, text):
    own_theme(text)
    ended_run("first")
    async with viewing(None, theme="mine") as pilot:
        await until(pilot, "finished")
        for keys, wanted in [("n", "Ready"), (("escape", "o"), "Retest"), ("e", "Format")]:
            await pilot.press(*keys)
            await until(pilot, wanted)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[colors", "not valid TOML"),
        ("", "needs primary"),
        ("version = 2", "from a newer sea"),
        ('version = "1"', "whole number"),
        ('extends = "drak"', "did you mean 'dark'"),
        ('primary = "red"', "colours go under [colors]"),
        ("[colours]", "did you mean 'colors'"),
        ('dark = "yes"', "`dark`"),
        ('[colors]\nprimary = "#12345"', "is not a colour"),
        ('[colors]\nprimery = "red"', "did you mean 'primary'"),
        ('extends = "dark"\n[variables]\nborder = "red; }"', "is not a colour"),
        ('extends = "dark"\n[variables]\nlink-style = "loud"', "is not a style"),
    ],
)
def test_a_bad_theme_is_left_out_with_its_cause(own_theme, text, cause):
    own_theme(text)
    themes, (problem,) = load_themes()
    assert "mine" not in themes
    assert "mine.toml" in problem
    assert cause in problem


async def test_a_choice_saved_by_a_newer_sea_is_reported_and_left_alone(sea_home):
    saved = sea_home / "appearance.toml"
    saved.write_text('version = 2\ntheme = "light"')
    async with viewing(None) as pilot:
        await until(pilot, "A file was not used")
        await pilot.press("ctrl+t")
        await until(pilot, "will not be remembered")
    assert saved.read_text() == 'version = 2\ntheme = "light"'
