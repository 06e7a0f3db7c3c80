"""Kills real engines at seeded moments while their endpoint misbehaves, and checks the books.

Every check is against the endpoint's own ledger or the scripted world, never against the
engine's account of itself alone.
"""

import itertools
import multiprocessing
import os
import random
import resource
import sys
import time
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO

from sea_tui.cli.main import main
from sea_tui.errors import BadInput
from sea_tui.questions.asking import ask_prompt
from sea_tui.questions.choice.checking import check_prompt
from sea_tui.questions.llm.writing import rephrase_prompt, write_prompt
from sea_tui.store.run import Run
from tests.support.faults import FATAL, PASSING, UNSCORABLE

KEY = "tk-never-to-be-written-0123"
QUESTIONS = 3

_PATIENCE = 300  # seconds; only a hang takes this long

# Each engine is a process of its own, but is spared the seconds that its imports take.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    ["sea_tui.engine.process", "sea_tui.models.endpoint.transport", "sea_tui.audit.dag", __name__]
)


def knows(title):
    """For the documents of `invented_documents`."""
    return not title.endswith(("opera", "comet"))


def seeded_faults(seed, names, share):
    """Spoils `share` of the requests, with each of `names` in turn."""
    chance = random.Random(seed)
    turns = itertools.cycle(chance.sample(names, len(names)))
    return lambda request: next(turns) if chance.random() < share else None


def _sea(arguments, environment, output, file_limit):
    os.environ.clear()
    os.environ.update(environment)
    with open(output, "w") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    if file_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    sys.exit(main(arguments))


class Trial:
    """One run, carried through any number of engines. `check` follows each engine's end."""

    def __init__(self, folder, base, server, *, strategy="adaptive", seed=0, usd=1.0, **model):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.server, self.usd = folder / "run", server, usd
        self.kills = 0
        self.state = None
        self._chance = random.Random(seed)
        self._output, self._config = folder / "output.txt", folder / "audit.toml"
        self._recorded = {}  # prompts with a recorded reply, and the ledger's length by then
        server.key = KEY
        model = {"api_key_env": "TRIAL_KEY", "retries": 30, "timeout": 2.0, **model}
        self._config.write_text(
            f'kb = "{base}"\nseed = {seed}\n{server.toml("testee", "generator", **model)}\n'
            f'[search]\nstrategy = "{strategy}"\nbatch = 8\nneighbours = 6\n'
            f"questions = {QUESTIONS}\n"
        )

    @property
    def output(self):
        return self._output.read_text()

    def start(self, key=KEY, file_limit=None):
        if self.state:
            command = ["resume", str(self.folder)]
        else:
            command = ["audit", "--config", str(self._config), "--run", str(self.folder)]
        arguments = [*command, "--headless", "--budget", f"{self.usd:.6f}usd"]
        environment = {**os.environ, "TRIAL_KEY": key}
        self._output.write_text("")
        engine = _PROCESSES.Process(
            target=_sea, args=(arguments, environment, self._output, file_limit), daemon=True
        )
        engine.start()
        return engine

    def run(self, **options):
        """Let an engine run to its end, and return its exit status."""
        return self.wait(self.start(**options))

    def wait(self, engine):
        engine.join(_PATIENCE)
        hung = engine.is_alive()
        engine.kill()
        assert not hung, f"the engine hung:\n{self.output}"
        self.check()
        return engine.exitcode

    def run_and_kill(self, most_requests=40):
        """SIGKILL an engine while it starts, or some requests later. It may end first."""
        due = len(self.server.requests) + self._chance.randint(1, most_requests)
        early, delay = self._chance.random() < 0.15, self._chance.random()
        engine, deadline = self.start(), time.monotonic() + _PATIENCE
        while not early and len(self.server.requests) < due and engine.is_alive():
            assert time.monotonic() < deadline, f"the engine hung:\n{self.output}"
            time.sleep(0.002)
        time.sleep(delay * (0.4 if early else 0.02))
        engine.kill()
        status = self.wait(engine)
        self.kills += status < 0
        return status

    def ended_because(self, words):
        return bool(self.state and self.state.ended and words in self.state.ended.reason)

    def decide(self):
        """Make one seeded decision through `sea ctl`, as a person might between two engines."""
        if self.state is None:
            return
        findings = [question.id for question in self.state.findings()]
        sources = [node.id for node in self.state.nodes.values() if node.is_source]
        choices = [["approve", each] for each in findings] + [["reject", each] for each in findings]
        choices += [["prune", each] for each in sources if each not in self.state.marks]
        if choices:
            with redirect_stdout(StringIO()):
                main(["ctl", str(self.folder), *self._chance.choice(choices)])
            self.check()

    def check(self):
        assert "Traceback" not in self.output, self.output
        before = self.state
        try:
            with Run.open(self.folder, read_only=True) as run:
                self.state = run.state
        except BadInput:
            assert before is None and not self.server.requests, "the run does not open"
            return  # killed before the run existed
        self._check_money()
        self._check_nothing_is_bought_again()
        self._check_verdicts()
        if before:
            self._check_nothing_is_lost(before)
        for path in [self._output, *self.folder.iterdir()]:
            assert KEY.encode() not in path.read_bytes(), f"the key is in {path.name}"

    def _check_money(self):
        ledger = self.state.ledger
        charged = ledger.usd + ledger.reserved_usd
        assert self.server.spent <= charged + 1e-9, "the endpoint billed more than is on record"
        assert charged <= self.usd + 1e-9, "the budget is exceeded"
        assert len(self.server.sent("ask")) <= ledger.testee_calls

    def _check_nothing_is_bought_again(self):
        requests = list(self.server.requests)
        for request in requests:
            recorded_by = self._recorded.get(_gist(request.user), len(requests))
            assert request.number < recorded_by, f"bought again: {request.user}"
        for prompt in _answered(self.state):
            self._recorded.setdefault(_gist(prompt.user), len(requests))
        # Within one engine's life too: only a reply that a crash cut off may be bought twice.
        whole = Counter(r.user for r in requests if r.reply and r.fault is None)
        ledger = self.state.ledger
        unsettled = ledger.lost_calls + len(ledger.open)
        given_up = sum(spend.faults for spend in ledger.roles.values()) - sum(
            r.fault not in (None, "no_usage", *UNSCORABLE) for r in requests
        )
        assert whole.total() - len(whole) <= unsettled + max(given_up, 0)

    def _check_verdicts(self):
        whole = {r.user for r in self.server.sent("ask") if r.fault in (None, "no_usage")}
        for question in self.state.results.values():
            passage, draft = self.state.passage_of(question), question.draft
            true_key = draft.options[draft.key] in passage.text
            if question.status == "finding":
                assert true_key, f"a wrong key became a finding: {draft}"
                assert not knows(passage.title), f"a fault became a finding: {question}"
            for asking in question.askings:
                if asking.pick is not None:
                    assert _asked(self.state, question, asking).user in whole, "a fault was scored"

    def _check_nothing_is_lost(self, before):
        now = self.state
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


