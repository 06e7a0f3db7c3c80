import json

from tests.support.reading import read


def test_every_hard_file_gives_what_its_reader_sees(shared):
    folder = shared / "hard-files"
    faults = []
    for case in json.loads((folder / "cases.json").read_text("utf-8")):
        reading = read(folder / case["file"])
        text = " ".join(" ".join(f"{p.title} {p.text}" for p in reading.passages).split())
        faults += [(case["file"], "lacks", s) for s in case["must_contain"] if s not in text]
        faults += [(case["file"], "has", s) for s in case["must_not_contain"] if s in text]
    assert faults == []
