"""Does what a question needs next: asks it, or has it rephrased, checked or judged."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from sea_tui.audit.events import (
    Asked,
    AskedBlind,
    Asking,
    Checked,
    Event,
    Judged,
    Purpose,
    Rephrased,
)
from sea_tui.audit.result import CANNOT_TELL, Result
from sea_tui.audit.rules import MOST_ASKINGS
from sea_tui.audit.values import Prompt, Reply, Role
from sea_tui.engine.bank import Bank
from sea_tui.engine.call import Call
from sea_tui.engine.caller import Caller
from sea_tui.engine.journal import Journal
from sea_tui.engine.pictures import showing
from sea_tui.engine.writer import second_try
from sea_tui.questions.compact.checking import read_together, together_prompt
from sea_tui.questions.kind import Occasion, Posed, Reading
from sea_tui.questions.kinds import kind_of
from sea_tui.questions.llm.writing import read_rephrasings, rephrase_prompt
from sea_tui.questions.open.judging import judging


class Examiner:
    def __init__(self, journal: Journal, caller: Caller, bank: Bank) -> None:
        self._journal, self._bank = journal, bank
        self._state = state = journal.state
        self._caller = caller
        retest = state.settings.retest
        self._open_book = retest is not None and retest.mode == "open-book"
        # A retest must not repeat the very askings that made a finding.
        self._seed = f"{state.settings.seed}:{'retest' if retest else 'audit'}"

    async def advance(self, result: Result, *others: Result) -> None:
        """`others` are on the same passage, and are checked in the same call."""
        if result.need in ("check", "rephrase"):
            await self._bank.wait_for_peers(result.need, result.passage)
        if not others and (bought := self._bank.answer(result)):
            self._journal.record(bought)
        elif result.need == "check" or others:
            await self._caller.make(
                self._checks([result, *others]) if others else self._check(result)
            )
        elif result.need == "rephrase":
            await self._caller.make(self._rephrase(result))
        elif result.need == "judge" and (asking := result.unjudged()):
            await self._caller.make(self._judge(result, asking))
        elif result.blinding:
            await self._caller.make(self._blind(result))
        elif result.need == "ask":
            await self._ask_all_due(result)

    async def _ask_all_due(self, result: Result) -> None:
        used = {asking.number for asking in result.askings}
        numbers = [number for number in range(MOST_ASKINGS) if number not in used]
        calls = [self._asking(result, number) for number in numbers[: result.due]]
        for error in await asyncio.gather(*map(self._caller.make, calls), return_exceptions=True):
            if error is not None:
                raise error

    def _blind(self, result: Result) -> Call:
        first = next(each for each in result.askings if result.verdict(each) != "unscored")
        return self._asking(result, first.number, first)

    def _asking(self, result: Result, number: int, seen: Asking | None = None) -> Call:
        """An asking that has been `seen` is repeated word for word, without its picture."""
        question, revision = result.question, result.question.revision
        phrasing = seen.phrasing if seen else number % (len(question.wording.stems) + 1)
        passage = self._state.passage_of(result)
        seed = f"{self._seed}:{result.id}"
        posed = kind_of(passage, result.draft, self._state.settings).pose(
            passage,
            result.draft,
            Occasion(question.stem(phrasing), number, seed, self._open_book),
        )

        def read(reply: Reply) -> Event:
            pick, grade = Reading() if reply.flaw else posed.read(reply.text)
            unread = pick is None and grade in (None, "declined")
            note = (reply.flaw or grade or CANNOT_TELL) if unread else ""
            asking = Asking(
                number, posed.order, reply.text, pick, note, phrasing, posed.style, grade
            )
            return (AskedBlind if seen else Asked)(result.id, asking, revision)

        prompt = posed.prompt if seen else showing(posed.prompt, passage, self._journal.run)
        return self._call(result, "testee", "ask", prompt, read)

    def _rephrase(self, result: Result) -> Call:
        draft, revision = result.draft, result.question.revision
        have = result.question.wording.stems
        count = self._state.rules_for(self._state.nodes[result.passage]).rephrasings
        prompt = rephrase_prompt(self._state.passage_of(result).topic, draft, count, have)
        if result.question.wording.rephrase_tries and not have:
            prompt = second_try(prompt)

        def read(reply: Reply) -> Event:
            stems = read_rephrasings(reply.text, draft, have)[:count]
            return Rephrased(result.id, tuple(stems), revision)

        return self._call(result, "generator", "rephrase", prompt, read)

    def _posed_check(self, result: Result, number: int = 0) -> Posed:
        """Of the question as it was written, since an edit overrules the checker."""
        passage, draft = self._state.passage_of(result), result.question.original
        kind = kind_of(passage, draft, self._state.settings)
        return kind.check(passage, draft, number, f"{self._seed}:{result.id}:check")

    def _check(self, result: Result) -> Call:
        posed = self._posed_check(result, len(result.question.wording.checks))

        def read(reply: Reply) -> Event:
            return Checked(result.id, None if reply.flaw else posed.read(reply.text).pick)

        prompt = showing(posed.prompt, self._state.passage_of(result), self._journal.run)
        call = self._call(result, "checker", "check", prompt, read)
        return replace(call, covers=(result.id,))

    def _checks(self, results: Sequence[Result]) -> Call:
        """The prompt stays the same whatever befalls one of them, so a batch's reply is found."""
        due = (each for each in results if each.need == "check")
        needed = {each.id: self._check(each) for each in due if not each.question.wording.checks}
        spare = [each for each in results if each.id not in needed]
        cases = list(map(self._posed_check, results))

        def read(reply: Reply) -> list[Event]:
            picks = read_together("" if reply.flaw else reply.text, cases)
            return [
                Checked(each.id, pick, together=True, spare=each.id not in needed)
                for each, pick in zip(results, picks, strict=True)
            ]

        def wanted() -> bool:
            worth_it = bool(needed) and all(map(self._bank.worth_a_spare_check, spare))
            return worth_it and all(call.wanted() for call in needed.values())

        return replace(
            self._check(results[0]),
            prompt=together_prompt(self._state.passage_of(results[0]), cases),
            read=read,
            wanted=wanted,
            covers=tuple(each.id for each in results),
        )

    def _judge(self, result: Result, asking: Asking) -> Call:
        revision, tries = result.question.revision, len(result.trial.rulings.get(asking.reply, ()))
        prompt, read_ruling = judging(
            self._state.passage_of(result).title,
            result.draft,
            result.question.stem(asking.phrasing),
            asking.reply,
            f"{self._seed}:{result.id}:judge:{asking.number}:{tries}",
        )

        def read(reply: Reply) -> Event:
            ruling = None if reply.flaw else read_ruling(reply.text)
            return Judged(result.id, asking.number, ruling, revision)

        return self._call(result, "judge", "judge", prompt, read)

    def _call(
        self,
        result: Result,
        role: Role,
        purpose: Purpose,
        prompt: Prompt,
        read: Callable[[Reply], Event],
    ) -> Call:
        draft, bank = result.draft, self._bank

        def wanted() -> bool:
            shared = purpose in ("check", "rephrase")
            if shared and (bank.being_bought(purpose, result.passage) or bank.answer(result)):
                return False
            return result.need == purpose and result.draft == draft

        return Call(
            role,
            purpose,
            prompt,
            lambda reply: [read(reply)],
            result.passage,
            self._state.nodes[result.passage].position,  # older passages finish first
            wanted,
        )
