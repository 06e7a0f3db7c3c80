"""Asks for the questions of several passages at once, in as few tokens as will do.

A question is a row with no field names, and cites its evidence by number. A token written costs
several times one read, and names and quotes are about half of a plain reply.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sea_tui.audit.values import Ask, Draft, Passage, Prompt
from sea_tui.questions.compact.citing import Numbered
from sea_tui.questions.kinds import KINDS
from sea_tui.questions.llm.salvage import rows
from sea_tui.questions.llm.writing import CHOICE_RULES, TEXT, quoted, record, several
from sea_tui.questions.open.writing import OPEN_RULES, read_unanswerable
from sea_tui.wording import counted

_CELLS = 6
_REPLY = """\
Reply with compact JSON only, a row for each question:
{"rows":[["<number of the sentence that states the answer>","<question>",\
"<answer: a few words of that sentence>","<wrong>","<wrong>","<wrong>"]]}"""
_OPEN_ROWS = """\
Any aliases go at the end of their row. An unanswerable question's row is \
["<number of any sentence of its passage>","<question>"]."""

_SYSTEM: dict[Ask, str] = {
    "choice": f"{CHOICE_RULES}\n{_REPLY}",
    "open": f"{OPEN_RULES}\n{_REPLY}\n{_OPEN_ROWS}",
}
_ROW: dict[Ask, object] = {
    "choice": several(TEXT, _CELLS),
    "open": {"type": "array", "items": TEXT},
}
_NOWHERE = Passage("", "", "")


class Order(NamedTuple):
    """The questions wanted of one passage."""

    passage: Passage
    answerable: int
    unanswerable: int = 0


def rows_prompt(orders: Sequence[Order], ask: Ask) -> Prompt:
    numbered = Numbered([order.passage for order in orders])
    parts = (
        f"{quoted(numbered.shown(at))}\nWrite {counted(order.answerable, 'question')}"
        + f" and {order.unanswerable} unanswerable" * bool(order.unanswerable)
        + "."
        for at, order in enumerate(orders)
    )
    schema = record(rows={"type": "array", "items": _ROW[ask]})
    return Prompt("\n".join(parts), _SYSTEM[ask], json=True, schema=json.dumps(schema))


def read_rows(reply: str, passages: Sequence[Passage], ask: Ask) -> list[list[Draft]]:
    """Each passage's questions, still to be vetted. Named fields and quotes are understood too."""
    read = KINDS[ask].read_drafts
    drafts = read(reply, _NOWHERE) or [
        draft for cells in rows(reply) for draft in _from_row(cells, ask)
    ]
    numbered = Numbered(passages)
    placed = dict.fromkeys(filter(None, map(numbered.place, drafts)))
    return [[draft for owner, draft in placed if owner == at] for at in range(len(passages))]


def _from_row(cells: list[str], ask: Ask) -> list[Draft]:
    if len(cells) == 2 and ask == "open":
        found = read_unanswerable(json.dumps({"unanswerable": cells[1]}))
        return [replace(draft, evidence=cells[0]) for draft in found]
    if len(cells) < 3:
        return []
    fields = dict(zip(("evidence", "question", "answer"), cells, strict=False))
    lists = {"wrong": cells[3:_CELLS], "aliases": cells[_CELLS:]}
    return KINDS[ask].read_drafts(json.dumps(fields | lists), _NOWHERE)
