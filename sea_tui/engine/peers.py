"""What the engines of a panel have in common."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Role
from sea_tui.models.base import Model


@dataclass
class Peers:
    states: Sequence[RunState] = ()
    working: set[str] = field(default_factory=set)  # the runs that have an engine in this process
    # Held while one plans, so that the next can pick what that one is about to buy.
    planning: asyncio.Lock = field(default_factory=asyncio.Lock)
    _models: dict[str, Model] = field(default_factory=dict)
    _loading: asyncio.Lock = field(default_factory=asyncio.Lock)

    def shared(self, role: Role, settings: ModelSettings, model: Model) -> Model:
        """A local generator, checker or judge is held in memory once."""
        if role == "testee" or not model.local or not self.working:
            return model
        return self._models.setdefault(f"{role} {settings}", model)

    async def start(self, model: Model) -> None:
        if not model.local:
            return await model.start()
        async with self._loading:  # transformers cannot load two at once
            await model.start()

    async def release(self, model: Model) -> None:
        if not any(model is each for each in self._models.values()):
            await model.close()

    async def close(self) -> None:
        for model in self._models.values():
            await model.close()
