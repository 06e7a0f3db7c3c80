"""Buys summaries of weak areas, under the engine's own guarantees on spend."""

import asyncio
import os
import uuid
from collections.abc import Callable, Sequence

from sea_tui.analysis import summaries
from sea_tui.analysis.areas import Area
from sea_tui.audit.budget import dollars, with_caps
from sea_tui.audit.events import (
    Consulted,
    Decided,
    EngineStarted,
    Event,
    Reconfigured,
    RunStarted,
)
from sea_tui.audit.settings import CLOZE, Caps, ModelSettings, Settings
from sea_tui.audit.values import Prompt, Reply
from sea_tui.engine import preflight
from sea_tui.engine.caller import Call, Caller, Unaffordable
from sea_tui.engine.journal import Halted, Journal
from sea_tui.errors import BadInput, SeaError
from sea_tui.models.base import Model
from sea_tui.models.choose import open_model
from sea_tui.models.prices import price_of
from sea_tui.store import lock
from sea_tui.store.catalogue import LOG
from sea_tui.store.config import Table, to_table
from sea_tui.store.log import RunLog
from sea_tui.store.run import Run, whoami


def summary_settings(source: Run, table: Table, caps: Caps | None) -> Settings:
    """The writer is `table`'s generator, over the run's own. `caps` must state what it may cost."""
    settings, own = source.state.settings, table.get("generator", {})
    # A retest keeps its generator's name but not its endpoint, so the text would go astray.
    before = {} if settings.retest else to_table(settings)["generator"]
    kinds = {each["model"].partition(":")[0] for each in (before, own) if "model" in each}
    keys = preflight.overlay(before, own) if len(kinds) == 1 else own
    writer = preflight.resolve({"generator": keys}).generator
    if writer.model == CLOZE:
        raise BadInput("summaries need an LLM; name one with --generator or --config")
    if caps is not None and caps.calls is not None:
        raise BadInput("summaries make no testee calls; state their budget as, say, 0.10usd")
    if writer.model.startswith("openai:"):
        _check_cap(writer, caps)
    return Settings(generator=writer, budget=caps or Caps())


def _check_cap(writer: ModelSettings, caps: Caps | None) -> None:
    price = price_of(writer)
    if price is None:
        raise BadInput(
            f"no price is known for {writer.model}, so dollars cannot be capped; set price_in and "
            "price_out under [generator] in --config (USD per million tokens, 0 if it is free)"
        )
    if caps is None and not price.free:
        raise BadInput("summaries are paid for, so they need a cap; add --budget 0.10usd")


def summarise(
    source: Run, areas: Sequence[Area], settings: Settings, say: Callable[[str], None]
) -> SeaError | None:
    """Buy what is missing, best area first. A failure is returned, since some may have come."""
    name = settings.generator.model
    model = open_model(settings.generator, "generator")
    folder = source.folder / summaries.FOLDER
    folder.mkdir(exist_ok=True)
    try:
        held = lock.acquire(folder)
    except BadInput as error:
        raise BadInput(f"summaries of {source.name} are being written already") from error
    try:
        if not (folder / LOG).exists():
            RunLog.create(folder / LOG, [RunStarted(uuid.uuid4().hex, settings)])
        with Run(folder) as log:
            have = summaries.match(source.state, areas, log.state.consultations, name)
            wanted = [
                summaries.request(source.state, area, name)
                for area, summary in zip(areas, have, strict=True)
                if summary is None
            ]
            if not wanted:
                return None
            log.record(Reconfigured(settings), EngineStarted())
            # A free writer needs no stated cap, and may add nothing to what was spent.
            caps = with_caps(Caps(usd=log.state.ledger.usd), settings.budget)
            log.record(Decided("budget", whoami(), caps=caps))
            return asyncio.run(_buy(log, model, wanted, say))
    finally:
        os.close(held)


async def _buy(
    log: Run, model: Model, wanted: Sequence[tuple[str, Prompt]], say: Callable[[str], None]
) -> SeaError | None:
    journal = Journal(log, headless=True)
    caller = Caller(journal, {"generator": model})
    try:
        await model.start()
        caller.recall()
        for number, (key, prompt) in enumerate(wanted, 1):
            say(f"Summarising area {number} of {len(wanted)}")
            await caller.make(Call("generator", "plan", prompt, _reader(journal, key)))
    except Unaffordable as short:
        say(f"The summaries' budget is reached ({short}); a larger --budget buys the rest")
    except Halted:
        pass
    finally:
        await asyncio.gather(*caller.in_flight, return_exceptions=True)
        journal.halt("finished", "summaries written")
        ended = journal.close()
        await model.close()
    say(f"This run's summaries have cost {dollars(log.state.ledger.usd)} in all")
    if ended.ending != "failed":
        return None
    return (BadInput if ended.bad_input else SeaError)(ended.reason)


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
