"""Starts an engine on the run that is being watched."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from sea_tui.audit import reasking
from sea_tui.audit.budget import dollars
from sea_tui.audit.settings import Caps
from sea_tui.errors import SeaError
from sea_tui.tui.screens.run import asks
from sea_tui.tui.screens.run.recorder import Recorder
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.shell.messages import tell
from sea_tui.tui.widgets.prompts import Choice, Choose, put
from sea_tui.wording import counted

if TYPE_CHECKING:
    from sea_tui.api.jobs import Job


class Resuming:
    def __init__(self, recorder: Recorder) -> None:
        self._watched, self._screen, self._say = recorder.watched, recorder.screen, recorder.say
        self._starting = False

    def resume(self, caps: Caps | None) -> None:
        from sea_tui.api import jobs

        self._start(lambda: jobs.resume(self._watched.run.folder, budget=caps), "Resumed the audit")

    def offer_to_ask_again(self) -> None:
        from sea_tui.api.reasking import ask_again

        watch, state = self._watched, self._watched.state
        watch.poll()
        if not (questions := reasking.reworded(state)):
            return self._say("No reworded question waits to be asked")
        if watch.alive:
            return self._say("The running audit asks reworded questions by itself")
        what = counted(len(questions), "reworded question")
        usd = reasking.dollars_for(state, questions)
        hint = (
            f"The run has ended, so it has no result for {what}. Asking takes at most "
            f"{counted(reasking.calls_for(questions), 'testee call')}"
            + f" and about {dollars(usd)}" * bool(usd)
            + ", by which the budget rises" * bool(reasking.caps_for(state, questions))
            + ". Nothing else is asked."
        )
        later = f"Later: {key_for(self._screen, 'question.reask')} offers it again"
        choices = [Choice("now", "Ask now", "y"), Choice("", later, "n")]

        def chosen(now: str) -> None:
            if now:
                self._start(lambda: ask_again(watch.run.folder), f"Asking {what}")

        put(self._screen, Choose("Ask again?", hint, choices), chosen)

    def _start(self, describe: "Callable[[], Job]", done: str, *, agreed: bool = False) -> None:
        if not self._starting:
            self._starting = True
            self._screen.run_worker(self._launch(describe, done, agreed))

    async def _launch(self, describe: "Callable[[], Job]", done: str, agreed: bool) -> None:
        self._say("Starting the engine…")
        try:
            job = await asyncio.to_thread(describe)
            if agreed or not (notices := await asyncio.to_thread(job.notices)):
                await asyncio.to_thread(job.detach)
            else:  # the run may be someone else's, so one key must not start what it names
                put(
                    self._screen,
                    asks.to_resume("audit", notices),
                    lambda yes: self._start(describe, done, agreed=True) if yes else None,
                )
        except (SeaError, OSError) as error:
            tell(self._screen, f"The audit was not resumed: {error}", "error")
        self._starting = False
        self._watched.poll()
        self._say(done if self._watched.alive else "")
