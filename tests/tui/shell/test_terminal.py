"""The real program, on pseudo-terminals of several kinds."""

import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, strategies
from rich.cells import cell_len

from sea_tui import tui
from sea_tui.plain import one_line
from sea_tui.tui.shell.terminal import narrowed
from tests.support.homes import ended_run
from tests.support.terminals import SEA, Terminal

COLOURS = re.compile(rb"\x1b\[([\d;]*)m")


def tour(terminal):
    """Home, the form and a run. Gives the codes of every style that was sent."""
    steps = [("", "new audit"), ("n", "Ready"), ("\x1b", "Findings"), ("\r", "Error DAG")]
    for keys, wanted in steps:
        terminal.type(keys)
        terminal.wait_for(wanted)
    terminal.type("\x11")
    assert terminal.exit_status() == 0
    return {int(n) for codes in COLOURS.findall(terminal.received) for n in codes.split(b";") if n}


def test_without_a_terminal_bare_sea_prints_its_help():
    done = subprocess.run(SEA, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("usage: sea")


def test_a_plain_old_terminal_gets_only_ascii_and_its_own_sixteen_colours():
    ended_run("café-東京")
    with Terminal(SEA, LANG="C", TERM="linux") as terminal:
        terminal.wait_for("|>cafe-????")
        codes = tour(terminal)
    # The commands that it suggests on leaving must name the run as it is.
    drawn, left, _ = terminal.received.rpartition(b"\x1b[?1049l")
    assert left and drawn.isascii()
    assert codes & set(range(31, 37))
    assert not codes & {38, 48}


def test_no_color_leaves_no_colour_and_still_shows_the_cursor():
    ended_run("first")
    with Terminal(SEA, NO_COLOR="1") as terminal:
        terminal.wait_for("›first")
        assert terminal.screen.buffer[3][3].reverse
        terminal.type("o")
        terminal.wait_for("Weak areas")
        row = next(y for y, line in enumerate(terminal.screen.display) if "Weak areas" in line)
        assert [terminal.screen.buffer[y][10].underscore for y in (row, row + 1)] == [True, False]
        terminal.type("\x1b")
        terminal.wait_for(lambda: "Weak areas" not in terminal.text)
        codes = tour(terminal)
    assert {code for code in codes if code >= 30} <= {39, 49}


def test_a_latin_1_terminal_shows_and_types_its_own_letters():
    ended_run("café")
    ended_run("other", age=1)
    with Terminal(SEA, "latin-1", LC_ALL="de_DE.ISO-8859-1") as terminal:
        terminal.wait_for("|>café")
        terminal.type("/")
        terminal.wait_for("part of a run")
        terminal.type("é".encode("latin-1"))
        terminal.wait_for("1 of 2")
    assert set(terminal.received) - set(range(128)) == {ord("é")}


def test_keys_that_arrive_in_one_burst_each_go_where_the_last_one_led():
    with Terminal(SEA) as terminal:
        terminal.wait_for("first audit")
        terminal.type("n\t\r\x1b[B\t150\x7f7\tl\x1b[Bll")
        terminal.wait_for("● all")
        assert re.search(r"(?s)Python's doc.* 157 +calls.*● adaptive", terminal.text)


@given(strategies.text().map(one_line))
def test_narrowing_keeps_every_column_in_place(text):
    assert narrowed(text, "ascii").isascii()
    assert len(narrowed(text, "ascii")) == cell_len(text)


@pytest.mark.parametrize("text", ["👩‍👩‍👧 x", "e\u0301", "❤️!", "ﬁ½", "한글"])
def test_narrowing_counts_cells_as_the_layout_does(text):
    assert len(narrowed(text, "ascii")) == cell_len(text)


def test_every_glyph_of_the_app_has_a_stand_in():
    sources = "".join(each.read_text("utf-8") for each in Path(tui.__file__).parent.rglob("*.py"))
    assert {glyph for glyph in set(sources) - {"?"} if "?" in narrowed(glyph, "ascii")} == set()
