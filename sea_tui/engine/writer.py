"""Gets a passage its questions, and vets each before it can cost a testee call."""

import asyncio
import hashlib
import random
from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from sea_tui.audit.events import QuestionsWritten, Written
from sea_tui.audit.node import Node
from sea_tui.audit.values import Draft, Passage, Prompt, Reply
from sea_tui.engine import unanswerable
from sea_tui.engine.bank import Bank
from sea_tui.engine.bundling import Bundler
from sea_tui.engine.call import Call
from sea_tui.engine.caller import CALL_FAILED, Caller
from sea_tui.engine.cloze_ahead import ClozeAhead
from sea_tui.engine.journal import Journal
from sea_tui.engine.pictures import NO_LABEL, Labeller, showing
from sea_tui.engine.planning import Planner
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.questions import cloze
from sea_tui.questions.compact.writing import Order, read_rows, rows_prompt
from sea_tui.questions.kinds import KINDS
from sea_tui.questions.pictures.kind import Pictured
from sea_tui.questions.validity import Seen

MOST_TRIES = 2

_SAMPLED = 0.25  # of the control arm's questions: those checked even if the testee knows them


def second_try(prompt: Prompt) -> Prompt:
    """The same prompt would often bring the same reply."""
    return replace(prompt, user=f"{prompt.user}\nKeep it short, and reply with valid JSON alone.")


