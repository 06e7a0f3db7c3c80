"""Does what a question needs next: asks it, has it rephrased, or has its key checked."""

import asyncio
from collections.abc import Callable

from sea_tui.audit.events import Asked, Asking, Checked, Event, Purpose, Rephrased
from sea_tui.audit.result import Result
from sea_tui.audit.rules import MOST_ASKINGS, option_order
from sea_tui.audit.state import RunState
from sea_tui.audit.values import LETTERS, Prompt, Reply, Role
from sea_tui.engine.caller import Call, Caller
from sea_tui.engine.writer import second_try
from sea_tui.questions import asking as prompts
from sea_tui.questions.checking import check_prompt, read_check
from sea_tui.questions.choice.replies import read_choice
from sea_tui.questions.llm.writing import read_rephrasings, rephrase_prompt
from sea_tui.questions.open.grading import grade

_UNCLEAR = "no clear answer"


class Examiner:
    def __init__(self, state: RunState, caller: Caller) -> None:
        self._state = state
        self._caller = caller
        retest = state.settings.retest
        self._mode = retest.mode if retest else "closed"
        # A retest must not repeat the very askings that made a finding.
        self._seed = f"{state.settings.seed}:{'retest' if retest else 'audit'}"

    async def advance(self, question: Result) -> None:
        if question.need == "check":
            await self._check(question)
        elif question.need == "rephrase":
            await self._rephrase(question)
        elif question.need == "ask":
            await self._ask_all_due(question)

    async def _ask_all_due(self, question: Result) -> None:
        used = {asking.number for asking in question.askings}
        numbers = [number for number in range(MOST_ASKINGS) if number not in used]
        calls = [self._asking(question, number) for number in numbers[: question.due]]
        for result in await asyncio.gather(*map(self._caller.make, calls), return_exceptions=True):
            if result is not None:
                raise result

    def _asking(self, question: Result, number: int) -> Call:
        draft, revision, passage = (
            question.draft,
            question.question.revision,
            self._state.passage_of(question),
        )
        phrasing = number % (len(question.question.wording.stems) + 1)
        stem = question.question.stem(phrasing)
        order = option_order(f"{self._seed}:{question.id}", len(draft.options), number)
        shown = [draft.options[index] for index in order]
        style = ""
        if self._mode == "free-response":
            order, prompt = (), prompts.free_response_prompt(passage.title, stem)
        elif self._mode == "open-book":
            style = prompts.OPEN_BOOK_STYLES[number % len(prompts.OPEN_BOOK_STYLES)]
            prompt = prompts.open_book_prompt(style, passage, draft.evidence, stem, shown)
        else:
            prompt = prompts.ask_prompt(passage.title, stem, shown)

        def picked(text: str) -> int | None:
            if order:
                letter = read_choice(text, shown)
                return None if letter is None else order[LETTERS.index(letter)]
            others = [option for index, option in enumerate(draft.options) if index != draft.key]
            verdict = grade(stem, draft.options[draft.key], text, wrong=others)
            return draft.key if verdict == "right" else -1 if verdict == "wrong" else None

        def read(reply: Reply) -> Event:
            pick = None if reply.flaw else picked(reply.text)
            note = (reply.flaw or _UNCLEAR) if pick is None else ""
            asking = Asking(number, order, reply.text, pick, note, phrasing, style)
            return Asked(question.id, asking, revision)

        return self._call(question, "testee", "ask", prompt, read)

    async def _rephrase(self, question: Result) -> None:
        draft, revision, count = question.draft, question.question.revision, MOST_ASKINGS - 1
        prompt = rephrase_prompt(self._state.passage_of(question).title, draft, count)
        if question.question.wording.rephrase_tries:
            prompt = second_try(prompt)

        def read(reply: Reply) -> Event:
            stems = read_rephrasings(reply.text, draft)[:count]
            return Rephrased(question.id, tuple(stems), revision)

        await self._caller.make(self._call(question, "generator", "rephrase", prompt, read))

    async def _check(self, question: Result) -> None:
        draft, revision = question.draft, question.question.revision
        seed = f"{self._seed}:{question.id}:check"  # the order must not betray the key
        order = option_order(seed, len(draft.options), len(question.question.wording.checks))
        shown = [draft.options[index] for index in order]
        prompt = check_prompt(self._state.passage_of(question), draft.stem, shown)

        def read(reply: Reply) -> Event:
            position = None if reply.flaw else read_check(reply.text, shown)
            pick = position if position is None or position < 0 else order[position]
            return Checked(question.id, pick, revision)

        await self._caller.make(self._call(question, "checker", "check", prompt, read))

    def _call(
        self,
        question: Result,
        role: Role,
        purpose: Purpose,
        prompt: Prompt,
        read: Callable[[Reply], Event],
    ) -> Call:
        draft = question.draft
        return Call(
            role,
            purpose,
            prompt,
            lambda reply: [read(reply)],
            question.passage,
            self._state.nodes[question.passage].position,  # older passages finish first
            lambda: question.need == purpose and question.draft == draft,
        )
