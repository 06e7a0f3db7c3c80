"""A run, to read and to steer, whether or not its engine is working."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from sea_tui.api import analyses, status, tables
from sea_tui.api.settings import Budget, caps_of
from sea_tui.api.tables import Record
from sea_tui.audit import decisions, reasking
from sea_tui.audit.events import Decided, Ruling, Undone
from sea_tui.audit.state import RunState
from sea_tui.audit.values import LETTERS
from sea_tui.errors import BadInput, SeaError
from sea_tui.plain import one_line
from sea_tui.store import catalogue
from sea_tui.store import run as stored
from sea_tui.store.locations import AnyPath

if TYPE_CHECKING:
    from sea_tui.api.exporting import Filters
    from sea_tui.models.registry import Functions

Ids = str | Sequence[str]


class Run:
    """Always current, and holds nothing open, so it needs no closing.

    It can be given wherever a run's folder can. Each decision returns its description.
    """

    def __init__(self, folder: Path, functions: "Functions | None" = None) -> None:
        self.folder = folder.resolve()
        self.functions = functions or {}  # those that this process passed as its models
        self._state: RunState | None = None  # as last folded, so that only what is new is read
        self._guard = threading.Lock()

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def live(self) -> bool:
        """Whether an engine is working on it."""
        with self._opened() as (_, alive):
            return alive

    def status(self) -> Record:
        """The fields of `sea status --json`."""
        with self._opened() as (run, alive):
            return status.fields(run, alive)

    def questions(self, **filters: Unpack["Filters"]) -> list[Record]:
        """A row for each question that passes the filters, which are those of `export`."""
        from sea_tui.analysis.records import question_record
        from sea_tui.api.exporting import select
        from sea_tui.reports.exports.tables import columns_of

        selection = select(self.folder, **filters)
        with self._opened() as (run, _):
            results = selection.questions(run.state)
            return [tables.flat(columns_of(question_record(run.state, each))) for each in results]

    def areas(self, **flags: Any) -> list[Record]:
        """A row for each confirmed area, and then each lead. Takes the flags of `sea areas`."""
        return [tables.flat(area) for area in analyses.areas(self, **flags)["areas"]]

    def pages(self) -> list[Record]:
        """A row for each document in scope, asked or not, worst first."""
        from sea_tui.api.pages import pages

        return list(pages(self)["pages"])

    def folders(self) -> list[Record]:
        """The pages summed by folder. Those that stand out come first."""
        from sea_tui.api.pages import pages

        return [tables.flat(folder) for folder in pages(self)["folders"]]

    def steps(self) -> list[Record]:
        """A row for each step of the search."""
        with self._opened() as (run, _):
            return tables.steps(run.state)

    def report(self, out: AnyPath, *others: AnyPath) -> Path | None:
        """Write the HTML report, which also compares this run with any `others`."""
        return analyses.write_report([self, *others], out)

    def export(
        self, out: AnyPath, *, format: str | None = None, **filters: Unpack["Filters"]
    ) -> str:
        """Write the questions, as `sea export` does, and say what was written."""
        from sea_tui.api.exporting import export

        return export(self, out, format=format, **filters)

    def approve(self, ids: Ids, *, reason: str = "", passage: bool = False) -> str:
        """Mark questions as verified; with `passage`, all those of the passages."""
        return self._review("approve", ids, reason, passage)

    def reject(self, ids: Ids, *, reason: str = "", passage: bool = False) -> str:
        """Throw questions out; with `passage`, all those of the passages."""
        return self._review("reject", ids, reason, passage)

    def settle(self, id: str, verdict: Literal["approve", "reject"], *, reason: str = "") -> str:
        """Decide between reviewers who disagree. Their verdicts are kept."""
        if verdict not in ("approve", "reject"):
            raise BadInput(f"a dispute is settled by approve or reject, not {verdict!r}")
        return self._decide(decisions.review, verdict, [id], reason, settle=True)

    def grade(self, id: str, grade: Ruling, *, asking: int | None = None) -> str:
        """Overrule the grader or the judge on a free reply. Askings count from 1."""
        return self._decide(decisions.grade, id, grade, asking)

    def reviews(self) -> list[Record]:
        """A row for each verdict, edit or grade that anyone gave a question, oldest first."""
        from sea_tui.analysis.records import history

        with self._opened() as (run, _):
            return [tables.flat(each) for each in history(run.state)]

    def edit(
        self,
        id: str,
        *,
        key: str | None = None,
        question: str | None = None,
        options: Sequence[str] | None = None,
        answer: str | None = None,
    ) -> str:
        """Correct a question's key, given as a letter or as the answer's text, or its wording."""
        if key is not None and str(key).upper() not in tuple(LETTERS):
            raise BadInput("the key must be the letter of an option")
        index = None if key is None else LETTERS.index(key.upper())
        return self._decide(
            decisions.edit, id, stem=question, options=options, key=index, answer=answer
        )

    def prune(self, id: str, *, branch: bool = False) -> str:
        """Stop a passage from steering the search; with `branch`, its descendants too."""
        return self._decide(decisions.mark, "prune", id, branch=branch)

    def restore(self, id: str, *, branch: bool = False) -> str:
        """Let a pruned passage steer again."""
        return self._decide(decisions.mark, "restore", id, branch=branch)

    def pin(self, id: str, *, branch: bool = False) -> str:
        """Keep a passage from being pruned automatically."""
        return self._decide(decisions.mark, "pin", id, branch=branch)

    def unpin(self, id: str, *, branch: bool = False) -> str:
        return self._decide(decisions.mark, "unpin", id, branch=branch)

    def steer(self, topic: str) -> str:
        """Test the passages nearest a topic next."""
        return self._decide(decisions.steer, topic)

    def rename_area(self, id: str, name: str) -> str:
        """Give an area or a lead, by its id or its present name, a name of your own."""
        return self._decide(decisions.rename, id, name)

    def dismiss_area(self, id: str, *, reason: str = "") -> str:
        """Stop claiming an area or a lead, and spend no more there."""
        return self._decide(decisions.dismiss, id, reason)

    def fund_area(self, id: str, questions: int = decisions.FUNDED) -> str:
        """Put the run's next questions in an area or a lead. They come out of its budget."""
        return self._decide(decisions.fund, id, questions)

    def budget(self, amount: Budget) -> str:
        """Set the total budget."""
        return self._decide(decisions.budget, caps_of(amount or ""))

    def pause(self) -> str:
        """Start no more calls until resumed."""
        return self._decide(lambda _, who: Decided("pause", who))

    def resume(self) -> str:
        """Lift a pause. It starts no engine: `resume_run` continues a run that has ended."""
        return self._decide(lambda _, who: Decided("resume", who))

    def stop(self) -> str:
        """End the run once the calls in flight are back."""
        return self._decide(lambda _, who: Decided("stop", who))

    def abandon(self) -> str:
        """Write off the batches that are out, at their worst case. It cannot be undone."""
        from sea_tui.engine.batching.abandoning import abandon

        with stored.Run(self.folder) as run:
            return abandon(run)

    def undo(self) -> str:
        """Cancel the latest decision; repeat to go further back."""
        return self._decide(decisions.undo)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"sea_tui.open_run({str(self.folder)!r})"

    def __str__(self) -> str:
        with self._opened() as (run, alive):
            return "\n".join(f"{label:<12}{text}" for label, text in status.rows(run, alive))

    def _repr_html_(self) -> str:
        from sea_tui.api.notebook import summary

        with self._opened() as (run, alive):
            return summary(run, alive)

    def _review(
        self, action: Literal["approve", "reject"], ids: Ids, reason: str, passage: bool
    ) -> str:
        targets = [ids] if isinstance(ids, str) else list(ids)
        if not targets:
            raise BadInput(f"name at least one id to {action}")
        if not passage:
            return self._decide(decisions.review, action, targets, reason)
        return self._decide(
            lambda state, who: [
                decisions.review_passage(state, who, action, each, reason) for each in targets
            ]
        )

    def _decide(
        self, decide: Callable[..., Decided | Undone | list[Decided]], *args: Any, **kwargs: Any
    ) -> str:
        with self._opened() as (run, alive):
            made = decide(run.state, stored.whoami(), *args, **kwargs)
            if isinstance(made, Undone):
                run.record(made)
                undone = run.state.decisions[made.decision].event
                return one_line(f"undid {decisions.describe(undone)}")
            events = made if isinstance(made, list) else [made]
            run.record(*events)
            outcomes = _outcomes(run.state, events, alive)
            lines = [*map(decisions.describe, events), *outcomes, *run.untold]
            return "\n".join(map(one_line, lines))

    @contextmanager
    def _opened(self) -> Iterator[tuple[stored.Run, bool]]:
        """The run as it is now, and whether its engine is alive."""
        with self._guard:
            known, self._state = self._state, None  # a fold that fails leaves it half done
            with stored.Run(catalogue.find(self.folder), known=known) as run:
                alive = run.engine_alive()
                run.sync()
                yield run, alive
            self._state = run.state