class Writer:
    def __init__(
        self,
        journal: Journal,
        caller: Caller,
        bank: Bank,
        base: KnowledgeBase,
        planner: Planner,
        bundler: Bundler,
    ) -> None:
        self._journal = journal
        self._caller = caller
        self._base, self._bank = base, bank
        self._planner, self._bundler = planner, bundler
        self._model = caller.models.get("generator")
        self._settings = journal.state.settings
        self._kind = KINDS[self._settings.questions.ask]
        self._labeller = Labeller(base) if base.manifest.pictures else None
        if self._labeller:
            self._kind = Pictured(self._kind)
        testee = caller.models["testee"]
        at_once = 1 if testee.local or self._labeller else testee.concurrency
        self._ahead = ClozeAhead(journal.state, base, planner.drafts_wanted, at_once)
        self._in_turn = asyncio.Lock()  # of two that are alike, the first passage's question stays
        self._seen = Seen()
        for result in journal.state.results.values():
            if not result.question.flaw and not result.question.outdated:
                self._seen.add(result.question.original, journal.state.passage_of(result).title)

    @property
    def concurrency(self) -> int:
        return self._model.concurrency if self._model else self._ahead.at_once

    def close(self) -> None:
        self._ahead.close()

    def worst_case(self, nodes: Sequence[Node]) -> float:
        node = nodes[0]
        if self._model is None or node.pick.drafts or self._bank.questions(node) is not None:
            return 0.0
        return self._model.worst_case(self._call(nodes, self._bundler.compact(node)).prompt)

    async def write(self, nodes: Sequence[Node]) -> None:
        """`nodes` are a bundle, which is of one passage unless a call is to be made."""
        node = nodes[0]
        await self._bank.wait_for_peers("write", node.id)
        if borrowed := self._borrowed_by(node):
            self._journal.record(borrowed)
        elif node.pick.drafts:
            self._journal.record(self._vetted(node, node.pick.drafts, grounded=False))
        elif self._model is None and self._labeller:
            seed = f"{self._settings.seed}:{node.id}"
            drafts = await asyncio.to_thread(self._labeller.drafts, node.pick.passage, seed)
            self._journal.record(self._vetted(node, drafts, NO_LABEL))
        elif self._model is None:
            async with self._in_turn:
                drafts = await self._cloze(node)
                self._journal.record(self._vetted(node, drafts, "no sentence with a fact to blank"))
        else:
            await self._caller.make(self._call(nodes, self._bundler.compact(node)))

    async def collect(self, nodes: Sequence[Node], *, compact: bool) -> None:
        """Read what an earlier engine paid for. If it never comes, the passages stay unwritten."""
        await self._caller.collect(self._call(nodes, compact))

    def _call(self, nodes: Sequence[Node], compact: bool) -> Call:
        first, ask = nodes[0], self._settings.questions.ask
        orders = list(map(self._order, nodes))
        prompt = rows_prompt(orders, ask) if compact else self._kind.write_prompt(*orders[0])
        prompt = showing(prompt, first.pick.passage, self._journal.run)

        def read(reply: Reply) -> list[QuestionsWritten]:
            found = read_rows(reply.text, [each.passage for each in orders], ask) if compact else []
            # A peer may have bought some while this run had no engine, and all must ask the same.
            return [
                self._borrowed_by(node)
                or (self._from_rows(node, found[at]) if compact else self._read(node, reply))
                for at, node in enumerate(nodes)
            ]

        return Call(
            "generator",
            "write",
            second_try(prompt) if first.write_tries else prompt,
            read,
            first.id,
            first.position,
            lambda: not any(map(self._bank.provides, nodes)),
            tuple(node.id for node in nodes) if compact else (),
        )

    def _borrowed_by(self, node: Node) -> QuestionsWritten | None:
        if (questions := self._bank.questions(node)) is None:
            return None
        most = self._count(node) if node.pick.reuse == "any" else len(questions)
        kept, seen = [], self._seen_by(node)
        for each in questions[:most]:
            repeated = seen.holds(each.draft, node.title)
            if not each.flaw and not repeated:
                seen.add(each.draft, node.title)
            flaw = each.flaw or "near-duplicate" * repeated
            kept.append(replace(each, flaw=flaw, sampled=_sampled(node, each.id)))
        return QuestionsWritten(node.id, tuple(kept), "" if kept else "it gave another run none")

    def _seen_by(self, node: Node) -> Seen:
        """The same words are another question with each picture."""
        return Seen() if node.pick.passage.picture else self._seen

    def _count(self, node: Node) -> int:
        """Of answerable questions."""
        wanted = self._journal.state.questions_for(node)
        return wanted if self._settings.questions.unanswerable < 1 else 0

    def _order(self, node: Node) -> Order:
        count = self._count(node)
        invented = unanswerable.how_many(self._settings, node.id, count)
        return Order(node.pick.passage, count, invented)

    async def _cloze(self, node: Node) -> list[Draft]:
        order, drafts = await self._ahead.take(node)
        passage, similar, seed = order.passage, order.similar, order.seed
        # These cost nothing, so the strategy may choose among more than will be asked.
        new = [draft for draft in drafts if not self._seen.holds(draft, passage.title)]
        drafts = (await self._planner.screen(node, new) if new else drafts)[: self._count(node)]
        if count := unanswerable.how_many(self._settings, node.id, len(drafts)):
            invented = await asyncio.to_thread(cloze.write_unanswerable, passage, similar, seed)
            drafts += await asyncio.to_thread(self._unanswered, node, invented, count)
        return drafts

    def _unanswered(self, node: Node, drafts: Iterable[Draft], count: int) -> list[Draft]:
        searched = (unanswerable.searched(self._base, draft, node.title) for draft in drafts)
        return list(islice(filter(None, searched), count))

    def _ordered(self, node: Node, found: Sequence[Draft]) -> list[Draft]:
        """No more than were asked for."""
        order = self._order(node)
        invented = (each for each in found if each.ask == "open" and not each.answerable)
        answerable = [each for each in found if each.answer][: order.answerable]
        return answerable + self._unanswered(node, invented, order.unanswerable)

    def _from_rows(self, node: Node, found: Sequence[Draft]) -> QuestionsWritten:
        """A passage that got nothing is tried alone: another may have spoiled the call."""
        drafts = self._ordered(node, found)
        cited = (each.evidence and each.evidence in node.pick.passage.text for each in drafts)
        if any(cited) or (drafts and not self._count(node)):
            return self._vetted(node, drafts)
        return QuestionsWritten(node.id, retry=True)

    def _read(self, node: Node, reply: Reply) -> QuestionsWritten:
        drafts = self._ordered(node, self._kind.read_drafts(reply.text, node.pick.passage))
        if not drafts and node.write_tries + 1 < MOST_TRIES and CALL_FAILED not in reply.flaw:
            return QuestionsWritten(node.id, retry=True)
        note = f"the generator's reply: {reply.flaw or 'no readable question'}"
        return self._vetted(node, drafts, note)

    def _vetted(
        self, node: Node, drafts: Sequence[Draft], note: str = "", *, grounded: bool = True
    ) -> QuestionsWritten:
        passage, questions, seen = node.pick.passage, [], self._seen_by(node)
        for number, draft in enumerate(drafts):
            if draft.options and not 0 <= draft.key < len(draft.options):
                continue
            flaw = self._kind.vet(draft, passage) if grounded else _vet_ungrounded(draft, passage)
            if flaw is None and seen.holds(draft, passage.title):
                flaw = "near-duplicate"
            if flaw is None:
                seen.add(draft, passage.title)
            content = repr((passage.id, number, draft.stem, sorted(draft.options))).encode()
            name = "q" + hashlib.sha256(content).hexdigest()[:13]
            questions.append(Written(name, draft, flaw or "", grounded, _sampled(node, name)))
        return QuestionsWritten(passage.id, tuple(questions), "" if questions else note)


def _sampled(node: Node, question: str) -> bool:
    return node.pick.arm == "control" and random.Random(question).random() < _SAMPLED


def _vet_ungrounded(draft: Draft, passage: Passage) -> str | None:
    """Every check but that of the evidence, which such a question lacks."""
    evidence = f"{draft.stem} {draft.answer}"
    return KINDS[draft.ask].vet(replace(draft, evidence=evidence), replace(passage, text=evidence))
