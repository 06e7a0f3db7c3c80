import pytest

from sea_tui.files import Undecodable, decode, decode_blocks, replacing


def test_a_character_or_line_end_split_between_blocks_is_whole():
    data = "Zürich and Genève\r\nBâle\r".encode()
    for cut in range(5, len(data)):
        assert "".join(decode_blocks([data[:cut], data[cut:]])) == "Zürich and Genève\nBâle\n"


GERMAN = "Zürich liegt am Zürichsee und ist die größte Stadt. Die Fähre fährt täglich über den See."
RUSSIAN = "Москва является столицей России и крупнейшим городом страны."
JAPANESE = "東京は日本の首都であり、世界でも有数の大都市である。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It costs 5 € and weighs 3 µg in all, at 20 °C.", "cp1252"),
        ("Le port est « fermé » à midi, et le café aussi.", "cp1252"),
        ("Łódź jest dużym miastem w środkowej Polsce.", "iso8859-2"),
        (GERMAN, "mac-roman"),
        (RUSSIAN, "cp866"),
        (JAPANESE, "euc-jp"),
        (JAPANESE, "iso2022-jp"),
        ("北京是中华人民共和国的首都。", "gbk"),
    ],
)
def test_a_legacy_file_is_read(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["The café opens.", "It’s open.", GERMAN, RUSSIAN, JAPANESE])
@pytest.mark.parametrize("stray_first", [True, False])
def test_utf8_with_a_stray_byte_is_refused(text, stray_first):
    lines = [b"It\x92s the fee.\n", f"{text}\n".encode()]
    with pytest.raises(Undecodable, match=f"line {2 - stray_first} .* save the file as UTF-8"):
        decode(b"".join(lines if stray_first else lines[::-1]))


def test_utf8_far_into_a_legacy_file_is_refused():
    with pytest.raises(Undecodable, match="line 501 "):
        decode(f"{GERMAN}\n".encode("cp1252") * 500 + GERMAN.encode())


@pytest.mark.parametrize(
    ("text", "encoding"), [("The word for peace is мир in Russian.", "cp1251"), (GERMAN, "cp850")]
)
def test_a_doubtful_encoding_is_refused(text, encoding):
    with pytest.raises(Undecodable, match="cannot be told for sure; save the file as UTF-8"):
        decode(text.encode(encoding))


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("new")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
