"""The form for a new audit."""

import asyncio
import os
from functools import partial
from pathlib import Path

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.events import Key
from textual.screen import Screen
from textual.widgets import Input, Label

from sea_tui.api.settings import DEFAULT_CALLS
from sea_tui.audit.settings import CLOZE, Caps, Settings
from sea_tui.audit.strategies import DEFAULT_STRATEGY, STRATEGIES
from sea_tui.errors import BadSetting, SeaError
from sea_tui.models.provider import MissingVariable
from sea_tui.store.config import Table, to_table
from sea_tui.tui.screens.forms.estimate_pane import EstimatePane
from sea_tui.tui.screens.forms.model_fields import BudgetFields, ModelFields
from sea_tui.tui.screens.home.config_dialogs import LoadDialog, SaveDialog
from sea_tui.tui.screens.home.documents import DocumentsScreen
from sea_tui.tui.screens.home.new_job import NewJob
from sea_tui.tui.screens.home.prior_field import PriorField
from sea_tui.tui.screens.home.testee_fields import TesteeFields
from sea_tui.tui.shell.keymap import declared
from sea_tui.tui.shell.messages import tell
from sea_tui.tui.widgets.dialog import BETWEEN_FIELDS, Frame, Note, finish, focus_mistake
from sea_tui.tui.widgets.fields import Buttons, Entry, Paths, Radio, Row, Title
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.prompts import TYPING_PAUSE, put

_STRATEGIES = {name: method.summary for name, method in STRATEGIES.items()}
_ASKS = {
    "choice": "Four options to choose from: any model can answer, and grading is exact.",
    "open": "No options, as your users would ask: finds declines and inventions too.",
}
_REVIEWS = {
    "off": "Machine verdicts stand, and you can overrule them at any time.",
    "findings": "A finding steers the search only once you have approved it.",
    "all": "A question costs no testee call until you have approved it.",
}
_REMADE = ("kb", "testee", "testees", "judge", "prior", "panel")  # never kept as they were given


