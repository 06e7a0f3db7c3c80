import base64
import io
import os
import re

import pytest
from PIL import Image, ImageChops, ImageStat
from textual.geometry import Region

from sea_tui.api.bases import build_index
from sea_tui.store.run import Run
from sea_tui.tui.pictures.sharp import drawing
from sea_tui.tui.screens.audit import topic_dialog
from sea_tui.tui.shell.graphics import Answers, Graphics, detect
from tests.support.collections import collection, drawn, embed_by_colour
from tests.support.pictured import file_of, pictured_run
from tests.support.screens import SIZES, after, settled, viewing
from tests.support.terminals import SEA, Terminal

QUESTION, SIXEL = b"\x1b[16t\x1b[>c\x1b[c", b"\x1bP0;1q"


@pytest.fixture
def script(tmp_path):
    return pictured_run(tmp_path / "run")


def cells(pilot, channel):
    """How many are nearly a pure red (0) or blue (2)."""
    segments = (each for strip in pilot.app.screen._compositor.render_strips() for each in strip)
    return sum(
        each.cell_length
        for each in segments
        if each.style and each.style.bgcolor
        if 2 * (colour := each.style.bgcolor.get_truecolor())[channel] - sum(colour) > 190
    )


async def review_blue(pilot):
    shown = await after(pilot, "v")
    for _ in range(2):
        shown = shown if "Secret blue" in shown else await after(pilot, "right")
    return shown


@pytest.mark.parametrize("size", SIZES, ids=lambda size: "{}x{}".format(*size))
async def test_the_detail_and_the_review_show_the_questions_own_picture(script, size):
    async with viewing(Run(script.run.folder), size) as pilot:
        assert "red apple, taken for yellow lemon" in await after(pilot, "k", "j")
        assert cells(pilot, 0) > 20 and not cells(pilot, 2)
        shown = await review_blue(pilot)
        assert "Picture" in shown and "D  yellow lemon" in shown
        assert cells(pilot, 2) > 100 and not cells(pilot, 0)


async def test_low_bandwidth_keeps_the_picture_small(script):
    counts = []
    for low_bandwidth in (False, True):
        async with viewing(Run(script.run.folder), SIZES[1], low_bandwidth=low_bandwidth) as pilot:
            await review_blue(pilot)
            counts.append(cells(pilot, 2))
    assert counts[0] > 4 * counts[1] > 0


async def test_a_lost_picture_is_said_to_be_so(script):
    file_of(script, "red").write_bytes(b"not a picture")
    async with viewing(Run(script.run.folder), SIZES[1]) as pilot:
        assert "The picture is missing" in await settled(pilot)


def from_sixels(data):
    width, height = map(int, re.search(r'"1;1;(\d+);(\d+)', data).groups())
    definition = r"#(\d+);2;(\d+);(\d+);(\d+)"
    palette = {
        n: tuple(int(v) * 255 // 100 for v in rgb) for n, *rgb in re.findall(definition, data)
    }
    body = re.sub(definition, "", data[data.index("#") : data.index("\x1b\\")])
    image = Image.new("RGB", (width, height))
    for band, passes in enumerate(
        re.sub(r"!(\d+)(.)", lambda m: m[2] * int(m[1]), body).split("-")
    ):
        for colour, sixels in re.findall(r"#(\d+)([?-~]*)", passes):
            for x, sixel in enumerate(sixels):
                for y in (y for y in range(6) if ord(sixel) - 63 >> y & 1):
                    image.putpixel((x, 6 * band + y), palette[colour])
    return image


def test_each_protocol_carries_the_picture_and_stays_within_its_cells():
    picture, region = drawn("orange", size=(96, 60)), Region(5, 2, 12, 4)
    _, sixels = drawing(picture, region, Graphics("sixel", (8, 15)))
    upload, placed = drawing(picture, region, Graphics("kitty", (8, 15)))
    png = base64.b64decode("".join(re.findall(r";(.*?)\x1b", upload)))
    for sent in (from_sixels(sixels), Image.open(io.BytesIO(png))):
        assert sent.size == picture.size
        assert max(ImageStat.Stat(ImageChops.difference(sent, picture)).mean) < 4
    assert sixels.startswith("\x1b7\x1b[3;6H")
    assert (placed.count("\U0010eeee"), "c=12,r=4" in upload) == (48, True)
    passed, _ = drawing(picture, region, Graphics("kitty", (8, 15), in_tmux=True))
    assert passed == "\x1bPtmux;" + upload.replace("\x1b", "\x1b\x1b") + "\x1b\\"


@pytest.mark.parametrize("cut", [0, 4, 9, 12, 15, 21])
async def test_a_terminals_answer_is_never_taken_for_keys(cut):
    answers, keys, said = Answers("utf-8"), [], b"j\x1b[6;18;9t\x1b[?62;4;22ck"
    features = await answers.features(
        lambda _: keys.extend(answers.decode(part) for part in (said[:cut], said[cut:]))
    )
    assert ("".join(keys), features, answers.cell) == ("jk", ["62", "4", "22"], (9, 18))
    assert answers.decode(b"\x1b[") == "\x1b["


def test_a_sixel_terminal_gets_each_picture_once_it_has_answered(script):
    with Terminal([*SEA, "attach", script.run.folder]) as terminal:
        terminal.wait_for(lambda: QUESTION in terminal.received)
        assert SIXEL not in terminal.received
        terminal.type("\x1b[6;20;10t\x1b[?62;4c")
        terminal.wait_for(lambda: SIXEL in terminal.received)
        terminal.received = b""
        terminal.type("v")
        terminal.wait_for(lambda: b'q"1;1;360;240' in terminal.received)


@pytest.mark.parametrize(
    ("term", "said", "way"),
    [
        ("xterm-kitty", b"\x1b[>1;4000;35c\x1b[?62;c", "kitty"),
        ("xterm-kitty", b"\x1b[>1;4000;26c\x1b[?62;c", "blocks"),
        ("xterm-256color", b"\x1b[6;18;9t\x1b[>41;379;0c\x1b[?63;1;4c", "sixel"),
        ("xterm-256color", b"\x1b[?63;1;4c", "blocks"),  # the size of its cells is unknown
        ("xterm-256color", b"\x1b[6;18;9t\x1b[?1;2c", "blocks"),
    ],
)
async def test_a_picture_is_sharp_only_where_it_is_sure_to_work(monkeypatch, term, said, way):
    for name in ("TMUX", "SEA_PICTURES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", term)
    answers, keys = Answers("utf-8"), []
    with open(os.devnull) as nothing:
        found = await detect(answers, lambda _: keys.append(answers.decode(said)), nothing.fileno())
    assert (found.way, keys) == (way, [""])


async def test_a_search_for_a_topic_finds_each_label_once(tmp_path, monkeypatch):
    async def here(function, *arguments):
        return function(*arguments)

    embed_by_colour(monkeypatch)
    monkeypatch.setattr(topic_dialog, "apart", here)
    base = build_index(collection(tmp_path / "c", 2, ("blue", "red")), tmp_path / "kb")
    hits = await topic_dialog.search(str(base.folder), "red")
    assert [each.title for each in hits] == ["red thing", "blue thing"]
