"""The budget pane: what has been spent, what it found, and anything amiss."""

from textual.content import Content

from sea_tui.audit import figures
from sea_tui.audit.budget import dollars
from sea_tui.plain import one_line
from sea_tui.tui.screens.audit import area_lines
from sea_tui.tui.screens.audit.chart import sparkline
from sea_tui.tui.screens.audit.digest import Digest
from sea_tui.tui.screens.run import condition
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.widgets.canvas import Canvas
from sea_tui.tui.widgets.lines import MUTED, WARNING, bar, fit, safe_line, spread, wrap
from sea_tui.wording import counted

_ROOMY = 36  # rows of terminal from which warnings are given in full
_BRIEF_WARNINGS = 2


class BudgetPane(Canvas):
    DEFAULT_CSS = "BudgetPane { height: auto; padding: 0 1; }"
    HELP_TITLE = "Budget"
    HELP = """\
█ is spent, and ▒ is reserved for calls in flight. The error rate on random passages, with its 95% \
interval, is the one to quote: the search seeks errors, so its own rate is inflated. Unscored \
replies never count as errors. The pass rate is the share of questions that the checks let through.\
"""

    def __init__(self, watched: Watch, digest: Digest) -> None:
        super().__init__("Budget")
        self._watched, self._digest = watched, digest

    def update(self) -> None:
        self.label(subtitle=one_line(condition.activity(self._watched)[:300]))
        self.redraw()

    def draw(self, width: int, height: int) -> list[Content]:
        lines = [self._spending(width), self._yield(width), self._rates(width)]
        digest = self._digest
        if digest.declined or digest.invented:
            rates = {"declined": digest.declined, "invented when unanswerable": digest.invented}
            lines.append(
                fit(
                    [_figure(name, condition.interval(at)) for name, at in rates.items() if at],
                    width,
                )
            )
        if condition.tests_leads(self._watched.state):
            key = Content.styled(f"{key_for(self, 'results.areas')} opens", MUTED)
            areas = area_lines.headline(list(digest.leads.values()), width - key.cell_length - 1)
            lines.append(spread(areas, key, width))
        return lines + self._notices(width)

    def _spending(self, width: int) -> Content:
        watch = self._watched
        ledger, caps = watch.state.ledger, watch.state.caps
        # What a dead engine had reserved is charged in full.
        reserved = ledger.reserved_usd if watch.alive else 0.0
        usd, calls = ledger.usd + ledger.reserved_usd - reserved, ledger.testee_calls
        used, held, amounts = 0.0, 0.0, []
        if caps.usd is not None:
            amounts.append(f"{dollars(usd)} of {dollars(caps.usd)}")
            if caps.usd:
                used, held = usd / caps.usd, (usd + reserved) / caps.usd
        if caps.calls is not None:
            amounts.append(f"{calls:,} of {caps.calls:,} calls")
            used = max(used, calls / caps.calls if caps.calls else 1)
        # Where every question waits for a person, the pace is theirs.
        paced = watch.condition == "running" and watch.state.rules.review != "all"
        left = figures.seconds_left(watch.state) if paced else None
        paid = [(role, spend.usd) for role, spend in ledger.roles.items() if spend.usd]
        unpriced = watch.state.ready and watch.state.ready.unpriced
        parts = [
            Content.styled(" · ".join(amounts), "bold") + " " + bar(used, held, width // 6),
            None if left is None else Content(f"~{condition.duration(left)}"),
            Content.styled("price unknown", WARNING) if unpriced else None,
            _figure("spent", dollars(usd)) if usd and caps.usd is None else None,
            *(_figure(role, dollars(amount)) for role, amount in paid),
            _figure("reserved", dollars(reserved)) if reserved else None,
            _figure("calls", f"{calls:,}") if caps.calls is None else None,
        ]
        return fit(parts, width)

    def _yield(self, width: int) -> Content:
        state = self._watched.state
        tally, ledger = state.tally, state.ledger
        found = Content.styled(counted(tally.findings, "finding"), "bold")
        each = None
        if tally.findings:
            found += " " + sparkline(self._digest.curve, 8)
            calls = f"{ledger.testee_calls / tally.findings:.1f} calls"
            each = Content(f"{dollars(ledger.usd / tally.findings) if ledger.usd else calls} each")
        passed = None if state.settings.retest else figures.pass_rate(state)
        parts = [
            found,
            each,
            Content.styled(f"{tally.unscored:,} unscored", WARNING if tally.unscored else ""),
            None if passed is None else _figure("pass rate", f"{passed:.0%}"),
            None if state.settings.retest else Content(counted(tally.sources, "source")),
            Content(f"{counted(tally.tested, 'passage')} tested"),
        ]
        return fit(parts, width)

    def _rates(self, width: int) -> Content:
        digest, settings = self._digest, self._watched.state.settings
        if digest.gate and digest.gate.passed is not None:
            word = "passed" if digest.gate.passed else "failed"
            return fit([_figure("gate", word), Content(digest.gate.tally)], width)
        if settings.retest:
            rate = digest.still_failing
            return _figure("still wrong", condition.interval(rate) if rate else "not known yet")
        if settings.search.method.control == "whole":
            unbiased, inflated = digest.search, None
        else:
            unbiased, inflated = digest.control, digest.search
        if unbiased:
            first = _figure("error rate: random passages", condition.interval(unbiased))
        elif settings.search.method.control == "share" and settings.search.control:
            first = _figure("error rate: random passages", "not known yet")
        else:
            first = Content.styled("error rate: no control arm", MUTED)
        parts = [first]
        if inflated:
            parts.append(_figure("search", f"{inflated.value:.0%} (inflated)"))
        if human := figures.human_pass_rate(self._watched.state):
            parts.append(_figure("human pass", condition.interval(human)))
        return fit(parts, width)

    def _notices(self, width: int) -> list[Content]:
        rows = self.app.size.height
        keys = key_for(self, "audit.pause"), key_for(self, "audit.budget")
        halt = condition.halt(self._watched, *keys)
        lines = wrap(halt, width) if halt else []
        warnings = [*self._digest.warnings, *condition.cautions(self._watched)]
        more = Content.styled(f"{key_for(self, 'audit.figures')} for all", MUTED)
        lead = Content.styled("! ", f"bold {WARNING}")
        for count, warning in enumerate(warnings if rows >= _ROOMY else warnings[:_BRIEF_WARNINGS]):
            text = safe_line(warning, WARNING)
            hides = count == _BRIEF_WARNINGS - 1 and len(warnings) > _BRIEF_WARNINGS
            if rows >= _ROOMY or (text.cell_length + 2 <= width and not hides):
                lines += wrap(text, width, lead)
            else:
                lines.append(spread(lead + text, more, width))
        most = max(1, rows // 3)
        if len(lines) > most:
            lines[most - 1 :] = [spread(lines[most - 1], more, width)]
        return lines


def _figure(name: str, value: str) -> Content:
    return Content.assemble((f"{name} ", MUTED), value)
