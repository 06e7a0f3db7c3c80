"""Word documents: the body as it is printed, with tracked changes accepted."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sea_tui.knowledge.documents import GAP, Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.markup.equations import from_office, local_name
from sea_tui.knowledge.readers.markup.render import UNSEEN, Rendering
from sea_tui.knowledge.readers.markup.runs import Format, add_run
from sea_tui.knowledge.readers.markup.tree import add
from sea_tui.knowledge.readers.package import Xml, attribute, is_on, opened, shown_choice, within
from sea_tui.knowledge.readers.source import Source
from sea_tui.knowledge.readers.titles import opening_title

Properties = dict[str, str]

_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_NOT_TEXT = ("pPr", "rPr", "sdtPr", "sdtEndPr", "rt", "rubyPr", "sectPr", "tcPr")
_HEADING_STYLE = re.compile(r"heading ([1-9])")
_CODE_STYLE = re.compile(r"\bcode\b|preformatted")
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL +(0x[\dA-Fa-f]{1,4}|[1-9]\d{0,4})(?: +\\f +"([^"]*)")?')
_RUBY_FIELD = re.compile(r"\\s\\up ?\d+\([^()]*\)[,;]([^()]*)\)")
_RAISED_BY = 4  # half-points
_STYLE_DEPTH = 20


def read(source: Source) -> Iterator[Document]:
    with opened(source, "Word") as package:
        main = package.main()
        sheet = package.linked(main, "styles")
        word = _Word(package.xml(sheet) if sheet else ())
        root = Element("root")
        body = package.xml(main)
        word.coloured = next(body.iter("{*}background", "{*}anchor"), None) is not None
        word.add(body, root, {})
        for kind in ("footnotes", "endnotes", "comments"):
            if part := package.linked(main, kind):
                add(root, "p", _all_text(package.xml(part)), data_lost="notes and comments")
        if package.linked(main, "aFChunk"):
            source.leave_out("a part pasted in another format; open it in Word and save it again")
        stated = package.title().removeprefix("Word Document")
    page = Rendering(root)
    if not page.blocks:
        raise Unreadable("it holds no text; pictures of pages need OCR")
    opening = "\n\n".join(block.text for block in page.blocks[:3])
    yield page.document(
        word.title or stated or opening_title(opening) or source.title, source.origin
    )


def _all_text(element: Xml) -> str:
    return "".join(text.text or "" for text in element.iter("{*}t", "{*}delText"))


def _properties(holder: Xml) -> Properties:
    """The settings in a `pPr`, `rPr` or `tcPr`. One that has no value is switched on."""
    return {
        local_name(setting): attribute(setting, "ascii") or attribute(setting, "hAnsi")
        if local_name(setting) == "rFonts"
        else attribute(setting, "val", "on")
        for setting in (() if holder is None else holder)
    }


class _Word:
    def __init__(self, sheet: Xml) -> None:
        self.title = ""
        self.coloured = False  # the page, or something that floats on it, may show white text
        self._sheet = {attribute(style, "styleId"): style for style in sheet}
        self._styles: dict[str, Properties] = {}
        self._boxes: list[Xml] = []
        self._fields: list[list[str]] = []  # the code of each open field, until its result begins

    def add(self, element: Xml, parent: Element, inherited: Properties) -> None:
        for child in element:
            match local_name(child):
                case name if name in _NOT_TEXT:
                    pass
                case "p":
                    self._paragraph(child, parent)
                case "tbl":
                    self._table(child, add(parent, "table"))
                case "r":
                    own = _properties(child.find("{*}rPr"))
                    self.add(child, parent, inherited | self._style(own.get("rStyle", "")) | own)
                case "fldChar":
                    self._field(attribute(child, "fldCharType"), parent)
                case "instrText" if self._fields:
                    self._fields[-1].append(child.text or "")
                case "t" if not any(self._fields):
                    add_run(parent, child.text or "", _format(inherited))
                case "sym":
                    font, code = attribute(child, "font"), attribute(child, "char", "FFFD")
                    add_run(parent, chr(int(code, 16)), _format(inherited)._replace(font=font))
                case "br" | "cr" if not _format(inherited).unseen:
                    add(parent, "br")
                case name if name in _CHARACTERS:
                    add_run(parent, _CHARACTERS[name], _format(inherited))
                case "del" | "moveFrom":
                    add(parent, "del", _all_text(child))
                case "oMath":
                    add_run(parent, from_office(child), Format())
                case "sdt" if child.find("{*}sdtPr/{*}showingPlcHdr") is not None:
                    add(parent, "del", _all_text(child)).tail = GAP  # a field never filled in
                case "AlternateContent":
                    self.add(shown_choice(child), parent, inherited)
                case "drawing" | "pict" | "object" if not _format(inherited).unseen:
                    self._picture(child, parent)
                case _:
                    self.add(child, parent, inherited)

    def _field(self, step: str, parent: Element) -> None:
        """A field's code is not shown, nor the results of the fields inside that code."""
        if step == "begin":
            self._fields = [*self._fields[-limits.NESTING :], [" "]]
        elif self._fields:
            code, self._fields[-1] = "".join(self._fields[-1]), []
            if step == "end":
                self._fields.pop()
                if symbol := _SYMBOL_FIELD.match(code):
                    add_run(parent, chr(int(symbol[1], 0)), Format(font=symbol[2] or ""))
                elif code.split()[:1] == ["EQ"] and "jc" not in code:
                    add_run(parent, GAP, Format())
                elif ruby := _RUBY_FIELD.search(code):
                    add_run(parent, ruby[1], Format())

    def _style(self, name: str) -> Properties:
        """A style's settings, over those of the styles that it is based on."""
        if name not in self._styles:
            found: Properties = {}
            style = self._sheet.get(name) if name else None
            found["name"] = attribute(None if style is None else style.find("{*}name"), "val", name)
            for _ in range(_STYLE_DEPTH):
                if style is None:
                    break
                found = (
                    _properties(style.find("{*}pPr")) | _properties(style.find("{*}rPr")) | found
                )
                style = self._sheet.get(attribute(style.find("{*}basedOn"), "val", "?"))
            self._styles[name] = found
        return self._styles[name]

    def _paragraph(self, paragraph: Xml, parent: Element) -> None:
        own = _properties(paragraph.find("{*}pPr"))
        style = self._style(own.get("pStyle", ""))
        name = re.sub(r"(?<=[a-z])(?=\d)", " ", style["name"].lower())
        outline = (style | own).get("outlineLvl", "")
        if heading := _HEADING_STYLE.fullmatch(name):
            tag = f"h{heading[1]}"
        elif outline in tuple("012345678"):
            tag = f"h{int(outline) + 1}"
        else:
            tag = "pre" if _CODE_STYLE.search(name) else "li" if "numPr" in style | own else "p"
        if tag == "pre" and len(parent) and parent[-1].tag == "pre":
            add(shown := parent[-1], "br")
        else:
            shown = add(parent, tag)
        shaded = "shd" in style | own or local_name(paragraph.getparent()) != "body"
        self.add(paragraph, shown, style | ({"shd": "on"} if shaded or self.coloured else {}))
        self._fields = [[] for _ in self._fields]  # a field left open hides no more than this
        if name.startswith("toc "):
            shown.set("data-lost", "navigation")
        elif name == "title" and not self.title:
            self.title = " ".join(block.text for block in Rendering(shown).blocks)
        boxes, self._boxes = self._boxes, []
        for box in boxes:  # after the paragraph, which they would cut in two
            self.add(box, parent, {})

    def _picture(self, picture: Xml, parent: Element) -> None:
        programs = (each.get("ProgID", "") for each in picture.iter("{*}OLEObject"))
        if boxes := list(within(picture, "txbxContent")):
            self._boxes += boxes
        elif any(program.startswith("Equation") for program in programs):
            add_run(parent, GAP, Format())
        elif picture.find("{*}anchor") is None:
            add(parent, "img")

    def _table(self, table: Xml, shown: Element) -> None:
        above: dict[int, Element] = {}
        for row in within(table, "tr"):
            settings = _properties(row.find("{*}trPr"))
            if "del" in settings or is_on(settings.get("hidden", "")):
                add(shown, "caption", _all_text(row), data_lost=UNSEEN)
                continue
            line = add(shown, "tr")
            if column := _count(settings.get("gridBefore", ""), 0):
                add(line, "td", colspan=str(column))
            for cell in within(row, "tc"):
                own = _properties(cell.find("{*}tcPr"))
                width = _count(own.get("gridSpan", ""), 1)
                if own.get("vMerge", "restart") != "restart" and column in above:
                    _widen(above[column], "rowspan", 1)
                elif own.get("hMerge", "restart") != "restart" and len(line):
                    _widen(line[-1], "colspan", width)
                else:
                    tag = "th" if is_on(settings.get("tblHeader", "")) else "td"
                    above[column] = add(line, tag, colspan=str(width))
                    self.add(() if "cellDel" in own else cell, above[column], {})
                column += width


def _widen(cell: Element, span: str, more: int) -> None:
    cell.set(span, str(int(cell.get(span, 1)) + more))


def _count(value: str, default: int) -> int:
    return int(value) if value.removeprefix("-").isdecimal() else default


def _format(settings: Properties) -> Format:
    unseen = any(is_on(settings.get(name, "")) for name in ("strike", "dstrike", "vanish"))
    if settings.get("color", "").upper() == "FFFFFF" and not {"shd", "highlight"} & settings.keys():
        unseen = True
    shift, rise = settings.get("vertAlign", ""), settings.get("position", "")
    position = 2 * _count(rise[:-2].partition(".")[0], 0) if rise[-2:] == "pt" else _count(rise, 0)
    if abs(position) >= _RAISED_BY:
        shift = "superscript" if position > 0 else "subscript"
    return Format(unseen, shift, is_on(settings.get("b", "")), settings.get("rFonts", ""))
