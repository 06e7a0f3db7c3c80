"""The zip of XML parts that an Office file or an EPUB is.

Names are read without their namespaces, so Strict Open XML is the same as the usual kind.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from lxml import etree

from sea_tui.knowledge.documents import Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.compression import check_expansion
from sea_tui.knowledge.readers.markup.equations import local_name
from sea_tui.knowledge.readers.source import Source, too_deep, too_large
from sea_tui.knowledge.readers.titles import stated_title

Xml = Any  # an element of lxml's


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._parts = {part.filename.lower(): part for part in archive.infolist()}
        self._unpacked = 0
        self._size = sum(part.compress_size for part in self._parts.values())

    def has(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        """Each reading counts toward the limits, since many slides can name one part."""
        if not self.has(name):
            raise Unreadable(f"damaged: its part {name[:80]!r} is missing; save it again")
        part = self._parts[name.lower()]
        self._unpacked += part.file_size
        if self._unpacked > limits.PACKAGE_BYTES:
            raise too_large("its unpacked text", limits.PACKAGE_BYTES)
        check_expansion(self._size, self._unpacked, limits.PACKAGE_ALLOWANCE)
        with self._archive.open(part) as file:
            return file.read(part.file_size)

    def xml(self, name: str) -> Xml:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            if "depth" in str(error):
                raise too_deep() from error
            raise

    def links(self, name: str = "") -> dict[str, tuple[str, str]]:
        """The parts that a part refers to: by id, the kind of each and its name."""
        folder, file = posixpath.split(name)
        if not self.has(listing := posixpath.join(folder, "_rels", f"{file}.rels")):
            return {}
        return {
            link.get("Id"): (
                link.get("Type", "").rpartition("/")[2],
                beside(name, link.get("Target", "")),
            )
            for link in self.xml(listing)
            if link.get("TargetMode") != "External"
        }

    def linked(self, name: str, kind: str) -> str:
        """The name of the first part of that kind, if there is one."""
        found = (part for each, part in self.links(name).values() if each == kind)
        return next(filter(self.has, found), "")

    def main(self) -> str:
        if not (name := self.linked("", "officeDocument")):
            raise Unreadable("damaged, or not an Office file; open it and save it again")
        return name

    def title(self) -> str:
        name = self.linked("", "core-properties")
        return stated_title(self.xml(name).findtext("{*}title") or "") if name else ""


@contextmanager
def opened(source: Source, kind: str) -> Iterator[Package]:
    with source.seekable() as file:
        try:
            archive = zipfile.ZipFile(file)
        except zipfile.BadZipFile as error:
            raise Unreadable(f"not a whole {kind} file; open it and save it again") from error
        with archive:
            yield Package(archive)


def beside(name: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(name), unquote(target))).lstrip(
        "/"
    )


def attribute(element: Xml, name: str, default: str = "") -> str:
    """The attribute of that name in any namespace. The element may be missing."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.endswith(f"}}{name}")), None) or (
        default if element is None else element.get(name, default)
    )


def is_on(value: str) -> bool:
    return value not in ("", "0", "false", "off", "none", "noStrike")


def within(element: Xml, name: str) -> Iterator[Xml]:
    """The nearest descendants of that name, through whatever wraps them."""
    for child in element:
        if local_name(child) == name:
            yield child
        else:
            yield from within(child, name)


def shown_choice(alternatives: Xml) -> Xml:
    """Newer content is stored twice, the second time as a fallback for old programs."""
    return alternatives[0] if len(alternatives) else ()
