"""A report gets passed around, so it must not say where anything lay on its author's machine."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from sea_tui.plain import plain

_ABSOLUTE = re.compile(r"(?:file://)?(?:/|~/|[A-Za-z]:[\\/])")
_REST = r"[^\s'\"`,;)\]]*"
_ANY_PATH = re.compile(
    rf"(?<=['\"`]){_ABSOLUTE.pattern}[^'\"`\n]+(?=['\"`])"
    rf"|(?<![\w/.…])(?<!http:)(?<!https:){_ABSOLUTE.pattern}[\w.]{_REST}"
)
_HOME = re.compile(r"/(?:home|Users)/[^/]+")


class LocalPaths:
    """`places` are files and folders that the runs name, and `origins` those of their documents."""

    def __init__(self, places: Iterable[str], origins: Iterable[str]) -> None:
        self._roots = _roots(origins)
        known = {each.rstrip("/") for each in (*places, *self._roots) if each.startswith("/")}
        known |= {posixpath.dirname(each) for each in known}
        known |= {home[0] for each in known if (home := _HOME.match(each))}
        # A folder such as /usr is nobody's own, and a document may well speak of it.
        own = sorted((each for each in known if each.count("/") > 1), key=len, reverse=True)
        folders = "|".join(map(re.escape, own)) or "(?!)"
        self._own = re.compile(rf"(?:file://|(?<![\w/]))(?:{folders})(?![\w-]){_REST}")

    def origin(self, origin: str) -> str:
        """A link, or the path within the source. The first release stored absolute ones."""
        return self._within_source(origin) or (_last(origin) if _ABSOLUTE.match(origin) else origin)

    def above_a_source(self, folder: str) -> bool:
        return any(root != folder and root.startswith(folder) for root in self._roots)

    def text(self, text: str) -> str:
        """Any text, made plain. Paths stay as they are, unless they lie among the author's own."""
        text = plain(text)
        return self._own.sub(self._shortened, text) if "/" in text else text

    def message(self, text: str) -> str:
        """What a program said of itself, where every path is a local one."""
        return _ANY_PATH.sub(self._shortened, self.text(text))

    def _within_source(self, path: str) -> str | None:
        return next((path[len(root) :] for root in self._roots if path.startswith(root)), None)

    def _shortened(self, found: re.Match[str]) -> str:
        path = found[0].removeprefix("file://")
        if _HOME.fullmatch(path.rstrip("/.")):
            return "~"
        return self._within_source(path) or f"…/{_last(path)}"


def short_name(model: str) -> str:
    """A model without its provider and, if it was loaded from a folder, without the way there."""
    name = (model.partition(":")[2] or model).removeprefix("__main__:")
    return _last(name) if _ABSOLUTE.match(name) or name.startswith(("./", "../")) else name


def _last(path: str) -> str:
    return re.split(r"[\\/]", path.rstrip("\\/"))[-1]


def _roots(origins: Iterable[str]) -> list[str]:
    """The folders that held the sources. Sources far apart share only what must not be shown."""
    near: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for origin in origins:
        if origin.startswith("/"):
            folder = posixpath.dirname(origin)
            near[tuple(folder.split("/")[:3])].add(folder)
    common = (posixpath.commonpath(list(each)) for each in near.values())
    return sorted((f"{each}/" for each in common if each != "/"), key=len, reverse=True)