def _outcomes(state: RunState, events: Sequence[Decided], alive: bool) -> Iterator[str]:
    """What a person would not expect of their decisions."""
    for event in events:
        for result in filter(None, map(state.results.get, event.targets)):
            now = result.question.consensus
            if event.action == "edit":
                if not alive and result in reasking.reworded(state):
                    yield (
                        f"{result.id} must be asked again: `sea resume RUN --reworded`, or "
                        "resume_run(run, reworded=True), does that and nothing else"
                    )
            elif event.action in ("approve", "reject") and now.standing == "disputed":
                yield f"{result.id} is now in dispute; end that with `sea ctl RUN settle`"
            elif event.action in ("approve", "reject") and now.standing == "partial":
                yield f"{result.id} has {len(now.voters)} of the {now.wanted} verdicts needed"


def open_run(run: AnyPath) -> Run:
    """A run, by its folder or its name. Opening it never imports or runs what its config names."""
    opened = Run(catalogue.find(run))
    _ = opened.live  # a run that cannot be read is refused now
    return opened


def list_runs() -> list[Record]:
    """The status of every run, latest used first. One that cannot be read says why."""
    return [_listed(entry) for entry in catalogue.listed()]


def _listed(entry: Path) -> Record:
    try:
        return Run(entry).status() | {"name": entry.name}
    except (SeaError, OSError) as error:
        return {"name": entry.name, "state": "unreadable", "reason": str(error)}
