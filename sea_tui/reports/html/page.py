"""Puts the report together as one file that loads nothing."""

import base64
import hashlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sea_tui import __version__
from sea_tui.analysis.compare import compare
from sea_tui.analysis.records import timestamp, to_json
from sea_tui.audit.budget import describe_caps, dollars
from sea_tui.plain import plain
from sea_tui.reports import wording
from sea_tui.reports.html.subject import subject
from sea_tui.store.run import Run
from sea_tui.wording import counted

_TEMPLATES = Path(__file__).with_name("templates")


def render(runs: Sequence[Run], say: Callable[[str], None] = lambda _: None) -> str:
    """Each run has a page, except a retest of another of `runs`: that is told on its source's."""
    comparison = compare(runs)
    subjects = [
        subject(runs, index, comparison, say)
        for index, run in enumerate(comparison["runs"])
        if run["retest_of"] is None
    ]
    script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
    page = _environment().get_template("report.html")
    return page.render(
        subjects=subjects,
        comparison=comparison,
        style=Markup((_TEMPLATES / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
        now=time.time(),
    )


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    environment.globals["STYLES"] = wording.STYLES
    environment.filters.update(
        caps=describe_caps,
        correlation=wording.correlation,
        counted=counted,
        dollars=dollars,
        interval=wording.interval,
        model=lambda name: name.partition(":")[2] or name,
        number="{:,}".format,
        share="{:.0%}".format,
        when=lambda seconds: timestamp(seconds)[:16].replace("T", " ") + " UTC",
        # Inside a script element only "<" can end it or open a comment.
        script_json=lambda value: Markup(to_json(value).replace("<", "\\u003c")),
    )
    return environment
