"""The rules between a panel's runs: who owes whom for questions, and which questions to doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sea_tui.audit.budget import describe_caps
from sea_tui.audit.events import Doubted
from sea_tui.audit.result import Result
from sea_tui.audit.settings import Caps
from sea_tui.audit.state import RunState
from sea_tui.errors import BadInput

_WORTH_MOVING = 0.005  # of a run's budget


def share(total: Caps, runs: int) -> Caps:
    if total.calls and total.calls < runs:
        raise BadInput(f"the budget is the total, so {runs} testees need at least {runs} calls")
    return Caps(total.usd and total.usd / runs, total.calls and total.calls // runs)


def new_share(total: Caps, runs: int, states: Mapping[str, RunState]) -> Caps:
    """Refused if a run has used more already, as the others could then take the total past it."""
    each = share(total, runs)
    for name, state in states.items():
        ledger, caps = state.ledger, state.caps
        used = ledger.usd + ledger.reserved_usd - state.allotted
        lower = each.usd is not None and (caps.usd is None or each.usd < caps.usd - state.allotted)
        if (lower and used > (each.usd or 0) + 1e-9) or ledger.calls_left(each) < 0:
            raise BadInput(
                f"{name} has already used more than its share of that total, "
                f"{describe_caps(each)}; give a larger one, or stop the panel"
            )
    return each


def fair_transfers(states: Sequence[RunState]) -> list[float]:
    """What each run has paid for questions beyond its part of them. These add up to nothing.

    A passage's writing, checks and rephrasings are split evenly among the runs that took it.
    """
    cost: defaultdict[str, float] = defaultdict(float)
    users: Counter[str] = Counter()
    taken = [[node for node in state.nodes.values() if node.write_tries] for state in states]
    for nodes in taken:
        for node in nodes:
            cost[node.id] += node.question_usd
            users[node.id] += 1
    return [sum(n.question_usd - cost[n.id] / users[n.id] for n in nodes) for nodes in taken]


def allotments(states: Sequence[RunState], may_lower: Sequence[bool]) -> list[tuple[int, float]]:
    """Which runs' allotments to change, and to what, in an order that is safe to be cut short.

    Budgets are lowered before any is raised, and never below what is spent or reserved, so at
    every moment they add up to no more than the panel's. Once a run has been deleted, nothing
    moves, since what it was paid would look like money to spare.
    """
    if any(state.caps.usd is None or len(state.settings.panel) >= len(states) for state in states):
        return []
    owed = [
        fair - state.allotted for fair, state in zip(fair_transfers(states), states, strict=True)
    ]
    least = _WORTH_MOVING * min(state.caps.usd or 0 for state in states)
    changes, spare = [], -sum(state.allotted for state in states)
    for at, state in enumerate(states):
        given = min(-owed[at], state.ledger.usd_left(state.caps))
        if given > least and may_lower[at]:
            changes.append((at, state.allotted - given))
            spare += given
    for at in sorted(range(len(states)), key=lambda at: -owed[at]):
        if (received := min(owed[at], spare) * (1 - 1e-9)) > least / 2:
            changes.append((at, states[at].allotted + received))
            spare -= received
    return changes


def agreement_on_a_miss(picks: Iterable[int | None], key: int) -> tuple[int, int]:
    """How many models picked the commonest wrong option, and how many picked any."""
    counts = Counter(pick for pick in picks if pick is not None)
    return max((count for pick, count in counts.items() if pick != key), default=0), counts.total()


def missed(states: Sequence[RunState]) -> list[str]:
    """The questions on which most of the panel first picked a wrong option."""
    counts = Counter(
        result.id
        for state in states
        for node in state.nodes.values()
        if node.tally.first_wrong or node.tally.rejected
        for result in state.results_of(node)
        if _first_pick(result) not in (None, result.draft.key)
    )
    return [id for id, count in counts.items() if count > max(1, len(states) / 2)]


def doubts(states: Sequence[RunState], questions: Iterable[str]) -> Iterator[tuple[int, Doubted]]:
    """For each run, which `questions` most of the panel misses alike. Such keys are often bad."""
    for id in questions:
        held = {at: state.results[id] for at, state in enumerate(states) if id in state.results}
        for at, result in held.items():
            alike = (_first_pick(each) for each in held.values() if each.draft == result.draft)
            agreeing, _ = agreement_on_a_miss(alike, result.draft.key)
            if agreeing > max(len(states) / 2, result.question.wording.doubted):
                yield at, Doubted(id, agreeing, result.question.revision)


def _first_pick(result: Result) -> int | None:
    return next(iter(result.picks()), None)
