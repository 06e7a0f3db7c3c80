"""Buys summaries of areas and leads, under the engine's own guarantees on spend."""

import uuid
from collections.abc import Callable, Sequence
from functools import partial

from sea_tui.analysis import summaries
from sea_tui.analysis.areas import Area
from sea_tui.audit.budget import dollars, with_caps
from sea_tui.audit.events import Consulted, Event, RunStarted
from sea_tui.audit.settings import CLOZE, Caps, Settings
from sea_tui.audit.values import Prompt, Reply
from sea_tui.console import Say
from sea_tui.engine import preflight
from sea_tui.engine.call import Call, Unaffordable
from sea_tui.engine.caller import Caller
from sea_tui.engine.journal import SIGNALLED, Journal
from sea_tui.engine.process import Errand, engine_here
from sea_tui.errors import BadInput, SeaError
from sea_tui.models.registry import price_of
from sea_tui.store.catalogue import LOG
from sea_tui.store.config import Table, to_table
from sea_tui.store.log import RunLog
from sea_tui.store.run import Run


def summary_settings(source: Run, table: Table, caps: Caps | None) -> Settings:
    """The writer is `table`'s generator, over the run's own. `caps` must state what it may cost."""
    settings, own = source.state.settings, table.get("generator", {})
    # A retest keeps its generator's name but not its endpoint, so the text would go astray.
    before = {} if settings.retest else to_table(settings)["generator"]
    writer = preflight.resolve({"generator": preflight.overlay(before, own)}).generator
    if writer.model == CLOZE:
        raise BadInput("summaries need an LLM; name one with --generator or --config")
    if caps is not None and caps.calls is not None:
        raise BadInput("summaries make no testee calls; state their budget as, say, 0.10usd")
    preflight.check_model("generator", writer, caps or Caps(usd=0))
    if caps is None and (price := price_of(writer, load=True)) and not price.free:
        raise BadInput("summaries are paid for, so they need a cap; add --budget 0.10usd")
    return Settings(generator=writer, budget=caps or Caps())


def summarise(source: Run, areas: Sequence[Area], settings: Settings, say: Say) -> SeaError | None:
    """Buy what is missing, best area first. A failure is returned, since some may have come."""
    name, folder = settings.generator.model, source.folder / summaries.FOLDER
    if not (folder / LOG).exists():
        folder.mkdir(exist_ok=True)
        RunLog.create(folder / LOG, [RunStarted(uuid.uuid4().hex, settings)])
    with Run(folder) as log:
        if log.engine_alive():
            raise BadInput(f"summaries of {source.name} are being written already")
        have = summaries.match(source.state, areas, log.state.consultations, name)
        wanted = [
            summaries.request(source.state, area, name)
            for area, summary in zip(areas, have, strict=True)
            if summary is None
        ]
        if not wanted:
            return None
        # A free writer needs no stated cap, and may add nothing to what was spent.
        caps = with_caps(Caps(usd=log.state.ledger.usd), settings.budget)
        for notice in preflight.about_to_run(Settings(generator=settings.generator)):
            say(notice)
        errand = Errand(settings, {"generator": settings.generator}, partial(_buy, wanted, say))
        with engine_here(log, caps, quiet=True, errand=errand) as engine:
            ended = engine.serve_and_wait()
    say(f"This run's summaries have cost {dollars(log.state.ledger.usd)} in all")
    if ended.reason == SIGNALLED:
        raise KeyboardInterrupt
    if ended.ending != "failed":
        return None
    return (BadInput if ended.bad_input else SeaError)(ended.reason)


async def _buy(
    wanted: Sequence[tuple[str, Prompt]], say: Say, journal: Journal, caller: Caller
) -> None:
    try:
        for number, (key, prompt) in enumerate(wanted, 1):
            say(f"Summarising area {number} of {len(wanted)}")
            await caller.make(Call("generator", "plan", prompt, _reader(journal, key)))
    except Unaffordable as short:
        say(f"The summaries' budget is reached ({short}); a larger --budget buys the rest")
    journal.halt("finished", "summaries written")


def _reader(journal: Journal, key: str) -> Callable[[Reply], list[Event]]:
    def read(reply: Reply) -> list[Event]:
        text = reply.text.rpartition("</think>")[2].strip()
        if text and not text.startswith("<think>") and reply.flaw in ("", "cut off"):
            return [Consulted(key, f"{text}…" if reply.flaw else text)]
        # The other areas would most likely be paid for and fail alike.
        journal.halt(
            "failed",
            f"the generator gave no summary ({reply.flaw or 'empty'}); "
            "check it with `sea doctor`, or raise max_tokens under [generator]",
        )
        return []

    return read
