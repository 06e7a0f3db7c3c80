"""PowerPoint decks: each slide's title, text, tables and charts, and then the speaker's notes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers.markup.equations import from_office, local_name
from sea_tui.knowledge.readers.markup.render import UNSEEN, Rendering
from sea_tui.knowledge.readers.markup.runs import Format, add_run
from sea_tui.knowledge.readers.markup.tree import add
from sea_tui.knowledge.readers.number_formats import formatted
from sea_tui.knowledge.readers.package import Package, Xml, attribute, is_on, opened, shown_choice
from sea_tui.knowledge.readers.source import Source

Box = tuple[int, int, int, int]  # left, top, width, height

_MOST_CUTS = 12
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_ROW_HEIGHT = 180_000  # half a centimetre; shapes whose tops are this close stand side by side


def read(source: Source) -> Iterator[Document]:
    root = Element("root")
    with opened(source, "PowerPoint") as package:
        main = package.main()
        deck, links = package.xml(main), package.links(main)
        size = deck.find("{*}sldSz")
        extent = (int(attribute(size, "cx", "0")), int(attribute(size, "cy", "0")))
        for number, entry in enumerate(deck.iterfind("{*}sldIdLst/{*}sldId"), 1):
            shown = add(root, "div", data_place=f", slide {number}")
            _slide(package, links[attribute(entry, "id")][1], extent, shown)
        stated = package.title()
    page = Rendering(root)
    if not any(block.text for block in page.blocks):
        raise Unreadable("it holds no text; pictures of slides need OCR")
    opening = page.blocks[0].text if page.blocks[0].level else ""
    yield page.document(opening or stated or source.title, source.origin)


def _slide(package: Package, name: str, extent: tuple[int, int], shown: Element) -> None:
    slide, links = package.xml(name), package.links(name)
    if not is_on(slide.get("show", "1")):
        shown.set("data-lost", UNSEEN)
    shapes = _in_reading_order(slide.find("{*}cSld/{*}spTree"))
    if not any(_placeholder(shape) in _TITLES for shape in shapes):
        add(shown, "hr", data_ends_section="")
    for shape in shapes:
        holder = add(shown, "div")
        if _is_unseen(shape, extent):
            holder.set("data-lost", UNSEEN)
        elif _placeholder(shape) in _FURNITURE:
            holder.set("data-lost", "page furniture")
        if (table := shape.find(".//{*}tbl")) is not None:
            _table(table, add(holder, "table"))
        elif (chart := shape.find(".//{*}graphicData/{*}chart")) is not None:
            _chart(package.xml(links[attribute(chart, "id")][1]), holder)
        elif (diagram := shape.find(".//{*}relIds")) is not None:
            _paragraphs(package.xml(links[attribute(diagram, "dm")][1]), holder)
        else:
            _paragraphs(shape, add(holder, "h1") if _placeholder(shape) in _TITLES else holder)
    if notes := package.linked(name, "notesSlide"):
        for shape in package.xml(notes).iter("{*}sp"):
            if _placeholder(shape) not in _FURNITURE:
                _paragraphs(shape, add(shown, "div"), "p")


def _in_reading_order(group: Xml) -> list[Xml]:
    """The title, then shapes that the layout places, then the others as they are grouped."""
    boxes = {shape: _box(shape) for shape in group}
    placed = [s for s, box in boxes.items() if any(box) and _placeholder(s) not in _TITLES]
    first = sorted(
        (shape for shape, box in boxes.items() if not any(box) or _placeholder(shape) in _TITLES),
        key=lambda shape: _placeholder(shape) not in _TITLES,
    )
    shapes = []
    for shape in first + _grouped(placed, boxes, _MOST_CUTS):
        if local_name(shape) == "AlternateContent":
            shapes += _in_reading_order(shown_choice(shape))
        elif local_name(shape) == "grpSp" and not _is_unseen(shape, (0, 0)):
            shapes += _in_reading_order(shape)
        elif local_name(shape) in ("sp", "graphicFrame", "grpSp"):
            shapes.append(shape)
    return shapes


def _grouped(shapes: list[Xml], boxes: dict[Xml, Box], cuts: int) -> list[Xml]:
    """Parts shapes at the widest gap, again and again, so that a label stays with its text."""
    widest, parts = 0, None
    for axis in (1, 0) if cuts else ():
        ordered, reach = sorted(shapes, key=lambda shape: boxes[shape][axis]), None
        for at, shape in enumerate(ordered):
            start, size = boxes[shape][axis], boxes[shape][axis + 2]
            if reach is not None and start - reach > widest:
                widest, parts = start - reach, (ordered[:at], ordered[at:])
            reach = start + size if reach is None else max(reach, start + size)
    if parts is None:
        return sorted(shapes, key=lambda s: (round(boxes[s][1] / _ROW_HEIGHT), boxes[s][0]))
    if _are_labelled_rows(*parts, boxes):
        return _grouped(shapes, boxes, 0)
    return [shape for part in parts for shape in _grouped(part, boxes, cuts - 1)]


def _are_labelled_rows(left: list[Xml], right: list[Xml], boxes: dict[Xml, Box]) -> bool:
    """Whether short labels each have a text beside them, rather than above or below."""
    levels = [sorted(round(boxes[s][1] / _ROW_HEIGHT) for s in side) for side in (left, right)]
    labels, texts = (["".join(s.itertext("{*}t")) for s in side] for side in (left, right))
    short = all(len(label) < 40 and not any(map(str.isdigit, label)) for label in labels)
    figures = all(any(map(str.isdigit, text)) for text in texts)
    return levels[0] == levels[1] and short and (figures or min(map(len, texts)) >= 40)


def _box(shape: Xml) -> Box:
    frame = next(iter(shape.findall("*/{*}xfrm") + shape.findall("{*}xfrm")), shape)
    corner, size = frame.find("{*}off"), frame.find("{*}ext")
    x, y = (int(attribute(corner, name, "0")) for name in "xy")
    return x, y, int(attribute(size, "cx", "0")), int(attribute(size, "cy", "0"))


def _placeholder(shape: Xml) -> str:
    return attribute(shape.find("*/{*}nvPr/{*}ph"), "type")


def _is_unseen(shape: Xml, extent: tuple[int, int]) -> bool:
    """Hidden, a watermark, or parked beside the slide."""
    about = shape.find("*/{*}cNvPr")
    x, y, width, height = _box(shape)
    on_top = all(extent) and local_name(shape.getparent()) == "spTree"
    beside = on_top and (x >= extent[0] or y >= extent[1] or x + width < 0 or y + height < 0)
    turn = int(attribute(shape.find("{*}spPr/{*}xfrm"), "rot", "0")) // 60_000 % 90
    sizes = [int(run.get("sz", "0")) for run in shape.iter("{*}rPr")]
    stamp = 20 <= turn <= 70 and max(sizes, default=0) >= 4000
    named = "watermark" in attribute(about, "name").lower()
    return beside or stamp or named or is_on(attribute(about, "hidden"))


def _paragraphs(shape: Xml, shown: Element, tag: str = "li") -> None:
    for paragraph in shape.iter("{*}p"):
        line = add(shown, tag)
        for piece in paragraph.iter("{*}r", "{*}fld", "{*}br", "{*}oMath"):
            if local_name(piece) == "oMath":
                add_run(line, from_office(piece), Format())
            elif local_name(piece) == "br":
                add(line, "br")
            elif piece.getparent() is paragraph:
                add_run(line, piece.findtext("{*}t") or "", _format(piece))


def _format(run: Xml) -> Format:
    look = run.find("{*}rPr")
    rise = float(attribute(look, "baseline", "0").rstrip("%"))
    shift = "superscript" if rise > 0 else "subscript" if rise < 0 else ""
    private = any("\uf000" <= each <= "\uf0ff" for each in run.findtext("{*}t") or "")
    font = attribute(run.find("{*}rPr/{*}sym" if private else "{*}rPr/{*}latin"), "typeface")
    return Format(is_on(attribute(look, "strike")), shift, is_on(attribute(look, "b")), font)


def _table(table: Xml, shown: Element) -> None:
    # Every new table claims a header row, so with two columns the claim is no evidence.
    headed = is_on(attribute(table.find("{*}tblPr"), "firstRow"))
    for number, row in enumerate(table.iterfind("{*}tr")):
        line, cells = add(shown, "tr"), row.findall("{*}tc")
        for cell in cells:
            if not (is_on(cell.get("hMerge", "")) or is_on(cell.get("vMerge", ""))):
                tag = "th" if headed and not number and len(cells) > 2 else "td"
                spans = {"colspan": cell.get("gridSpan", "1"), "rowspan": cell.get("rowSpan", "1")}
                _paragraphs(cell, add(line, tag, **spans), "p")


def _chart(chart: Xml, shown: Element) -> None:
    """A row for each value that it plots, with its category and series."""
    for title in chart.iterfind("{*}chart/{*}title"):
        _paragraphs(title, shown, "p")
    for series in chart.iter("{*}ser"):
        name = series.findtext("{*}tx//{*}v") or ""
        labels: dict[str, list[str]] = {}
        for point in series.iterfind("{*}cat//{*}pt"):
            labels.setdefault(point.get("idx"), []).append(_point(point, series, "cat"))
        nested = series.find("{*}cat//{*}lvl[2]") is not None
        for point in series.iterfind("{*}val//{*}pt"):
            label = ", ".join(filter(None, [name, *labels.get(point.get("idx"), [])]))
            row = add(shown, "li", f"{label}: {_point(point, series, 'val')}.")
            if nested or point.get("idx") not in labels:
                row.set("data-lost", "chart values without labels")


def _point(point: Xml, series: Xml, axis: str) -> str:
    value = point.findtext("{*}v") or ""
    code = series.findtext(f"{{*}}{axis}//{{*}}formatCode")
    return formatted(value, code) if code else value