class NewAuditScreen(Screen[Path | None]):
    """Gives back the folder of the run or the panel that it started."""

    DEFAULT_CSS = """
    NewAuditScreen { align-horizontal: center; }
    NewAuditScreen > Frame {
        height: auto; max-height: 70%; padding: 0 1; scrollbar-size-vertical: 1;
    }
    NewAuditScreen .open { display: none; }
    NewAuditScreen.-open .open { display: block; }
    NewAuditScreen .scope { display: none; }
    NewAuditScreen.-scoped .scope { display: block; }
    NewAuditScreen .prior { display: none; }
    NewAuditScreen.-experienced .prior { display: block; }
    NewAuditScreen #hint { dock: bottom; height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    NewAuditScreen > #verdict, NewAuditScreen > Buttons { padding: 0 1; }
    NewAuditScreen > Frame, NewAuditScreen > EstimatePane, NewAuditScreen > #verdict,
    NewAuditScreen > Buttons { width: 100%; max-width: 120; }
    NewAuditScreen.-tall > Frame { padding: 1 2; margin-top: 1; }
    NewAuditScreen.-tall > Frame > Row, NewAuditScreen.-tall ModelFields { margin-bottom: 1; }
    """
    VERTICAL_BREAKPOINTS = [(0, "-short"), (38, "-tall")]
    BINDINGS = [
        Binding("ctrl+r", "start", "start", id="form.start", tooltip="Start the audit"),
        Binding("ctrl+n", "add_testee", "add testee", id="form.testee",
                tooltip="Add a testee, to compare several on shared questions: a panel"),
        Binding("ctrl+l", "priors", "prior runs", False, id="form.priors",
                tooltip="Choose earlier runs to start from"),
        Binding("ctrl+s", "save", "save config", id="form.save",
                tooltip="Save the form as a config file"),
        Binding("ctrl+o", "load", "load config", id="form.load",
                tooltip="Fill the form from a config file or an example"),
        Binding("ctrl+g", "preview", "preview", False, id="form.preview",
                tooltip="Preview the documents' passages, and how much of each file is kept"),
        Binding("escape", "back", "back", id="form.back", tooltip="Go back without starting"),
        *BETWEEN_FIELDS,
    ]  # fmt: skip
    HELP_TITLE = "New audit"
    HELP = (
        "An empty field takes the value in italics. The right arrow accepts a suggested ending. "
        "Nothing is sent or spent until you start."
    )

    def __init__(self, like: Settings | None = None, *, runs_exist: bool = False) -> None:
        super().__init__()
        self._runs_exist, self._prior = runs_exist, PriorField()
        self._given = to_table(like) if like else {}
        self._starting = False
        hint = "A knowledge base, or any folder or file, which is then indexed first."
        self._documents = Entry("kb", hint, "", "Python's documentation", Paths())
        hint = "Globs for a path, category or title, parted by commas: guides/*, faq.md"
        self._scope = {
            "only": Entry("search.only", hint, "", "everything"),
            "except": Entry("search.except", hint, "", "nothing"),
        }
        self._testees = TesteeFields()
        self._generator = ModelFields("generator", default=CLOZE)
        self._budget = BudgetFields()
        self._strategy = Radio("strategy", _STRATEGIES)
        self._review = Radio("review", _REVIEWS)
        hint = "How many people should judge each question, none seeing another's verdict first."
        self._reviewers = Entry("review.reviewers", hint, placeholder="1")
        self._ask = Radio("ask", _ASKS)
        hint = "The share of questions that the documents do not answer, such as 10%."
        self._unanswerable = Entry("questions.unanswerable", hint, placeholder="none")
        self._judge = ModelFields(
            "judge", otherwise="the generator's LLM, or else sea's own grader"
        )
        self._hint, self._verdict = Note(id="hint"), Note(id="verdict")
        self._estimate = EstimatePane()

    def compose(self) -> ComposeResult:
        yield Title("New audit")
        with Frame(classes="pane"):
            yield Row("Documents", self._documents)
            only, without = self._scope.values()
            yield Row("  only", only, Label("except"), without, classes="scope")
            yield from (self._testees, self._generator, self._budget)
            yield Row("Strategy", self._strategy)
            yield Row("Review", self._review, Label("reviewers"), self._reviewers)
            yield Row("Ask", self._ask)
            yield Row("  no answer", self._unanswerable, classes="open")
            yield self._judge.add_class("open")
            yield Row("Prior runs", self._prior, classes="prior")
            yield self._hint
        yield self._estimate
        yield self._verdict
        yield Buttons({"Start": "start", "Save": "save", "Load": "load", "Back": "back"})
        yield KeyBar()

    async def on_mount(self) -> None:
        await self._show(self._given)

    async def _show(self, table: Table) -> None:
        self._given = table
        self._documents.show(table.get("kb"))
        for key, entry in self._scope.items():
            entry.show(", ".join(self._given_globs(key)))
        await self._testees.show(table)
        self._prior.show_runs(table.get("prior", ()))
        self._generator.show(table.get("generator", {}))
        self._budget.show(Caps(**table.get("budget") or {"calls": DEFAULT_CALLS}))
        self._strategy.value = table.get("search", {}).get("strategy", DEFAULT_STRATEGY)
        self._review.value = table.get("review", {}).get("mode", "off")
        self._reviewers.show(table.get("review", {}).get("reviewers"))
        self._ask.value = table.get("questions", {}).get("ask", "choice")
        share = table.get("questions", {}).get("unanswerable")
        self._unanswerable.show(f"{share * 100:g}%" if share else None)
        # A judge that only mirrors the checker follows the generator, as an empty field does.
        self._judge.show(
            {} if table.get("judge") == table.get("checker") else table.get("judge", {})
        )
        self._changed()

    def _given_globs(self, key: str) -> list[str]:
        globs = self._given.get("search", {}).get(key, ())
        return [globs] if isinstance(globs, str) else list(globs)

    def _search(self) -> Table:
        search = self._given.get("search", {}) | {"strategy": self._strategy.value}
        for key, entry in self._scope.items():
            if entry.value != ", ".join(self._given_globs(key)):  # a given one may hold a comma
                search[key] = [glob.strip() for glob in entry.value.split(",") if glob.strip()]
        return dict(search)

    def _job(self) -> NewJob:
        given, documents = self._given, self._documents.path()
        if documents and not os.path.exists(documents):
            raise BadSetting("kb", f"there is no folder or file at {documents}")
        table = {key: value for key, value in given.items() if key not in _REMADE} | {
            "generator": self._generator.table(),
            "budget": self._budget.table(),
            "search": self._search(),
            "review": given.get("review", {}) | {"mode": self._review.value},
        }
        reviewers = self._reviewers.count()
        table["review"]["reviewers"] = 1 if reviewers is None else reviewers
        table["questions"] = given.get("questions", {}) | {
            "ask": self._ask.value,
            "unanswerable": 0,
        }
        if self._ask.value == "open":
            table["questions"]["unanswerable"] = self._unanswerable.share() or 0
            if "model" in (judge := self._judge.pinned()):
                table["judge"] = judge
        # A checker that only mirrors the old generator would go on calling it, unseen.
        if table.get("checker") == given.get("generator"):
            table.pop("checker", None)
        table = ({"kb": str(documents.resolve())} if documents else {}) | table
        table |= {"prior": priors} if (priors := self._prior.folders()) else {}
        return NewJob(table, self._testees.tables(), self._testees.folder)

    async def action_add_testee(self) -> None:
        (await self._testees.add()).query(Entry).first().focus()

    def action_priors(self) -> None:
        self._prior.choose()

    def action_preview(self) -> None:
        if documents := self._documents.path():
            self.app.push_screen(DocumentsScreen(documents))
        else:
            tell(self, "First name a file, folder or knowledge base under Documents.")

    def offered_keys(self) -> dict[str, str]:
        keys = {str(each.id): each.description for each in declared(type(self)) if each.show}
        return keys | ({"app.help_typing": "help"} if isinstance(self.focused, Input) else {})

    def on_descendant_focus(self) -> None:
        self._hint.say(getattr(self.focused, "hint", ""))

    @on(Input.Changed)
    @on(Radio.Changed)
    def _changed(self) -> None:
        self.on_descendant_focus()
        fields = (self._documents, *self._scope.values())
        self.set_class(any(entry.value for entry in fields), "-scoped")
        self.set_class(self._ask.value == "open", "-open")
        self.set_class(self._runs_exist or bool(self._prior.value), "-experienced")
        self._review_form()

    def on_input_submitted(self) -> None:
        self.focus_next()

    def on_key(self, event: Key) -> None:
        if event.key == "enter" and isinstance(self.focused, Radio):
            event.stop()
            self.focus_next()

    @work(exclusive=True, group="review")
    async def _review_form(self) -> None:
        await asyncio.sleep(TYPING_PAUSE)
        # The first look at the list of prices is slow, and the old estimate would mislead.
        slow = self.set_timer(0.3, self._withdraw_verdict)
        runs: list[Settings] = []
        try:
            job = self._job()
            runs = await asyncio.to_thread(job.runs)
            await asyncio.to_thread(job.check)
            together = f" a panel of {len(runs)}, with the budget as its total" * (len(runs) > 1)
            self._verdict.say(f"✓ Ready to start{together}.")
        except SeaError as problem:
            self._verdict.complain(problem)
        finally:
            slow.stop()
        try:
            await self._estimate.show(*runs)
        except SeaError as problem:
            self._verdict.complain(problem)

    def _withdraw_verdict(self) -> None:
        self._verdict.say("Checking…")
        self._estimate.clear()

    def _refuse(self, problem: Exception) -> None:
        self._verdict.complain(problem)
        focus_mistake(self, problem)

    def action_start(self) -> None:
        if not self._starting:
            self._starting = True
            self.workers.cancel_group(self, "review")
            self._start()

    @work
    async def _start(self) -> None:
        self._verdict.say("Starting…")
        try:
            folder = await asyncio.to_thread(self._job().detach)
        except (SeaError, OSError) as problem:
            self._starting = False
            self._refuse(problem)
        else:
            await finish(self, folder)

    @work(exclusive=True, group="save")
    async def action_save(self) -> None:
        try:
            job = self._job()
            await asyncio.to_thread(job.check)
        except MissingVariable:
            pass  # the file may be for another shell, or another machine
        except SeaError as problem:
            self._refuse(problem)
            return
        put(self, SaveDialog(job.config), lambda path: self._verdict.say(f"✓ Saved {path}"))

    def action_load(self) -> None:
        put(self, LoadDialog(), partial(self.call_later, self._show))

    def action_back(self) -> None:
        if not self._starting:
            self.dismiss(None)
