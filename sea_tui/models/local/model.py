"""A Hugging Face model in this process. Calls that wait together are answered as a batch."""

import asyncio
import math
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt, Role, Usage
from sea_tui.errors import BadInput
from sea_tui.models.base import CallFault, Completion, no_pictures

if TYPE_CHECKING:
    from sea_tui.models.local.inference import Network

_LETTERS_A_BATCH = 16  # enough for a CPU; a pause or stop waits for two batches
_TEXTS_A_BATCH = 8
_GATHER_SECONDS = 0.01


class LocalModel:
    local = True

    def __init__(self, settings: ModelSettings, role: Role) -> None:
        # Two batches of letters, so that one fills while the other runs.
        fill = _TEXTS_A_BATCH if role == "generator" else 2 * _LETTERS_A_BATCH
        self.concurrency = max(settings.concurrency, fill)
        self._settings = settings
        self._role = role
        self._pictures = False
        self._letters_a_batch = self.concurrency // 2
        self._network: Network | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=f"sea-{role}")
        self._waiting: list[tuple[Prompt, asyncio.Future[Completion]]] = []
        self._worker: asyncio.Task[None] | None = None

    def worst_case(self, prompt: Prompt) -> float:
        return 0.0

    def observe(self, prompt_size: int, usage: Usage, usd: float | None) -> None:
        """Nothing is billed, so there is nothing to learn."""

    def expect_pictures(self) -> None:
        self._pictures = True
        self.concurrency = self._settings.concurrency  # a pause waits for them, at seconds each

    async def start(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._loaded)

    def warnings(self) -> list[str]:
        return []

    async def complete(self, prompt: Prompt, reserved: float = math.inf) -> Completion:
        answer: asyncio.Future[Completion] = asyncio.get_running_loop().create_future()
        self._waiting.append((prompt, answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await answer

    async def close(self) -> None:
        if self._worker is not None:
            self._worker.cancel()
        if self._network is not None:
            self._network.interrupt()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _loaded(self) -> "Network":
        if self._network is None:
            self._network = self._load()
        return self._network

    def _load(self) -> "Network":
        from sea_tui.models.local.inference import Network  # importing torch takes seconds
        from sea_tui.models.local.weights import TextOnly, load

        try:
            reader, model = load(self._settings, pictures=self._pictures)
        except TextOnly as cause:
            raise BadInput(no_pictures(self._role, self._settings, str(cause))) from None
        if not hasattr(reader, "image_processor"):
            return Network(self._settings, self._role, reader, model)
        from sea_tui.models.local.vision import VisionNetwork

        return VisionNetwork(self._settings, self._role, reader, model)

    def _answer(self, prompts: list[Prompt]) -> list[Completion]:
        network = self._loaded()
        return network.choose(prompts) if prompts[0].choices else network.write(prompts)

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            if len(self._waiting) < self._letters_a_batch:
                await asyncio.sleep(_GATHER_SECONDS)
            if not (batch := self._next_batch()):
                continue
            prompts = [prompt for prompt, _ in batch]
            try:
                completions = await loop.run_in_executor(self._thread, self._answer, prompts)
            except Exception as error:  # out of memory, a lost GPU: no caller may be left waiting
                message = f"{self._settings.model} failed: {str(error)[:200] or repr(error)}"
                for _, answer in batch:
                    if not answer.done():
                        answer.set_exception(CallFault("fatal", message))
                continue
            for (_, answer), completion in zip(batch, completions, strict=True):
                if not answer.done():
                    answer.set_result(completion)

    def _next_batch(self) -> list[tuple[Prompt, asyncio.Future[Completion]]]:
        """The oldest waiting calls of one kind, letters or free text, and on the same pictures."""
        waiting = [call for call in self._waiting if not call[1].done()]
        kinds = [(bool(prompt.choices), prompt.pictures) for prompt, _ in waiting]
        alike = [call for call, kind in zip(waiting, kinds, strict=True) if kind == kinds[0]]
        letters = bool(alike and alike[0][0].choices)
        batch = alike[: self._letters_a_batch if letters else _TEXTS_A_BATCH]
        self._waiting = [call for call in waiting if call not in batch]
        return batch
