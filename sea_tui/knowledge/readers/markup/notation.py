"""Superscripts, subscripts and symbol fonts, written so that plain text keeps their meaning."""

import re

from sea_tui.knowledge.documents import GAP

_RAISED = dict(zip("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ", strict=True))
_LOWERED = dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))
# Ordinals and marks, which mean the same on the line.
_UNRAISED = re.compile(r"st|nd|rd|th|er|re|ème|[®™©°*†‡§′″ºª,]+")

# Adobe's Symbol encoding, from 0x20 and from 0xA1.
_SYMBOL = dict(
    [
        *enumerate(
            " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
            "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
            0x20,
        ),
        *enumerate("ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA1),
    ]
)
_WINGDINGS = {
    **dict(zip(b"\x6c\x6e\x6f\x76\x9f\xa7\xa8\xd8", "•▪☐•••☐•", strict=True)),
    **dict(zip(b"\xdf\xe0\xe8\xfb\xfc\xfd\xfe\x4a\x4c", "←→→✗✓☒☑☺☹", strict=True)),
}
_PICTURE_FONTS = ("wingdings", "webdings", "zapfdingbats", "zapf dingbats", "mt extra")
_PRIVATE = re.compile("[\ue000-\uf8ff\ufffd]")


def raised(text: str) -> str:
    return text if _UNRAISED.fullmatch(text.strip()) else _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def grouped(text: str) -> str:
    """`text` in brackets, unless it is one number or one name."""
    return text if re.fullmatch(r"\d+(?:\.\d+)?|[^\W\d]+", text) else f"({text})"


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    if not (core := text.strip()):
        return text
    if all(character in forms for character in core):
        return text.replace(core, "".join(map(forms.__getitem__, core)))
    return text.replace(core, sign + (core if len(core) == 1 else f"({core})"))


def is_symbol_font(font: str) -> bool:
    return font.lower() in ("symbol", "symbolmt") or font.lower().startswith(_PICTURE_FONTS)


def in_font(text: str, font: str) -> str:
    """What a symbol font draws for `text`, whose codes may be shifted to U+F000."""
    name = font.lower()
    shapes = _SYMBOL if name.startswith("symbol") else _WINGDINGS if name == "wingdings" else {}
    return "".join(
        shapes.get(ord(each) & 0xFF, GAP)
        if not each.isspace() and ord(each) >> 8 in (0, 0xF0)
        else each
        for each in text
    )


def with_gaps(text: str) -> str:
    """Marks characters that only their font could explain. At a line's end they are ornaments."""
    if text.isascii() or not _PRIVATE.search(text):
        return text
    text = _PRIVATE.sub(GAP, text).removeprefix(f"{GAP} ")
    return re.sub(rf"(?<=[.!?]) ?{GAP}$", "", text)
