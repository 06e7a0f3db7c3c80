"""Packs a document's blocks into passages along its sections.

A code block, table or list stays with the paragraph that introduces it. Where it runs on into
another passage, the end of that paragraph is said again.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from sea_tui.knowledge.documents import Block
from sea_tui.knowledge.indexing.cutting import ENOUGH, LONGEST, pieces, sentences
from sea_tui.knowledge.paragraphs import is_heading

_STANDS_ALONE = 250
_STUB = 100  # a shorter section always shares a passage with the next
_LONGEST_LEAD = 250
_LONGEST_HEADING = 200
_CODE_PIECE = LONGEST - 2 * _LONGEST_LEAD
_NUMBERED_PLACE = re.compile(r", (slide|cell) (\d+)")


@dataclass
class Run:
    """The blocks of one passage."""

    blocks: list[Block]
    headings: tuple[str, ...]
    lead: str = ""  # repeated from the passage before

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.lead, *(block.text for block in self.blocks)]))

    @property
    def size(self) -> int:
        return _size(self.blocks) + len(self.lead)

    @property
    def place(self) -> str:
        """Where its text starts; for slides and cells, also where it ends."""
        body = [block for block in self.blocks if block.kind != "heading"] or self.blocks
        first, last = (_NUMBERED_PLACE.fullmatch(self.blocks[at].place) for at in (0, -1))
        if first and last and first[2] != last[2]:
            return f", {first[1]}s {first[2]}-{last[2]}"
        return body[0].place


def runs(blocks: Sequence[Block]) -> list[Run]:
    found: list[Run] = []
    for headings, section in _sections(blocks):
        first, *rest = _packed(section, headings)
        last = found[-1] if found else None
        if last and _shares_a_passage(last, first):
            shared = takewhile(lambda p: p[0] == p[1], zip(last.headings, headings, strict=False))
            common = tuple(heading for heading, _ in shared)
            # A line or two that lead into a subsection do not hide its heading.
            last.headings = (
                headings
                if last.size < _STUB and common == last.headings and first.size >= _STANDS_ALONE
                else common
            )
            last.blocks += first.blocks
            found += rest
        else:
            found += [first, *rest]
    return found


def _shares_a_passage(last: Run, following: Run) -> bool:
    """A short section goes with the next if that is a short one beside or below it."""
    if last.size >= _STANDS_ALONE or last.size + following.size > LONGEST:
        return False
    related = len(following.headings) > len(last.headings) or (
        following.headings[:-1] == last.headings[:-1]
    )
    return last.size < _STUB or (related and following.size < _STANDS_ALONE)


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    """The text under each heading, led by the headings that stand directly above it."""
    path: list[Block] = []
    section: list[Block] = []
    for block in blocks:
        if block.kind == "heading":
            if section and (section[-1].kind != "heading" or section[-1].level >= block.level):
                yield _names(path), section
                section = []
            path = [*(above for above in path if above.level < block.level), block]
        section += [block] * bool(block.text)
    if section:
        yield _names(path), section


def _names(path: list[Block]) -> tuple[str, ...]:
    return tuple(heading.text[:_LONGEST_HEADING] for heading in path if heading.text)


def _packed(section: list[Block], headings: tuple[str, ...]) -> list[Run]:
    packed = [Run([], headings)]
    left = _size(section)
    for lead, group in _groups(section):
        run, size = packed[-1], _size(group)
        # Text that starts a passage afresh is a better cut than the middle of a table or list.
        full = run.size >= ENOUGH and left >= _STANDS_ALONE and not lead
        if run.blocks and (full or run.size + size > LONGEST):
            packed.append(Run([], headings, lead if len(lead) + size <= LONGEST else ""))
        packed[-1].blocks += group
        left -= size
    return packed


def _groups(section: list[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Blocks that belong together, with the words that introduce them if those came earlier."""
    group: list[Block] = []
    intro = lead = ""
    for block in (piece for whole in section for piece in _fitted(whole)):
        continues = block.kind in ("code", "row", "item")
        if group and not (_joins(group[-1], block) and _size([*group, block]) <= LONGEST):
            yield lead, group
            group = []
        if not group:
            lead = intro if continues else ""
        group.append(block)
        if not continues or (block.kind == "item" and block.text.endswith(":")):
            intro = sentences(block.text[-2 * _LONGEST_LEAD :])[-1].strip()
            intro = intro if len(intro) <= _LONGEST_LEAD else ""
    yield lead, group


def _joins(before: Block, after: Block) -> bool:
    if before.kind == "code":
        return False
    if before.kind == "heading" or after.kind == "code" or before.text.endswith((":", "?", "：")):
        return True
    return before.kind == "prose" and (after.kind == "row" or is_heading(before.text))


def _fitted(block: Block) -> list[Block]:
    """The block, in pieces if it is longer than a passage."""
    if block.kind != "code":
        texts = list(pieces(block.text))
    elif len(block.text) <= LONGEST - _LONGEST_LEAD:
        return [block]
    else:
        opening, *lines, closing = block.text.split("\n")
        parts = [""]
        for line in lines:
            for start in range(0, len(line) + 1, _CODE_PIECE):
                if len(parts[-1]) + len(piece := line[start : start + _CODE_PIECE]) > _CODE_PIECE:
                    parts.append("")
                parts[-1] += f"{piece}\n"
        texts = [f"{opening}\n{part}{closing}" for part in parts if part.strip()]
    return [Block(text, block.kind, block.level, block.place) for text in texts]


def _size(blocks: Sequence[Block]) -> int:
    return sum(len(block.text) + 2 for block in blocks)
