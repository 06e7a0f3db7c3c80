"""A team's progress and its open disputes, in words."""

from sea_tui.api.status import review_rows
from sea_tui.audit import team
from sea_tui.plain import one_line
from sea_tui.store.locations import AnyPath
from sea_tui.store.run import Run


def progress(run: AnyPath) -> str:
    with Run.open(run, read_only=True) as opened:
        state = opened.state
    lines = [f"{label:<12}{text}" for label, text in review_rows(state)]
    disputes = team.disputes(state)
    for result in disputes:
        lines += [
            "",
            one_line(f"In dispute: {result.id} {result.draft.stem} ({result.draft.answer})"),
        ]
        for event in (each.event for each in team.verdicts_on(state, result.id)):
            lines.append("  " + one_line(f"{event.who}: {event.action} {event.text}"))
    if disputes:
        lines += ["", "Settle one with: sea ctl RUN settle ID approve|reject"]
    return "\n".join(lines) or "Nobody has reviewed a question yet. Press v in `sea attach RUN`."
