"""What the API refuses, worded for a form, and what a job is about to run."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sea_tui.api import settings as api
from sea_tui.api.jobs import Job
from sea_tui.audit.settings import Settings, models_of
from sea_tui.errors import BadInput, BadSetting, SeaError
from sea_tui.models import registry
from sea_tui.models.provider import MissingVariable
from sea_tui.tui.widgets.dialog import Note
from sea_tui.tui.widgets.lines import sentences


@contextmanager
def in_a_forms_words() -> Iterator[None]:
    """A form has fields to mend, where the command line has flags and config keys."""
    try:
        yield
    except MissingVariable as error:
        advice = f"{error.variable} is not set; export it and restart sea, or name another"
        raise MissingVariable(error.field, advice, error.variable) from None
    except BadSetting as error:
        role, _, key = error.field.partition(".")
        said = str(error).removesuffix("; set --generator")
        if key.startswith("price_"):
            said = f"no price is listed for the {role}; give its price (0 if it is free)"
        elif role == "budget":
            said = said.partition(";")[0].replace("`calls` counts", "calls count")
        raise BadSetting(error.field, said) from None


def check(settings: Settings) -> None:
    """For use while typing. A plug-in's own checks would import it, so they wait for the start."""
    providers = [registry.find(model.model) for model in models_of(settings).values()]
    with in_a_forms_words():
        api.check(settings, keys=not any(each and each.loaded_terms for each in providers))


class AboutToRun(Note):
    """A run may be someone else's, so nothing that its config names starts before it is shown."""

    DEFAULT_CSS = "AboutToRun { display: none; margin-top: 1; color: $text-warning; }"

    _shown = False

    async def look(self, describe: Callable[[], Job]) -> None:
        try:
            self._show(await asyncio.to_thread(lambda: _lines(describe())))
        except (SeaError, OSError):
            self.display = False  # starting will name the problem

    async def shown(self, describe: Callable[[], Job]) -> Job:
        """The job, unless the person confirmed before there was anything to read."""
        seen = self._shown
        with in_a_forms_words():
            job = await asyncio.to_thread(describe)
        if not seen and (lines := await asyncio.to_thread(_lines, job)):
            self._show(lines)
            raise BadInput("read what it is about to run, then confirm again")
        return job

    async def start(self, describe: Callable[[], Job]) -> Path:
        job = await self.shown(describe)
        with in_a_forms_words():
            return await asyncio.to_thread(job.detach)

    def _show(self, lines: list[str]) -> None:
        self.say(sentences(lines))
        self.display, self._shown = bool(lines), True


def _lines(job: Job) -> list[str]:
    terms = {role: registry.terms_of(model) for role, model in models_of(job.settings).items()}
    prices = [f"{role}: {t.price or 'price unknown'}" for role, t in terms.items() if not t.private]
    return [*job.notices(), *prices]
