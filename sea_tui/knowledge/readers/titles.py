"""Finds a file's title. The testee is told it as the topic, so a wrong one does harm."""

import re

from sea_tui.knowledge.paragraphs import is_heading, paragraphs

_PLACEHOLDER = re.compile(
    r"untitled|microsoft (?:word|powerpoint)|(?:powerpoint )?presentation\d*$"
    r"|(?:document|slide) ?\d*$|title$|.*\.[a-z]{2,4}$|[\W\d_]*$",
    re.IGNORECASE,
)
_PART = re.compile(
    r"(?:chapter|part|section|page) \w+$|introduction$|abstract$|(?:table of )?contents$", re.I
)


def stated_title(title: str) -> str:
    """The title in a file's properties, unless a program made it up."""
    return "" if _PLACEHOLDER.match(title.strip()) else title.strip()


def opening_title(text: str) -> str:
    """The first paragraph, if it reads as the title of the whole."""
    opening = [part for part in paragraphs(text[:3000]) if any(map(str.isalpha, part))]
    if len(opening) < 2 or not is_heading(opening[0]) or opening[0][-1] in ",:;":
        return ""
    return "" if _PART.match(opening[0]) else opening[0].strip("=-#* ")
