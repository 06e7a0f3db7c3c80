import io
import struct
import zlib

import pytest
from PIL import Image, ImageCms

from sea_tui.knowledge.documents import Unreadable
from sea_tui.knowledge.pictures.cleaning import clean
from sea_tui.store.pictures import id_of
from tests.support.collections import colour_of, drawn, save


def cleaned(path):
    return Image.open(io.BytesIO(clean(str(path)).data))


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_a_picture_is_turned_upright_and_loses_all_but_its_pixels(tmp_path, suffix):
    image = Image.new("RGB", (120, 40), "blue")
    image.paste("red", (0, 0, 60, 40))
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "SECRET place"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    extras = {"exif": exif, "icc_profile": profile, "comment": "SECRET", "xmp": b"SECRET"}
    path = save(image, tmp_path / f"a.{suffix}", **extras)
    result = cleaned(path)
    assert result.size == (40, 120)
    assert result.getpixel((20, 10))[0] > 240 > 15 > result.getpixel((20, 110))[0]
    assert b"SECRET" not in clean(str(path)).data
    assert [name for name, _ in result.applist] == ["APP0"]


def test_a_file_that_is_named_like_a_clean_one_is_cleaned_all_the_same(tmp_path):
    for extra, tail in (({"comment": "SECRET"}, b""), ({}, b"SECRET\xff\xd9")):
        data = save(drawn("red"), tmp_path / "a.jpg", **extra).read_bytes() + tail
        (path := tmp_path / f"{id_of(data)}.jpg").write_bytes(data)
        assert b"SECRET" not in clean(str(path)).data


@pytest.mark.parametrize(
    ("mode", "suffix", "colour"),
    [("CMYK", "jpg", "red"), ("P", "png", "blue"), ("L", "jpg", "gray"), ("RGBA", "webp", "green")],
)
def test_every_colour_model_keeps_its_colours(tmp_path, mode, suffix, colour):
    path = save(drawn(colour).convert(mode), tmp_path / f"a.{suffix}")
    assert colour_of(clean(str(path)).data) == colour


def test_sixteen_bits_of_grey_are_not_clipped_to_white(tmp_path):
    path = save(Image.new("I;16", (32, 32), 32768), tmp_path / "a.png")
    assert cleaned(path).getpixel((5, 5)) == pytest.approx((127, 127, 127), abs=2)


@pytest.mark.parametrize("ink", ["black", "white"])
def test_what_is_drawn_on_transparency_stays_visible(tmp_path, ink):
    image = Image.new("RGBA", (64, 64))
    image.paste(ink, (16, 16, 48, 48))
    result = cleaned(save(image, tmp_path / "a.png"))
    assert abs(result.getpixel((32, 32))[0] - result.getpixel((2, 2))[0]) > 100


def test_a_large_picture_is_shrunk(tmp_path):
    assert cleaned(save(drawn("red", size=(3000, 1500)), tmp_path / "a.jpg")).size == (1024, 512)


@pytest.mark.parametrize("side", [9500, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(tmp_path, side):
    data = save(drawn("red"), tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    (tmp_path / "a.png").write_bytes(
        data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    )
    with pytest.raises(Unreadable, match="more than 80 million pixels"):
        clean(str(tmp_path / "a.png"))