def _asked(state, question, asking):
    title = state.passage_of(question).title
    return ask_prompt(title, question.question.stem(asking.phrasing), question.shown(asking))


def _answered(state):
    """The prompts whose replies the run holds."""
    for node in state.nodes.values():
        if node.written:
            yield write_prompt(node.pick.passage, QUESTIONS)
    for question in state.results.values():
        passage, trial = state.passage_of(question), question.question.wording
        yield from (_asked(state, question, asking) for asking in question.askings)
        if trial.stems:
            yield rephrase_prompt(passage.title, question.draft, 4)
        if any(pick is not None for pick in trial.checks):
            yield check_prompt(passage, question.draft.stem, question.draft.options)


def _gist(user):
    """A check is the same purchase in any option order."""
    return user.partition("\nA. ")[0] if user.startswith("<passage>") else user


def outcome(state):
    """What two runs with the same seed and replies must share."""
    tested = {node.id: node for node in state.nodes.values() if node.tested}
    return {
        "picks": {each: (node.step, node.pick.arm, node.outcome) for each, node in tested.items()},
        "edges": set(state.dag.graph.edges),
        "standing": {each: state.dag.standing(each) for each in tested},
        "findings": {question.id for question in state.findings()},
    }


def weather(trial, *, passing_only, share=0.12, top_up=0.5, most_requests=40):
    """Kill and resume until the base runs out, raising the budget whenever it is reached.

    Passing faults leave the replies as they were, so that the run can be compared with a calm
    one. Otherwise every fault is in play, and a person makes decisions too.
    """
    names = (*PASSING, *FATAL) if passing_only else (*PASSING, *FATAL, *UNSCORABLE)
    trial.server.faults = seeded_faults(trial.folder.parent.name, names, share)
    for _ in range(500):
        status = trial.run_and_kill(most_requests)
        if trial.ended_because("run out of passages"):
            return
        if status == 0:
            assert trial.ended_because("budget"), trial.output
            trial.usd += top_up
        elif status > 0:
            causes = ("no quota", "refused the key", "unscored", "keeps failing")
            assert status == 1 and any(map(trial.ended_because, causes)), trial.output
        if not passing_only:
            trial.decide()
    raise AssertionError(f"the run makes no progress:\n{trial.output}")
