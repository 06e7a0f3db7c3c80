"""The keys that steer a whole panel: its budget, pausing, stopping, resuming and leaving."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.dom import DOMNode

from sea_tui.audit.budget import parse_caps, with_caps
from sea_tui.audit.settings import Caps
from sea_tui.errors import BadInput, SeaError
from sea_tui.tui.screens.panel.view import PanelView
from sea_tui.tui.screens.run import asks
from sea_tui.tui.shell.messages import tell
from sea_tui.tui.widgets.prompts import put

_Outcome = TypeVar("_Outcome")


class Steering:
    """The API reads every run's log before it acts, so each order is carried out in a thread."""

    def __init__(self, view: PanelView, screen: DOMNode, say: Callable[[str], None]) -> None:
        self._view, self._screen, self._say = view, screen, say
        self._busy = False
        self.leaving = False  # the person is being asked how

    def pause(self) -> None:
        match self._view.condition:
            case "running":
                self._order("pause", "Pausing…")
            case "paused":
                self._order("resume", "Resuming…")
            case "finished":
                self.budget()
            case _:
                self._resume(None)

    def stop(self) -> None:
        out = any(each["batches"] for each in self._view.readable)
        if self._view.alive:
            put(
                self._screen,
                asks.to_stop("panel", batches=out),
                lambda stop: self._stop() if stop else None,
            )
        elif out:
            hint = "To write off a batch that is gone for good, open its testee and press this key."
            tell(self._screen, f"The panel is not running. {hint}")
        else:
            self._say("The panel is not running")

    def _stop(self, then: Callable[[], object] | None = None) -> None:
        self._order("stop", "Stopping…", then=then)

    def budget(self) -> None:
        view = self._view
        used = f"Spent so far: {view.spending()}, with an even share for each testee."
        ask = asks.for_a_budget("panel", used, ended=not view.alive, check=self._check_budget)
        put(self._screen, ask, self._set_budget)

    def _check_budget(self, amount: str) -> None:
        view, caps = self._view, with_caps(self._view.caps, parse_caps(amount))
        spent = ((caps.usd, view.total("usd")), (caps.calls, view.total("calls")))
        if not view.alive and any(cap is not None and cap <= used for cap, used in spent):
            raise BadInput(asks.SPENT_ALREADY)

    def _set_budget(self, amount: str) -> None:
        if self._view.alive:
            self._order("budget", "Setting the budget…", amount)
        else:
            self._resume(parse_caps(amount))

    def ask_to_leave(self, leave: Callable[[], object]) -> None:
        view = self._view
        if not view.alive or view.read_only or view.stopping:
            leave()
            return

        def stopped() -> None:
            for run in view.readable:  # there will be no further look to say so
                run["stopping"] = True
            leave()

        def chosen(how: str | None) -> None:
            self.leaving = False
            if how == "stop":
                self._stop(then=stopped)
            elif how:
                self._screen.app.call_later(leave)

        self.leaving = True
        self._screen.app.push_screen(asks.to_leave("panel", view.condition == "paused"), chosen)

    def _order(
        self, verb: str, doing: str, *given: str, then: Callable[[], object] | None = None
    ) -> None:
        def order() -> object:
            from sea_tui.api.panel import Panel

            return getattr(Panel(self._view.folder), verb)(*given)

        self._carry_out(doing, order, lambda _: then and then())

    def _resume(self, caps: Caps | None) -> None:
        def describe() -> tuple[Callable[[], object], list[str]]:
            from sea_tui.api import panels

            job = panels.resume(self._view.folder, budget=caps)
            return job.detach, job.notices()

        def offer(described: tuple[Callable[[], object], list[str]]) -> None:
            detach, notices = described
            start = partial(self._carry_out, "Starting the engines…", detach, lambda _: None)
            if notices:  # the panel may be someone else's, so one key must not start what it names
                put(self._screen, asks.to_resume("panel", notices), lambda yes: yes and start())
            else:
                start()

        self._carry_out("Reading the runs…", describe, offer)

    def _carry_out(
        self, doing: str, work: Callable[[], _Outcome], then: Callable[[_Outcome], object]
    ) -> None:
        async def carry_out() -> None:
            try:
                outcome = await asyncio.to_thread(work)
            except (SeaError, OSError) as error:
                tell(self._screen, str(error), "error")
                return
            finally:
                self._busy = False
                self._say("")
            then(outcome)

        if not self._busy:
            self._busy = True
            self._say(doing)
            self._screen.run_worker(carry_out())
