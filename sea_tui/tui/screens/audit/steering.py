"""The keys that steer a run: pruning, the budget, pausing, stopping and leaving."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from textual import work
from textual.binding import Binding

from sea_tui.audit import decisions
from sea_tui.audit.budget import describe_caps, dollars, parse_caps, with_caps
from sea_tui.audit.events import Decided
from sea_tui.audit.settings import Caps
from sea_tui.errors import BadInput, SeaError
from sea_tui.store.run import Run
from sea_tui.tui.screens.run.judging import Reviewing
from sea_tui.tui.widgets.prompts import Ask, Choice, Choose, put
from sea_tui.wording import counted


class Steering(Reviewing):
    BINDINGS = [
        Binding("p", "mark('prune')", "prune", id="audit.prune",
                tooltip="Prune the passage, so that it leads nowhere new"),
        Binding("P", "mark('prune', True)", "prune branch", id="audit.prune_branch",
                tooltip="Prune the passage and all its descendants"),
        Binding("s", "mark('restore')", "restore", id="audit.restore",
                tooltip="Restore the pruned passage"),
        Binding("S", "mark('restore', True)", "restore branch", id="audit.restore_branch",
                tooltip="Restore the passage and all its descendants"),
        Binding("i", "mark('pin')", "pin", id="audit.pin",
                tooltip="Pin the passage against automatic pruning, or unpin it"),
        Binding("t", "steer", "topic", id="audit.steer",
                tooltip="Search the knowledge base, and send the audit to a topic"),
        Binding("b", "budget", "budget", id="audit.budget", tooltip="Change the budget"),
        Binding("space", "pause", "pause", id="audit.pause", tooltip="Pause or resume the audit"),
        Binding("Q", "stop", "stop", id="audit.stop", tooltip="Stop the audit"),
        Binding("q", "leave", "leave", id="audit.leave",
                tooltip="Leave: detach from the audit, or stop it"),
    ]  # fmt: skip
    WRITES = Reviewing.WRITES | {"mark", "steer", "budget", "pause", "stop"}

    leaving = False  # the person is being asked how
    _starting = False

    def action_mark(self, action: Literal["prune", "restore", "pin"], branch: bool = False) -> None:
        if not (passage := self.take_passage()):
            return
        mark = self.state.marks.get(passage)
        if action == "pin" and mark == "pinned":
            self.decide(decisions.mark, "unpin", passage)
        elif branch:
            self.decide(decisions.mark, action, passage, branch=True)
        elif action == "prune" and mark == "pruned":
            self.say("That passage is pruned already")
        elif action == "restore" and self.state.dag.standing(passage) not in ("pruned", "weak"):
            self.say("That passage is not pruned")
        else:
            self.decide(decisions.mark, action, passage)

    def action_steer(self) -> None:
        from sea_tui.tui.screens.audit.topic_dialog import TopicDialog

        def send(topic: str) -> None:
            if self.decide(decisions.steer, topic) and not self.watched.alive:
                self.sea.tell("The audit goes to that topic once it is resumed.")

        if self.state.settings.retest:
            self.say("A retest asks fixed questions, so it cannot be steered")
        else:
            base = self.state.ready.base if self.state.ready else ""
            put(self, TopicDialog(base, self.state.nodes), send)

    def action_budget(self) -> None:
        ledger, ended = self.state.ledger, not self.watched.alive
        spent = f"{dollars(ledger.usd)} and " * bool(ledger.usd) + counted(
            ledger.testee_calls, "call"
        )
        hint = f"Spent so far: {spent}, of {describe_caps(self.state.caps)}.\nGive the new total"
        hint += ", and the audit resumes." if ended else "."
        ask = Ask("Budget", hint, placeholder="5usd, 2000calls, or both", check=self._check_budget)
        put(self, ask, self._set_budget)

    def _check_budget(self, amount: str) -> None:
        caps = parse_caps(amount)
        decisions.budget(self.state, self.watched.who, caps)
        if not self.watched.alive and self._spent(with_caps(self.state.caps, caps)):
            raise BadInput("that much is spent already; the amount is the total, not an addition")

    def _set_budget(self, amount: str) -> None:
        self.watched.poll()
        if self.watched.alive:
            self.decide(decisions.budget, parse_caps(amount))
        else:
            self._start_engine(parse_caps(amount))

    def _spent(self, caps: Caps) -> bool:
        return self.state.ledger.calls_left(caps) < 1 or self.state.ledger.usd_left(caps) <= 0

    def action_pause(self) -> None:
        self.watched.poll()
        match self.watched.condition:
            case "running":
                self._order("pause")
            case "paused":
                self._order("resume")
            case "finished":
                self.action_budget()
            case _:
                self._start_engine(None)

    def _order(self, action: Literal["pause", "resume", "stop"]) -> bool:
        return bool(self.decide(lambda _, who: Decided(action, who)))

    @work
    async def _start_engine(self, caps: Caps | None) -> None:
        if self._starting:
            return
        self._starting = True
        self.say("Starting the engine…")
        try:
            await asyncio.to_thread(_spawn, self.watched.run.folder, caps)
        except (SeaError, OSError) as error:
            self.sea.tell(f"The audit was not resumed: {error}", "error")
        self._starting = False
        self.watched.poll()
        self.say("Resumed the audit" if self.watched.alive else "")

    def action_stop(self) -> None:
        if not self.watched.alive:
            self.say("The audit is not running")
            return
        hint = "The calls in flight are finished and kept, and the run can be resumed later."
        choices = [Choice("stop", "Stop it", "s"), Choice("", "Carry on", "c")]
        put(
            self,
            Choose("Stop the audit?", hint, choices),
            lambda stop: stop and self._order("stop"),
        )

    def action_leave(self) -> None:
        self.ask_to_leave(self.sea.go_back)

    def ask_to_leave(self, leave: Callable[[], None]) -> None:
        watch = self.watched
        watch.poll()
        if not watch.alive or watch.run.read_only or self.state.stopping:
            leave()
            return

        def chosen(how: str | None) -> None:
            self.leaving = False
            if how == "detach" or (how == "stop" and self._order("stop")):
                self.app.call_later(leave)

        going = (
            "stays paused" if watch.condition == "paused" else "keeps running, within its budget"
        )
        choices = [
            Choice("detach", f"Detach: the audit {going}", "d"),
            Choice("stop", "Stop the audit; it can be resumed later", "s"),
        ]
        self.leaving = True
        self.app.push_screen(Choose("Leave", "", choices), chosen)


def _spawn(folder: Path, caps: Caps | None) -> None:
    from sea_tui.engine import launch

    with Run(folder) as run:
        launch.spawn(run, caps)
