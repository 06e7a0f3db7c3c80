"""Writes small Office files, books and PDFs whose every detail a test chooses."""

import io
import zipfile

from fpdf import FPDF

FILLER = "The observatory keeps its records in the library beside the main dome."

_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
_STRICT = {
    f"http://schemas.openxmlformats.org/{name}/2006/{part}": f"http://purl.oclc.org/ooxml/{name}/{part}"
    for name, part in (
        *(
            (kind, "main")
            for kind in ("wordprocessingml", "spreadsheetml", "presentationml", "drawingml")
        ),
        ("officeDocument", "relationships"),
    )
}


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def saved(office_file):
    office_file.save(out := io.BytesIO())
    return out.getvalue()


def strict(data):
    """The same file in the namespaces of Strict Open XML."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for usual, other in _STRICT.items():
        parts = {name: part.replace(usual.encode(), other.encode()) for name, part in parts.items()}
    return zipped(parts)


def _link(kind, target):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationship Id="1" Type="{kinds}/{kind}" Target="{target}"/>'
    return f"<Relationships>{link}</Relationships>"


def word(body, styles=""):
    return zipped(
        {
            "_rels/.rels": _link("officeDocument", "word/document.xml"),
            "word/_rels/document.xml.rels": _link("styles", "styles.xml"),
            "word/styles.xml": f"<w:styles {_NAMESPACES}>{styles}</w:styles>",
            "word/document.xml": f"<w:document {_NAMESPACES}><w:body>{body}</w:body></w:document>",
        }
    )


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, style=""):
    runs = (each if each.startswith("<") else run(each) for each in runs)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


def book(*chapters, sheet=""):
    """An EPUB whose chapters are stored in the reverse of their order."""
    names = [f"c{len(chapters) - number}" for number in range(len(chapters))]
    items = "".join(f'<item id="{name}" href="text/{name}.xhtml"/>' for name in names)
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": "<package><metadata><title>The Observatory</title></metadata><manifest>"
            f'{items}<item id="s" href="s.css" media-type="text/css"/></manifest>'
            f"<spine>{spine}</spine></package>",
            "b/s.css": sheet,
        }
        | {
            f"b/text/{name}.xhtml": '<?xml version="1.0" encoding="utf-8"?>'
            f"<html><head><title/></head><body>{chapter}</body></html>"
            for name, chapter in zip(names, chapters, strict=True)
        }
    )


def new_pdf():
    pdf = FPDF(unit="pt")
    pdf.set_font("Helvetica", size=10)
    return pdf
