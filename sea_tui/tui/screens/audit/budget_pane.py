"""The budget pane: what has been spent, what it found, and anything amiss."""

from textual.content import Content

from sea_tui.audit import figures, reasking
from sea_tui.audit.budget import dollars
from sea_tui.plain import one_line
from sea_tui.tui.screens.audit import area_lines
from sea_tui.tui.screens.audit.chart import sparkline
from sea_tui.tui.screens.audit.digest import Digest
from sea_tui.tui.screens.run import condition
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.widgets.canvas import Canvas
from sea_tui.tui.widgets.lines import MUTED, WARNING, bar, fit, named, safe_line, spread, wrap
from sea_tui.wording import counted, duration

_ROOMY = 36  # rows of terminal from which warnings are given in full
_BRIEF_WARNINGS = 2


class BudgetPane(Canvas):
    DEFAULT_CSS = "BudgetPane { height: auto; padding: 0 1; }"
    HELP_TITLE = "Budget"
    HELP = """\
█ is spent, and ▒ is reserved for calls in flight. The error rate on random passages, with its 95% \
interval, is the one to quote: the search seeks errors, so its own rate is inflated. Unscored \
replies never count as errors. The auto checks are the validity checks and the checker: \
people's verdicts do not move that figure. They give the valid share of the findings instead. \
A question missed once is no finding: a survey asks few again, and spends its calls on areas.\
"""

    def __init__(self, watched: Watch, digest: Digest) -> None:
        super().__init__("Budget")
        self._watched, self._digest = watched, digest

    @property
    def _brief(self) -> bool:
        """On a small screen, a run that has ended tells its spending and its end in the border."""
        return not self._watched.alive and self.app.size.height < _ROOMY

    def _halt(self) -> Content | None:
        keys = key_for(self, "audit.pause"), key_for(self, "audit.budget")
        return condition.halt(self._watched, *keys)

    def _ending(self) -> str | None:
        """How it ended, if nothing went wrong and that fits the border."""
        halt = self._halt() if self._watched.condition in ("finished", "stopped") else None
        fits = halt and halt.cell_length <= self.app.size.width - 6
        return halt.plain if halt and fits and self._brief else None

    def on_resize(self) -> None:
        self.update()

    def update(self) -> None:
        title, subtitle = "Budget", condition.activity(self._watched)
        if self._brief:
            title = f"Budget · {self._spending(self.app.size.width - 16, gauge=False).plain}"
            subtitle = self._ending() or ""
        self.label(title, one_line(subtitle[:300]))
        self.redraw()

    def draw(self, width: int, height: int) -> list[Content]:
        lines = [] if self._brief else [self._spending(width)]
        lines += [self._yield(width), self._rates(width)]
        digest = self._digest
        if digest.declined or digest.invented:
            rates = {"declined": digest.declined, "invented when unanswerable": digest.invented}
            lines.append(
                fit(
                    [named(name, condition.interval(at)) for name, at in rates.items() if at],
                    width,
                )
            )
        if condition.tests_leads(self._watched.state):
            key = Content.styled(f"{key_for(self, 'results.areas')} opens", MUTED)
            areas = area_lines.headline(list(digest.leads.values()), width - key.cell_length - 1)
            lines.append(spread(areas, key, width))
        return lines + self._notices(width)

    def _spending(self, width: int, *, gauge: bool = True) -> Content:
        watch = self._watched
        ledger, caps = watch.state.ledger, watch.state.caps
        # What a dead engine had in flight is charged in full.
        reserved = ledger.reserved_usd - (0.0 if watch.alive else ledger.in_flight_usd)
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
        paced &= not watch.state.settings.batched  # and here it is the provider's
        left = figures.seconds_left(watch.state) if paced else None
        paid = [(role, spend.usd) for role, spend in ledger.roles.items() if spend.usd]
        unpriced = watch.state.ready and watch.state.ready.unpriced
        total = Content.styled(" · ".join(amounts), "bold")
        parts = [
            total + " " + bar(used, held, width // 6) if gauge else total,
            None if left is None else Content(f"~{duration(left)}"),
            Content.styled("price unknown", WARNING) if unpriced else None,
            named("spent", dollars(usd)) if usd and caps.usd is None else None,
            *(named(role, dollars(amount)) for role, amount in paid),
            named("reserved", dollars(reserved)) if reserved else None,
            named("calls", f"{calls:,}") if caps.calls is None else None,
        ]
        return fit(parts, width)

    def _yield(self, width: int) -> Content:
        state = self._watched.state
        tally, ledger = state.tally, state.ledger
        found = Content.styled(counted(tally.findings, "finding"), "bold")
        each = None
        valid, reviewed = self._digest.valid, condition.reviewed(self._digest.standings)
        found += f": {reviewed}" if reviewed else ", unreviewed" * bool(tally.findings)
        if tally.findings:
            calls = f"{ledger.testee_calls / tally.findings:.1f} calls"
            each = Content(f"{dollars(ledger.usd / tally.findings) if ledger.usd else calls} each")
        passed = None if state.settings.retest else figures.pass_rate(state)
        parts = [
            found,
            named("valid", condition.interval(valid)) if valid else None,
            Content(f"{tally.held:,} missed once") if tally.held else None,
            each,
            Content.styled(f"{tally.unscored:,} unscored", WARNING if tally.unscored else ""),
            None if passed is None else named("auto checks pass", f"{passed:.0%}"),
            sparkline(self._digest.curve, 8) if tally.findings else None,
            None if state.settings.retest else Content(counted(tally.sources, "source")),
            Content(f"{counted(tally.tested, 'passage')} tested"),
        ]
        return fit(parts, width)

    def _rates(self, width: int) -> Content:
        digest, settings = self._digest, self._watched.state.settings
        if digest.gate and digest.gate.passed is not None:
            word = "passed" if digest.gate.passed else "failed"
            return fit([named("gate", word), Content(digest.gate.tally)], width)
        if settings.retest:
            rate = digest.still_failing
            return named("still wrong", condition.interval(rate) if rate else "not known yet")
        unbiased, inflated = digest.control, digest.search
        sampled = settings.search.method.control
        if unbiased:
            first = named("error rate: random passages", condition.interval(unbiased))
        elif sampled == "whole" or (sampled == "share" and settings.search.control):
            first = named("error rate: random passages", "not known yet")
        else:
            first = Content.styled("error rate: no control arm", MUTED)
        parts = [first]
        if seen := digest.sight:
            both = f"{seen.seeing.value:.0%} seeing, {seen.blind.value:.0%} blind"
            parts.append(named("right", both))
        if inflated:
            parts.append(named("search", f"{inflated.value:.0%} (inflated)"))
        if human := figures.human_pass_rate(self._watched.state):
            parts.append(named("people passed", condition.interval(human)))
        return fit(parts, width)

    def _notices(self, width: int) -> list[Content]:
        rows = self.app.size.height
        watch, halt = self._watched, self._halt()
        lines = wrap(halt, width) if halt and not self._ending() else []
        warnings = [*self._digest.warnings, *condition.cautions(watch)]
        if watch.state.shipping.out:  # a small screen shows only the first
            warnings = [*condition.cautions(watch), *self._digest.warnings]
        if not watch.alive and (reworded := len(reasking.reworded(watch.state))):
            key = key_for(self, "question.reask")
            warnings.insert(0, f"{counted(reworded, 'reworded question')} to ask again; {key} asks")
        few = 1 if self._ending() else _BRIEF_WARNINGS
        more = Content.styled(f"{key_for(self, 'audit.figures')} for all", MUTED)
        lead = Content.styled("! ", f"bold {WARNING}")
        for count, warning in enumerate(warnings if rows >= _ROOMY else warnings[:few]):
            text = safe_line(warning, WARNING)
            hides = count == few - 1 and len(warnings) > few
            if rows >= _ROOMY or (text.cell_length + 2 <= width and not hides):
                lines += wrap(text, width, lead)
            else:
                lines.append(spread(lead + text, more, width))
        most = max(1, rows // 3)
        if len(lines) > most:
            lines[most - 1 :] = [spread(lines[most - 1], more, width)]
        return lines
