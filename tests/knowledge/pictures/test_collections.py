import json

import pytest
from PIL import ImageEnhance

from sea_tui import build_index, preview
from sea_tui.errors import BadInput
from sea_tui.knowledge.pictures.folders import is_collection
from tests.support.collections import COLOURS, collection, drawn, embed_by_colour, save


@pytest.fixture(autouse=True)
def embedded(monkeypatch):
    return embed_by_colour(monkeypatch)


def index(folder, **options):
    return build_index(folder, folder.parent / "kb", progress=False, **options)


def reasons(base):
    return [(each["path"].rpartition("/")[2], each["reason"]) for each in base.info()["skipped"]]


def test_folders_give_labels_and_categories_whatever_the_split(tmp_path):
    save(drawn("red"), tmp_path / "c/train/Fruit/Red_apple/1.JPG")
    save(drawn("green"), tmp_path / "c/test/Fruit/Lime/images/1.webp")
    save(drawn("blue"), tmp_path / "c/loose.png")
    base = index(tmp_path / "c")
    found = {(each["label"], each["category"]) for each in base.passages()}
    assert found == {("Red apple", "Fruit"), ("Lime", "Fruit")}
    assert "it has no label" in dict(reasons(base))["loose.png"]
    assert base.search("something green", 1)[0]["label"] == "Lime"
    assert all((base.folder / each["picture"]).is_file() for each in base.passages())


def test_a_spreadsheets_metadata_is_read(tmp_path):
    save(drawn("red"), tmp_path / "c/a/cafe\u0301.png")
    save(drawn("blue"), tmp_path / "c/b.png")
    table = "File Name;Product;Caption\r\n.\\a\\café.png;Crème;\r\n\r\nb.png;Ink;In a pot.\r\n"
    (tmp_path / "c/metadata.csv").write_text(table, "utf-16")
    index(tmp_path / "c", label_column="product")
    texts = [each["text"] for each in index(tmp_path / "c").passages()]
    assert texts == ["Label: Crème", "Label: Ink\n\nIn a pot."]
    with pytest.raises(BadInput, match='no column "kind"'):
        index(tmp_path / "c", label_column="kind")


def test_nothing_outside_the_folder_is_read(tmp_path, embedded):
    folder, private = collection(tmp_path / "c", 1, COLOURS[:2]), tmp_path / "private/a.png"
    save(drawn("cyan"), private)
    (folder / "link.png").symlink_to(private)
    (folder / "door").symlink_to(private.parent)
    names = ["../private/a.png", "img/../../private/a.png", str(private), "link.png", "door/a.png"]
    with (folder / "metadata.jsonl").open("a") as file:
        file.writelines(json.dumps({"file_name": each, "label": "x"}) + "\n" for each in names)
    base = index(folder)
    assert len(base) == len(embedded) == 2
    assert sum("outside the folder" in why or "leaves the" in why for _, why in reasons(base)) == 5


def test_damaged_pictures_and_copies_are_listed_and_count_once(tmp_path):
    folder = tmp_path / "c"
    whole = save(drawn("red"), folder / "red/1.jpg").read_bytes()
    save(ImageEnhance.Brightness(drawn("red", size=(300, 200))).enhance(0.9), folder / "red/2.png")
    save(drawn("red", 1), folder / "red/3.png")
    (folder / "red/cut.jpg").write_bytes(whole[: len(whole) // 2])
    (folder / "red/page.jpg").write_text("<html>Not found</html>")
    save(drawn("blue"), folder / "sea/1.png")
    save(drawn("blue"), folder / "sky/4.png")
    base = index(folder)
    assert [each["origin"] for each in base.passages()] == ["red/1.jpg", "red/3.png"]
    why = dict(reasons(base))
    assert why["2.png"] == "a near-duplicate of red/1.jpg"
    assert why["4.png"] == "the same picture is sea/1.png, labelled “sea”"
    assert why["cut.jpg"].startswith("damaged")
    assert why["page.jpg"].startswith("damaged")


def test_an_update_embeds_only_new_pictures_and_follows_the_metadata(tmp_path, embedded):
    folder = collection(tmp_path / "c", 1, COLOURS[:4])
    index(folder)
    collection(folder, 1, COLOURS[:5], label=str.title)
    table = folder / "metadata.jsonl"
    table.write_text(table.read_text().partition("\n")[2])
    base = index(folder)
    assert len(embedded) == 5
    assert [each["label"] for each in base.passages()] == ["Green", "Blue", "Yellow", "Purple"]


@pytest.mark.parametrize("page", ["README.md", "guide/install.md"])
def test_documents_with_illustrations_are_no_collection(tmp_path, page):
    for name in ("images/light/a.png", "images/dark/a.png", "logo.png"):
        save(drawn("red"), tmp_path / name)
    (tmp_path / page).parent.mkdir(exist_ok=True)
    (tmp_path / page).write_text("The tool is installed by running its installer as any user.")
    assert not is_collection(tmp_path)
    assert [each["origin"] for each in preview(tmp_path).passages] == [page]


def test_a_collection_beside_documents_is_indexed_on_request_and_takes_no_text(tmp_path):
    save(drawn("red"), tmp_path / "c/red/1.png")
    save(drawn("blue"), tmp_path / "c/blue/1.png")
    (tmp_path / "c/classes.txt").write_text("red blue")
    assert len(index(tmp_path / "c", pictures=True)) == len(index(tmp_path / "c")) == 2
    (tmp_path / "notes.md").write_text("Some words.")
    with pytest.raises(BadInput, match="holds pictures"):
        index(tmp_path / "notes.md")
