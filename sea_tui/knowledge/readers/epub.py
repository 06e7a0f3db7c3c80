"""EPUB books: the chapters in reading order."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sea_tui.files import decode
from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers.markup.render import Rendering
from sea_tui.knowledge.readers.markup.tree import add, parse_html
from sea_tui.knowledge.readers.package import Package, beside, opened
from sea_tui.knowledge.readers.source import Source


def read(source: Source) -> Iterator[Document]:
    root = Element("root")
    with opened(source, "EPUB") as package:
        home = package.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        book = package.xml(home)
        items = {item.get("id"): item for item in book.iter("{*}item")}
        names = {key: beside(home, item.get("href", "")) for key, item in items.items()}
        locked = _encrypted(package)
        for key, item in items.items():
            if (
                item.get("media-type") == "text/css"
                and package.has(names[key])
                and names[key] not in locked
            ):
                add(root, "style", decode(package.read(names[key])))
        for key in dict.fromkeys(entry.get("idref") for entry in book.iter("{*}itemref")):
            if names.get(key) in locked:
                raise Unreadable("encrypted; index a copy without DRM")
            if not package.has(names.get(key, "")):
                source.leave_out(f"the chapter {str(key)[:80]!r} is missing")
            else:
                root.append(parse_html(decode(package.read(names[key]))))
    for element in root.iter():
        if element.tag == "nav":
            element.set("data-lost", "navigation")
        elif element.tag in ("h1", "h2", "h3", "h4", "h5", "h6", "a", "section", "div", "span"):
            # A book cannot be opened at an anchor, so origins name the section instead.
            element.attrib.pop("id", None)
            element.attrib.pop("name", None)
    page = Rendering(root)
    yield page.document(book.findtext(".//{*}title") or page.title() or source.title, source.origin)


def _encrypted(package: Package) -> set[str]:
    if not package.has(listing := "META-INF/encryption.xml"):
        return set()
    return {beside("", e.get("URI", "")) for e in package.xml(listing).iter("{*}CipherReference")}
