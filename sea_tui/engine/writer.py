"""Gets a passage its questions, and vets each before it can cost a testee call."""

import asyncio
import hashlib
from collections.abc import Sequence

from msgspec.structs import replace

from sea_tui.audit.events import QuestionsWritten, Written
from sea_tui.audit.node import Node
from sea_tui.audit.values import Draft, Passage, Prompt, Reply
from sea_tui.engine.caller import CALL_FAILED, Call, Caller
from sea_tui.engine.journal import Journal
from sea_tui.engine.planning import Planner
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.questions import cloze
from sea_tui.questions.llm.writing import read_drafts, write_prompt
from sea_tui.questions.validity import Seen, vet

MOST_TRIES = 2


def second_try(prompt: Prompt) -> Prompt:
    """The same prompt would often bring the same reply."""
    return replace(prompt, user=f"{prompt.user}\nKeep it short, and reply with valid JSON alone.")


class Writer:
    def __init__(
        self, journal: Journal, caller: Caller, base: KnowledgeBase, planner: Planner
    ) -> None:
        self._journal = journal
        self._caller = caller
        self._base = base
        self._planner = planner
        self._model = caller.models.get("generator")
        self._count = journal.state.settings.search.questions
        self._seen = Seen()
        for result in journal.state.results.values():
            if not result.question.flaw:
                self._seen.add(result.question.original, journal.state.passage_of(result).title)

    @property
    def concurrency(self) -> int:
        return self._model.concurrency if self._model else 1

    def worst_case(self, node: Node) -> float:
        if self._model is None or node.pick.drafts:
            return 0.0
        return self._model.worst_case(write_prompt(node.pick.passage, self._count))

    async def write(self, node: Node) -> None:
        passage = node.pick.passage
        if node.pick.drafts:
            self._journal.record(self._vetted(passage, node.pick.drafts, grounded=False))
        elif self._model is None:
            drafts = await asyncio.to_thread(
                self._cloze, passage, self._planner.drafts_wanted(node)
            )
            # These cost nothing, so the strategy may choose among more than will be asked.
            new = [draft for draft in drafts if not self._seen.holds(draft, passage.title)]
            drafts = await self._planner.screen(node, new) if new else drafts[: self._count]
            self._journal.record(self._vetted(passage, drafts, "no sentence with a fact to blank"))
        else:
            prompt = write_prompt(passage, self._count)
            await self._caller.make(
                Call(
                    "generator",
                    "write",
                    second_try(prompt) if node.write_tries else prompt,
                    lambda reply: [self._read(node, reply)],
                    node.id,
                    node.position,
                )
            )

    def _cloze(self, passage: Passage, count: int) -> list[Draft]:
        seed = f"{self._journal.state.settings.seed}:{passage.id}"
        similar = self._base.similar(passage, cloze.SIMILAR)
        return cloze.write_cloze(passage, similar, count, seed)

    def _read(self, node: Node, reply: Reply) -> QuestionsWritten:
        drafts = read_drafts(reply.text, node.pick.passage)[: self._count]
        if not drafts and node.write_tries + 1 < MOST_TRIES and CALL_FAILED not in reply.flaw:
            return QuestionsWritten(node.id, retry=True)
        note = f"the generator's reply: {reply.flaw or 'no readable question'}"
        return self._vetted(node.pick.passage, drafts, note)

    def _vetted(
        self, passage: Passage, drafts: Sequence[Draft], note: str = "", *, grounded: bool = True
    ) -> QuestionsWritten:
        questions = []
        for number, draft in enumerate(drafts):
            if not 0 <= draft.key < len(draft.options):
                continue
            flaw = vet(draft, passage) if grounded else _vet_ungrounded(draft, passage)
            if flaw is None and self._seen.holds(draft, passage.title):
                flaw = "near-duplicate"
            if flaw is None:
                self._seen.add(draft, passage.title)
            content = repr((passage.id, number, draft.stem, sorted(draft.options))).encode()
            name = "q" + hashlib.sha256(content).hexdigest()[:13]
            questions.append(Written(name, draft, flaw or "", grounded))
        return QuestionsWritten(passage.id, tuple(questions), "" if questions else note)


def _vet_ungrounded(draft: Draft, passage: Passage) -> str | None:
    """Every check but that of the evidence, which such a question lacks."""
    evidence = f"{draft.stem} {draft.options[draft.key]}"
    return vet(replace(draft, evidence=evidence), replace(passage, text=evidence))
