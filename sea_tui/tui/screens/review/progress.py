"""How far a review has come: this person's, in a line and as a list, and the team's."""

from textual.content import Content

from sea_tui.api.status import review_rows
from sea_tui.audit import figures, team
from sea_tui.tui.screens.review.queue import Queue
from sea_tui.tui.screens.run import question_lines
from sea_tui.tui.screens.run.condition import interval
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.lines import BAD, GOOD, MUTED, fit, named, safe_line, wrap
from sea_tui.wording import counted


def score(watch: Watch, queue: Queue, width: int) -> Content:
    state = watch.state
    parts = [Content.styled(queue.name, "bold")]
    if queue.kind == "spot check":
        rate, target = figures.human_pass_rate(state, spot_checks=True), team.spot_check_size(state)
        done = int(rate.count) if rate else 0
        parts.append(Content(f"{done:,} of {target:,} done"))
        parts += [Content.styled("target reached", GOOD)] * (done >= target)
        parts += [named("passed", interval(rate))] if rate else []
    elif queue.kind == "disputes":
        parts += [Content(f"{len(queue.left()):,} left"), Content("your verdict settles it")]
    else:
        parts += [Content(f"{len(queue.left()):,} left")] * (queue.kind != "listed")
        if disputed := len(team.disputes(state)):
            parts.append(Content.styled(f"{disputed:,} disputed", BAD))
        if valid := team.valid_share(state):
            parts.append(named("valid findings", interval(valid)))
        elif rate := figures.human_pass_rate(state):
            parts.append(named("people passed", interval(rate)))
        else:
            parts.append(Content.styled("is the key the one defensible answer?", MUTED))
    return fit(parts, width, " · ")


def line_up(watch: Watch, queue: Queue, width: int, height: int) -> list[Content]:
    """The questions just met, the one on show, and those to come."""
    state, met = watch.state, set(queue.met)
    first = max(0, queue.at - height // 2)
    results = [state.results[each] for each in queue.met[first : first + height]]
    results += queue.to_come()[:height]
    return [
        Content("›" if place == queue.at and each.id in met else " ")
        + question_lines.row(state, each, width - 2, watch.alive)
        for place, each in enumerate(results[:height], first)
    ]


def of_team(watch: Watch, width: int) -> list[Content]:
    state = watch.state
    each = counted(state.settings.review.reviewers, "verdict")
    rows = [("wanted", f"{each} on each question"), *review_rows(state, watch.who)]
    return [
        line
        for label, text in rows
        for line in wrap(safe_line(text), width, Content.styled(f"{label:13}", MUTED))
    ]
