import pytest

from sea_tui.files import decode_blocks, replacing


def test_a_character_or_line_end_split_between_blocks_is_whole():
    data = "Zürich and Genève\r\nBâle\r".encode()
    for cut in range(5, len(data)):
        assert "".join(decode_blocks([data[:cut], data[cut:]])) == "Zürich and Genève\nBâle\n"


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("new")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
