from sea_tui import build_index
from tests.support.collections import collection


def test_words_find_pictures_by_how_they_look_and_not_by_their_captions(tmp_path):
    colours = ("red", "green", "blue")
    folder = collection(tmp_path / "c", 1, colours, label=None, text=lambda colour: "A sample.")
    base = build_index(folder, tmp_path / "kb", progress=False)
    assert base.search("a green pattern", 1)[0]["origin"] == "img/secret-1.png"
