"""A tested passage: why it was chosen, what it showed and what it cost."""

from textual.content import Content

from sea_tui.audit.budget import dollars
from sea_tui.audit.node import Node
from sea_tui.tui.screens.run import question_lines
from sea_tui.tui.screens.run.decision_lines import signed
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.lines import BLANK, HEADING, MUTED, safe, safe_line, wrap
from sea_tui.wording import counted

_ARMS = {
    "random": "drawn at random",
    "control": "drawn at random",
    "steered": "a person sent the audit here",
    "retest": "it holds a finding of the first run",
    "search": "by the search",
}
_NAMED_PARENTS = 3


def account(watch: Watch, node: Node, width: int) -> list[Content]:
    state, passage, tally = watch.state, node.pick.passage, node.tally
    result = f"{counted(tally.findings, 'finding')} in {counted(tally.questions, 'question')}"
    if tally.pending:
        result += f"; {tally.pending} still to review"
    elif node.held and node.first and node.first.wrong:
        result = f"{node.first.wrong} of {sum(node.first)} missed; a finding only if asked again"
    elif node.outcome:
        result = f"error rate {node.outcome.rate:.0%}; {result}"
    cost = counted(node.calls, "testee call") + (f", {dollars(node.usd)}" if node.usd else "")
    facts = {
        "Chosen": _why(watch, node),
        "Result": result,
        "Status": _status(watch, node),
        "Cost": cost,
    }
    lines = []
    for name, fact in facts.items():
        lines += wrap(safe_line(fact), width, Content.styled(f"{name:8}", MUTED))
    for decision in state.in_force(node.id):
        lines += wrap(signed(state, decision), width, "✎ ")
    lines += [BLANK, Content.styled("Questions", HEADING)]
    for each in state.results_of(node):
        stem = safe_line(each.draft.stem) + "  " + question_lines.note(each, watch.alive)
        lines += wrap(stem.rstrip(), width, question_lines.badge(each) + " ")
    heading = Content.styled(question_lines.words_of(passage), HEADING)
    lines += [BLANK, heading, *wrap(safe(passage.text), width), BLANK]
    about = [f"passage {passage.id}", passage.category, passage.origin]
    return lines + wrap(safe_line(" · ".join(filter(None, about)), MUTED), width)


def _why(watch: Watch, node: Node) -> str:
    pick, nodes = node.pick, watch.state.nodes
    titles = [f"“{nodes[each].title}”" for each in pick.parents if each in nodes]
    reasons = [pick.reason or _ARMS[pick.arm]]
    if pick.score is not None and "predicted" not in pick.reason:
        reasons.append(f"predicted error {pick.score:.0%}")
    if titles:
        more = len(titles) - _NAMED_PARENTS
        reasons.append(
            f"near {', '.join(titles[:_NAMED_PARENTS])}{f' and {more} more' * (more > 0)}"
        )
    if pick.guided and "another run" not in pick.reason:
        reasons.append("guided by another run")
    if node.control:
        reasons.append("in the control arm")
    return f"step {node.step}: {'; '.join(reasons)}"


def _status(watch: Watch, node: Node) -> str:
    search, dag = watch.state.settings.search, watch.dag
    mark = watch.state.marks.get(node.id)
    if mark == "pruned":
        status = "✂ pruned by a person, so it leads nowhere new"
    elif node.tally.pending and not node.is_source:
        status = "no source yet: a finding steers the search only once it is approved"
    elif not node.outcome:
        status = "no result yet"
    elif not node.is_source:
        status = f"no source: that takes an error rate above {search.source_threshold:.0%}"
    elif mark == "pinned":
        status = "★ a pinned source, safe from automatic pruning"
    elif dag and dag.is_weak(node.id):
        status = f"✂ pruned automatically, as π is below {search.prune_threshold:g}"
    else:
        status = "a source, which steers the search"
    if dag and (pi := dag.pi(node.id)) is not None:
        status += f"; π {pi:.2f} over {counted(dag.reach(node.id), 'descendant')}"
    return status


def as_text(node: Node) -> str:
    """For the clipboard."""
    passage = node.pick.passage
    return "\n".join(filter(None, [passage.title, passage.text, passage.origin, f"Id: {node.id}"]))
