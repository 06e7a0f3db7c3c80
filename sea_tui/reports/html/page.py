"""Puts the report together as one file that loads nothing."""

import base64
import hashlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote_plus

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sea_tui import __version__
from sea_tui.analysis.records import to_json
from sea_tui.audit.budget import describe_caps, dollars
from sea_tui.reports import panel_wording, wording
from sea_tui.reports.html import captions
from sea_tui.reports.html.bundle import Bundle
from sea_tui.reports.html.panel import panel_page
from sea_tui.reports.html.paths import LocalPaths, short_name
from sea_tui.reports.html.subject import subjects
from sea_tui.store.run import Run
from sea_tui.wording import counted, quoted

_HERE = Path(__file__).parent
# Each is joined in this order. A script may use what those before it declare.
_SCRIPTS = (
    "elements", "address", "search", "askings", "question", "list", "explorer", "tables", "main",
)  # fmt: skip
_STYLES = (
    "theme", "frame", "tables", "overview", "areas", "drawings", "list", "panel", "pictures",
    "print",
)  # fmt: skip


def render(runs: Sequence[Run], say: Callable[[str], None] = lambda _: None) -> str:
    """Each run has a page, as has a panel, and the address says which one shows."""
    bundle = Bundle(runs)
    script = '"use strict";\n' + _joined("scripts", _SCRIPTS, ".js")
    page = _environment(bundle.paths).get_template("report.html")
    pages = subjects(bundle, say)
    return page.render(
        subjects=pages,
        panel=panel_page(bundle, pages),
        members=bundle.panel,
        album=bundle.album.listed,
        comparison=bundle.comparison,
        style=Markup(_joined("styles", _STYLES, ".css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
        now=time.time(),
    )


def _joined(folder: str, names: Sequence[str], suffix: str) -> str:
    return "\n".join((_HERE / folder / f"{name}{suffix}").read_text("utf-8") for name in names)


def _environment(paths: LocalPaths) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: paths.text(value) if type(value) is str else value,
    )
    environment.globals.update(STYLES=wording.STYLES, captions=captions, says=panel_wording)
    environment.filters.update(
        caps=describe_caps,
        correlation=wording.correlation,
        counted=counted,
        dollars=dollars,
        in_address=lambda text: quote_plus(paths.text(text)),
        interval=wording.interval,
        model=short_name,
        number="{:,}".format,
        quoted=quoted,
        sentence=wording.sentence,
        share="{:.0%}".format,
        when=wording.when,
        # Inside a script element only "<" can end it or open a comment.
        script_json=lambda value: Markup(to_json(value).replace("<", "\\u003c")),
    )
    return environment
