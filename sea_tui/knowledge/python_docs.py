"""Python's own documentation, read from the installed interpreter: the default knowledge base."""

import ast
import inspect
import re
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.paragraphs import ends_sentence, paragraphs

# Written in C, so only an import shows their docstrings. None of them acts on being imported.
_COMPILED = (
    *("builtins", "array", "binascii", "cmath", "faulthandler", "gc", "itertools", "marshal"),
    *("math", "mmap", "select", "sys", "time", "unicodedata", "zlib"),
)
_NOT_LIBRARY = {
    *("test", "tests", "idlelib", "turtledemo", "lib2to3", "distutils", "encodings", "ensurepip"),
    *("pydoc_data", "this", "antigravity", "tkinter", "turtle"),
}
# Parsing every module would take several seconds, and only definitions and docstrings matter.
_DEFINITION = re.compile(
    r"\n( *)(?:async def|def|class) (\w+)(?:\((?:[^()]|\([^()]*\))*\))?[^:\n]*:[^\n]*"
    r'(?:\s*(r?"""(?s:.*?)"""))?'
)
_MODULE_DOCSTRING = re.compile(r'(?:#[^\n]*\n|\s)*(r?"""(?s:.*?)""")')
_RULE = re.compile(r"^ *([-=*~^\"#+])\1{2,} *$", re.MULTILINE)
_NOT_PROSE = re.compile(r">>>|::=|^\s*[+|$#]|\S {3,}\S| -> |^\s*(?:def|class|import) .*[:\w]$")
_MARKUP = re.compile(r":\w+:(?=`)|(?<!\w)\*{1,2}(\w[\w -]*)\*{1,2}(?!\w)|`+([^`'\n]+)(?:`+|')")
_SHORTEST = 300


def python_documents() -> Iterator[Document]:
    """The language reference, then a document for each standard module and each large class."""
    yield from _reference()
    for name in _COMPILED:
        try:
            module = import_module(name)
        except ImportError:  # an optional part that this interpreter was built without
            continue
        yield from _documents(name, _compiled_docstrings(name, module))
    library = Path(sysconfig.get_path("stdlib"))
    for name in sorted(sys.stdlib_module_names):
        for path in sorted((library / name).rglob("*.py")) or [library / f"{name}.py"]:
            parts = [p for p in path.relative_to(library).with_suffix("").parts if p != "__init__"]
            if path.is_file() and not any(p[0] == "_" or p in _NOT_LIBRARY for p in parts):
                source = path.read_text("utf-8", errors="replace")
                yield from _documents(".".join(parts), _source_docstrings(source))


def _reference() -> Iterator[Document]:
    try:
        from pydoc_data.topics import topics
    except ImportError:  # some distributions package it apart
        return
    seen: set[str] = set()
    # Long topics repeat short ones, whose titles say more.
    for key, text in sorted(topics.items(), key=lambda topic: (len(topic[1]), topic[0])):
        heading = text.strip().partition("\n")[0].replace('"', "")
        if prose := [paragraph for paragraph in _prose(text) if paragraph not in seen]:
            seen.update(prose)
            title = f"Python: {heading if len(heading) < 60 else key}"
            yield Document(title, "\n\n".join(prose), "language reference", f"pydoc topic {key}")


def _documents(module: str, docstrings: Iterator[tuple[str, str]]) -> Iterator[Document]:
    """Groups docstrings by class; a class with little to say joins its module."""
    groups: dict[str, list[str]] = {"": []}
    for name, docstring in docstrings:
        if (prose := _prose(docstring)) and not any(p.startswith("_") for p in name.split(".")):
            if name:
                prose[0] = f"{name}: {prose[0]}"
            groups.setdefault(name.partition(".")[0], []).extend(prose)
    for name in list(groups)[1:]:
        if sum(map(len, groups[name])) < 5 * _SHORTEST:
            groups[""] += groups.pop(name)
    for name, prose in groups.items():
        if len(text := "\n\n".join(prose)) >= _SHORTEST:
            subject = f"{module}.{name}".removeprefix("builtins.") if name else f"{module} module"
            origin = f"pydoc {module}.{name}".rstrip(".")
            yield Document(f"Python {subject}", text, "standard library", origin)


def _source_docstrings(source: str) -> Iterator[tuple[str, str]]:
    if opening := _MODULE_DOCSTRING.match(source):
        yield "", _literal(opening[1])
    owner = "_"
    for definition in _DEFINITION.finditer(source):
        indent, name, literal = definition.groups()
        if not indent:
            owner = name if definition[0].startswith("\nclass") else "_"
        if literal and len(indent) <= 4:
            yield f"{owner}.{name}" if indent else name, _literal(literal)


def _literal(source: str) -> str:
    if "\\" not in source:
        return source.removeprefix("r")[3:-3]
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(source))
    except SyntaxError:  # an escaped quote ended the match early
        return ""


def _compiled_docstrings(name: str, module: object) -> Iterator[tuple[str, str]]:
    yield "", module.__doc__ or ""
    for key, member in sorted(vars(module).items()):
        # Programs add to `sys` and `builtins`; the base must not depend on which is running.
        if not (inspect.isclass(member) or inspect.isbuiltin(member)) or key.endswith("hook"):
            continue
        if member.__module__ in (name, "builtins") and member.__name__ == key:
            yield key, member.__doc__ or ""
            if inspect.isclass(member):
                for attribute, method in sorted(vars(member).items()):
                    if inspect.isroutine(method):
                        yield f"{key}.{attribute}", getattr(member, attribute).__doc__ or ""


def _prose(docstring: str) -> list[str]:
    """The paragraphs that are sentences, without examples, grammar, tables or signatures."""
    found = []
    for block in re.split(r"\n\s*\n", _RULE.sub("", inspect.cleandoc(docstring))):
        if any(map(_NOT_PROSE.search, block.split("\n"))):
            continue
        for paragraph in paragraphs(_MARKUP.sub(lambda mark: mark[1] or mark[2] or "", block)):
            words = paragraph.split()
            wordy = sum(word.strip("\"'.,;:()").isalpha() for word in words) >= 0.7 * len(words)
            wordy = wordy and not paragraph.isupper() and "copyright" not in paragraph.lower()
            if len(words) >= 5 and wordy and ends_sentence(paragraph):
                found.append(paragraph.removeprefix("* ").removeprefix("- "))
    return found
