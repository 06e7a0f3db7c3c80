"""The keys that steer a run: pruning, the budget, pausing, stopping and leaving."""

from collections.abc import Callable
from typing import Literal

from textual.binding import Binding

from sea_tui.audit import decisions
from sea_tui.audit.budget import describe_caps, dollars, parse_caps, with_caps
from sea_tui.audit.events import Decided
from sea_tui.audit.settings import Caps
from sea_tui.errors import BadInput, SeaError
from sea_tui.tui.screens.run import asks
from sea_tui.tui.screens.run.recorder import Recorder
from sea_tui.tui.screens.run.resuming import Resuming
from sea_tui.tui.shell.messages import tell
from sea_tui.tui.widgets.prompts import put
from sea_tui.wording import counted

# For a screen whose `action_steer` passes them to `Steering`, and that has `action_leave`.
BINDINGS = [
    Binding("p", "steer('mark', 'prune')", "prune", id="audit.prune",
            tooltip="Prune the passage, so that it leads nowhere new"),
    Binding("P", "steer('mark_branch', 'prune')", "prune branch", id="audit.prune_branch",
            tooltip="Prune the passage and all its descendants"),
    Binding("s", "steer('mark', 'restore')", "restore", id="audit.restore",
            tooltip="Restore the pruned passage"),
    Binding("S", "steer('mark_branch', 'restore')", "restore branch", id="audit.restore_branch",
            tooltip="Restore the passage and all its descendants"),
    Binding("i", "steer('mark', 'pin')", "pin", id="audit.pin",
            tooltip="Pin the passage against automatic pruning, or unpin it"),
    Binding("t", "steer('topic')", "topic", id="audit.steer",
            tooltip="Search the knowledge base, and send the audit to a topic"),
    Binding("b", "steer('budget')", "budget", id="audit.budget", tooltip="Change the budget"),
    Binding("space", "steer('pause')", "pause", id="audit.pause",
            tooltip="Pause or resume the audit"),
    Binding("Q", "steer('stop')", "stop", id="audit.stop",
            tooltip="Stop the audit; once it has ended, write off a batch that is gone"),
    Binding("q", "leave", "leave", id="audit.leave",
            tooltip="Leave: detach from the audit, or stop it"),
]  # fmt: skip


class Steering:
    def __init__(self, recorder: Recorder, take_passage: Callable[[], str | None]) -> None:
        self._watched, self._state = recorder.watched, recorder.watched.state
        self._screen, self._decide, self._say = recorder.screen, recorder.decide, recorder.say
        self._take_passage = take_passage
        self._resuming = Resuming(recorder)
        self.leaving = False  # the person is being asked how

    def mark(self, action: Literal["prune", "restore", "pin"]) -> None:
        if not (passage := self._take_passage()):
            return
        mark = self._state.marks.get(passage)
        if action == "pin" and mark == "pinned":
            self._decide(decisions.mark, "unpin", passage)
        elif action == "prune" and mark == "pruned":
            self._say("That passage is pruned already")
        elif action == "restore" and self._state.dag.standing(passage) not in ("pruned", "weak"):
            self._say("That passage is not pruned")
        else:
            self._decide(decisions.mark, action, passage)

    def mark_branch(self, action: Literal["prune", "restore"]) -> None:
        if passage := self._take_passage():
            self._decide(decisions.mark, action, passage, branch=True)

    def topic(self) -> None:
        from sea_tui.tui.screens.audit.topic_dialog import TopicDialog

        def send(topic: str) -> None:
            if self._decide(decisions.steer, topic) and not self._watched.alive:
                tell(self._screen, "The audit goes to that topic once it is resumed.")

        if self._state.settings.retest:
            self._say("A retest asks fixed questions, so it cannot be steered")
        else:
            base = self._state.ready.base if self._state.ready else ""
            put(self._screen, TopicDialog(base, self._state.nodes), send)

    def budget(self) -> None:
        ledger, ended = self._state.ledger, not self._watched.alive
        spent = f"{dollars(ledger.usd)} and " * bool(ledger.usd) + counted(
            ledger.testee_calls, "call"
        )
        used = f"Spent so far: {spent}, of {describe_caps(self._state.caps)}."
        ask = asks.for_a_budget("audit", used, ended=ended, check=self._check_budget)
        put(self._screen, ask, self._set_budget)

    def _check_budget(self, amount: str) -> None:
        caps = parse_caps(amount)
        decisions.budget(self._state, self._watched.who, caps)
        if not self._watched.alive and self._spent(with_caps(self._state.caps, caps)):
            raise BadInput(asks.SPENT_ALREADY)

    def _set_budget(self, amount: str) -> None:
        self._watched.poll()
        if self._watched.alive:
            self._decide(decisions.budget, parse_caps(amount))
        else:
            self._resuming.resume(parse_caps(amount))

    def _spent(self, caps: Caps) -> bool:
        return self._state.ledger.calls_left(caps) < 1 or self._state.ledger.usd_left(caps) <= 0

    def pause(self) -> None:
        self._watched.poll()
        match self._watched.condition:
            case "running":
                self._order("pause")
            case "paused":
                self._order("resume")
            case "finished":
                self.budget()
            case _:
                self._resuming.resume(None)

    def _order(self, action: Literal["pause", "resume", "stop"]) -> bool:
        return bool(self._decide(lambda _, who: Decided(action, who)))

    def stop(self) -> None:
        left_out = self._state.shipping.left_out(self._state.ledger)
        if self._watched.alive:
            asking = asks.to_stop("audit", batches=bool(left_out))
            put(self._screen, asking, lambda stop: stop and self._order("stop"))
        elif left_out:
            shown = set(self._state.shipping.out)
            asking = asks.to_write_off(left_out)
            put(self._screen, asking, lambda yes: self._write_off(shown) if yes else None)
        else:
            self._say("The audit is not running")

    def _write_off(self, shown: set[str]) -> None:
        from sea_tui.api.run import Run

        try:
            self._watched.poll()
            if self._state.shipping.out.keys() - shown:
                raise BadInput("another batch has gone out meanwhile")
            done = Run(self._watched.run.folder).abandon()
        except (SeaError, OSError) as error:
            tell(self._screen, f"Nothing was changed: {error}", "error")
        else:
            self._watched.poll()
            self._say(done.capitalize())

    def ask_to_leave(self, leave: Callable[[], object]) -> None:
        watch = self._watched
        watch.poll()
        if not watch.alive or watch.run.read_only or self._state.stopping:
            leave()
            return

        def chosen(how: str | None) -> None:
            self.leaving = False
            if how == "detach" or (how == "stop" and self._order("stop")):
                self._screen.app.call_later(leave)

        self.leaving = True
        self._screen.app.push_screen(asks.to_leave("audit", watch.condition == "paused"), chosen)
