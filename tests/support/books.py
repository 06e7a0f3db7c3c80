"""Checks a run against its endpoint's own ledger and the scripted world.

Nothing rests on the engine's account of itself alone.
"""

import re
from collections import Counter

from sea_tui.questions.asking import ask_prompt, open_prompt
from sea_tui.questions.kinds import kind_of
from sea_tui.questions.llm.writing import rephrase_prompt, write_prompt
from sea_tui.questions.open.judging import judging
from tests.support.faults import EVASION, UNSCORABLE


def manner(title):
    """How the testee treats a document of `invented_documents`."""
    return {"opera": "invents", "comet": "declines"}.get(title.rpartition(" ")[2], "knows")


def knows(title):
    return manner(title) == "knows"


class Books:
    """`check` follows the end of each engine."""

    def __init__(self, server):
        self._server = server
        self._before = None
        self._recorded = {}  # purchases with a recorded reply, and the ledger's length by then
        self._repeated = set()  # open questions that are rightly asked again in the same words

    def check(self, state, usd):
        requests = list(self._server.requests)
        _check_money(state, requests, usd)
        self._check_nothing_is_bought_again(state, requests)
        _check_verdicts(state, requests)
        if self._before:
            _check_nothing_is_lost(self._before, state)
        self._before = state

    def _check_nothing_is_bought_again(self, state, requests):
        self._repeated.update(_short_of_wordings(state))
        for request in requests:
            recorded_by = min(self._recorded.get(it, len(requests)) for it in bought(request.user))
            again = request.number >= recorded_by and request.user not in self._repeated
            assert not again, f"bought again: {request.user}"
        held = Counter(prompt.user for prompt in _answered(state))
        for user in held:
            self._recorded.setdefault(*bought(user), len(requests))
        # Within one engine's life too: only a reply that a crash cut off may be bought twice.
        whole = Counter(r.user for r in requests if r.reply and r.fault is None)
        twice = sum(max(count - max(held[user], 1), 0) for user, count in whole.items())
        unsettled = state.ledger.lost_calls + len(state.ledger.open)
        given_up = sum(spend.faults for spend in state.ledger.roles.values()) - sum(
            r.fault not in (None, "no_usage", *UNSCORABLE) for r in _counted(requests)
        )
        assert twice <= unsettled + max(given_up, 0), "a reply was bought twice"


def _check_money(state, requests, usd):
    charged = state.ledger.usd + state.ledger.reserved_usd
    billed = sum(request.usd for request in requests)
    assert billed <= charged + 1e-9, "the endpoint billed more than is on record"
    assert charged <= usd + 1e-9, "the budget is exceeded"
    assert len(requests) < state.ledger.next_call, "a call is not on record"
    assert sum(r.purpose == "ask" for r in _counted(requests)) <= state.ledger.testee_calls


def _counted(requests):
    """A request that the flex tier turns away is no call."""
    return [r for r in requests if r.reply is not None or "service_tier" not in r.body]


def _check_verdicts(state, requests):
    whole = {r.user for r in requests if r.fault in (None, "no_usage")}
    for result in state.results.values():
        passage, draft = state.passage_of(result), result.draft
        if result.status == "finding":
            assert not draft.answerable or draft.answer in passage.text, f"a wrong key: {draft}"
            errs = not knows(passage.title) if draft.choices else manner(passage.title) == "invents"
            assert errs, f"a fault became a finding: {result}"
        for asking in result.askings:
            rightly_declined = asking.reply == EVASION and result.declined(asking)
            if result.verdict(asking) != "unscored" and not rightly_declined:
                assert _asked(state, result, asking).user in whole, "a fault was scored"


def _check_nothing_is_lost(before, now):
    assert now.decisions.items() >= before.decisions.items()
    assert now.marks.items() >= before.marks.items()
    for node in before.nodes.values():
        if node.tested:
            assert now.nodes[node.id].pick == node.pick
    assert set(now.dag.graph.edges) >= set(before.dag.graph.edges)
    for old in before.results.values():
        new = now.results[old.id]
        assert all(asking in new.askings for asking in old.askings)
        assert new.review == old.review or now.decisions != before.decisions


def _asked(state, result, asking):
    title, stem = state.passage_of(result).title, result.question.stem(asking.phrasing)
    if result.draft.choices:
        return ask_prompt(title, stem, result.shown(asking))
    return open_prompt(title, stem)


def _short_of_wordings(state):
    """With no options to shuffle, askings differ only as far as there are rephrasings."""
    for result in state.results.values():
        reused = any(asking.number != asking.phrasing for asking in result.askings)
        stems = result.question.wording.stems
        lacking = result.need == "ask" and len(stems) + 1 < len(result.askings) + result.due
        if not result.draft.choices and (reused or lacking):
            yield from (_asked(state, result, asking).user for asking in result.askings)


def _answered(state):
    """The prompts whose replies the run holds."""
    for node in state.nodes.values():
        if node.written:
            yield write_prompt(node.pick.passage, 1)
    for result in state.results.values():
        passage, draft, wording = state.passage_of(result), result.draft, result.question.wording
        for asking in result.askings:
            yield _asked(state, result, asking)
            if result.ruling(asking):
                stem = result.question.stem(asking.phrasing)
                yield judging(passage.title, draft, stem, asking.reply, "")[0]
        for had in range(len(wording.stems)):
            yield rephrase_prompt(passage.title, draft, 1, wording.stems[:had])
        if result.question.checked is not None:
            yield kind_of(passage, draft, state.settings).check(passage, draft, 0, "").prompt


def bought(user):
    """The purchases in a prompt. Writing on a passage is one for any count, form and company,
    and so is a check or a ruling in any order of options."""
    if user.startswith("Topic: "):
        return [user]
    if "</passage>\nWrite " in user:
        passages = re.findall(r"(?s)<passage>(.*?)</passage>", user)
        return ["".join(re.sub(r"(?m)^\[\d+\] ", "", each).split()) for each in passages]
    passage, end, asked = user.partition("</passage>")
    if end:
        cases = re.split(r"\n\n\d+\. ", asked)[1:] or [asked.strip()]
        return [passage + case.partition("\nA. ")[0] for case in cases]
    return [re.sub(r"\nReword it in \d+ ways?\.", "", user).partition("\nA. ")[0]]
