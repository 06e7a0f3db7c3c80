"""A run as a notebook shows it."""

import html
from collections.abc import Iterable, Sequence
from itertools import islice

from sea_tui.analysis.records import brief_record
from sea_tui.api import status
from sea_tui.plain import one_line
from sea_tui.store.run import Run

_EXAMPLES = 5
_LONGEST = 300  # characters of a cell
_COLUMNS = {"title": "document", "input": "question", "answer": "answer", "mistake": "mistake"}


def summary(run: Run, engine_alive: bool) -> str:
    """The figures of `sea status`, and a finding from each of the passages that have most."""
    state = run.state
    figures = (
        _cell("th", label) + _cell("td", text) for label, text in status.rows(run, engine_alive)
    )
    worst = sorted(state.nodes.values(), key=lambda node: -node.tally.findings)[:_EXAMPLES]
    examples = [
        brief_record(state, finding)
        for node in worst
        for finding in islice((r for r in state.results_of(node) if r.status == "finding"), 1)
    ]
    parts = [_table(figures)]
    if examples:
        rows = [_row("td", [each[name] for name in _COLUMNS]) for each in examples]
        parts += ["<p>Some findings</p>", _table([_row("th", list(_COLUMNS.values())), *rows])]
    # Without these classes, Jupyter typesets whatever lies between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(rows: Iterable[str]) -> str:
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _row(tag: str, texts: Sequence[str]) -> str:
    return "".join(_cell(tag, text) for text in texts)


def _cell(tag: str, text: str) -> str:
    text = one_line(text)
    shown = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
    return f'<{tag} style="text-align: left">{html.escape(shown)}</{tag}>'
