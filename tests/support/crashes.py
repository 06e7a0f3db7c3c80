"""Kills real engines at seeded moments, while their endpoint and their folder suffer too."""

import itertools
import os
import random
import signal
import time
from collections import Counter
from contextlib import redirect_stdout, suppress
from io import StringIO

import psutil
import tomli_w

from sea_tui.cli.main import main
from sea_tui.errors import BadInput
from sea_tui.store.run import Run
from tests.support.accidents import ACCIDENTS
from tests.support.books import Books
from tests.support.engines import start_sea
from tests.support.faults import FATAL, PASSING, UNSCORABLE
from tests.support.systems import table_of
from tests.support.tiers import FATES, MISHAPS, Tiered

KEY = "tk-never-to-be-written-0123"

_ISOLATED = 0.1  # the share of engines whose FAISS has its own process


def seeded_faults(seed, names, share):
    """Spoils `share` of the requests, with each of `names` in turn."""
    chance = random.Random(seed)
    turns = itertools.cycle(chance.sample(names, len(names)))
    return lambda request: next(turns) if chance.random() < share else None


class Trial:
    """One run, carried through any number of engines. The books are checked as each one ends.

    `testee` is "endpoint", or one of `systems.KINDS`. `life` is the most requests before a kill.
    """

    patience = 300  # seconds; only a hang takes this long

    def __init__(
        self,
        folder,
        base,
        server,
        *,
        strategy="adaptive",
        testee="endpoint",
        ask="choice",
        seed=0,
        usd=1.0,
        life=40,
        other_base=None,
        **model,
    ):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.server, self.usd = folder / "run", server, usd
        self.base, self.other_base = base, other_base
        self.kills, self.accidents = 0, Counter()
        self.stages = Counter()  # of the batches that were out at a kill
        self.state = None
        self._chance, self._life, self._books = random.Random(seed), life, Books(server)
        self._output, self._config = folder / "output.txt", folder / "audit.toml"
        server.key = KEY
        patient = {"retries": 30, "timeout": model.pop("timeout", 2.0)}
        endpoint = server.table(api_key_env="TRIAL_KEY", **patient, **model)
        search = {"strategy": strategy, "batch": 8, "neighbours": 6, "questions": 3}
        config = {"kb": str(base), "seed": seed, "search": search}
        config |= {"testee": endpoint, "generator": endpoint}
        if testee != "endpoint":
            config["testee"] = table_of(testee, server, folder) | patient
        if ask == "open":
            config |= {"judge": endpoint, "questions": {"ask": ask, "unanswerable": 0.2}}
        self._config.write_text(tomli_w.dumps(config))

    @property
    def output(self):
        return self._output.read_text()

    def start(self, **options):
        if self.state:
            return self.resume(self._output, **options)
        command = ["audit", "--config", str(self._config), "--run", str(self.folder)]
        return self._sea(command, self._output, **options)

    def resume(self, output, **options):
        return self._sea(["resume", str(self.folder)], output, **options)

    def _sea(self, command, output, key=KEY, file_limit=None):
        arguments = [*command, "--headless", "--budget", f"{self.usd:.6f}usd"]
        isolated = self._chance.random() < _ISOLATED
        return start_sea(arguments, output, file_limit=file_limit, isolated=isolated, TRIAL_KEY=key)

    def run(self, **options):
        """Let an engine run to its end, and return its exit status."""
        return self.wait(self.start(**options))

    def wait(self, engine):
        engine.join(self.patience)
        hung = engine.is_alive()
        engine.kill()
        assert not hung, f"the engine hung:\n{self.output}"
        self.check()
        return engine.exitcode

    def kill(self, engine):
        engine.kill()
        status = self.wait(engine)
        self.kills += status < 0
        if status < 0 and self.state:
            self.stages.update({each.news.status for each in self.state.shipping.out.values()})
        return status

    def kill_later(self, engine):
        """SIGKILL an engine while it starts, or some requests later. It may end first."""
        due = self._progress() + self._chance.randint(1, self._life)
        early, delay = self._chance.random() < 0.15, self._chance.random()
        self._watch(engine, lambda: early or self._progress() >= due)
        time.sleep(delay * (0.4 if early else 0.02))
        return self.kill(engine)

    def _progress(self):
        """A batch is many requests, but what a kill must fall among is the exchanges about it."""
        return getattr(self.server, "exchanges", len(self.server.requests))

    def suffer(self, accident):
        """Start an engine, and freeze it for an accident when one of its requests arrives."""
        due = len(self.server.requests) + self._chance.randrange(self._life)
        faults, engine, frozen = self.server.faults, self.start(), []

        def freeze(request):
            if request.number >= due and not frozen:
                with suppress(ProcessLookupError):
                    os.kill(engine.pid, signal.SIGSTOP)
                frozen.append(request)
            return faults(request)

        self.server.faults = freeze
        self._watch(engine, lambda: frozen and _is_stopped(engine))
        self.server.faults = faults
        if not engine.is_alive():
            return self.wait(engine)
        if not self._is_calling():  # the request came from a command that outlived its engine
            return self.kill(engine)
        accident(self, engine)
        self.accidents[accident.__name__] += 1
        return None

    def _is_calling(self):
        with suppress(BadInput), Run.open(self.folder, read_only=True) as run:
            calls = self.state.ledger.next_call if self.state else 1
            return run.state.ledger.open and run.state.ledger.next_call > calls

    def thaw(self, engine):
        os.kill(engine.pid, signal.SIGCONT)

    def _watch(self, engine, until):
        deadline = time.monotonic() + self.patience
        while not until() and engine.is_alive():
            assert time.monotonic() < deadline, f"the engine hung:\n{self.output}"
            time.sleep(0.005)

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
        try:
            with Run.open(self.folder, read_only=True) as run:
                self.state = run.state
                run.log.verify()
                if isinstance(self.server, Tiered):
                    self.server.check(run)
        except BadInput:
            assert self.state is None and not self.server.requests, "the run does not open"
            return  # killed before the run existed
        self._books.check(self.state, self.usd)
        for path in [self._output, *self.folder.iterdir()]:
            assert KEY.encode() not in path.read_bytes(), f"the key is in {path.name}"


def _is_stopped(engine):
    with suppress(psutil.Error):
        return psutil.Process(engine.pid).status() == psutil.STATUS_STOPPED


def outcome(state):
    """What two runs with the same seed and replies must share."""
    tested = {node.id: node for node in state.nodes.values() if node.tested}
    return {
        "picks": {each: (node.step, node.pick.arm, node.outcome) for each, node in tested.items()},
        "edges": set(state.dag.graph.edges),
        "standing": {each: state.dag.standing(each) for each in tested},
        "findings": {question.id for question in state.findings()},
    }


def weather(trial, *, passing_only, share=0.12, top_up=0.5, accident_every=None):
    """Kill and resume until the base runs out, raising the budget whenever it is reached.

    Passing faults leave the replies as they were, so that the run can be compared with a calm
    one. Otherwise every fault is in play, and a person makes decisions too.
    """
    names = (*PASSING, *FATAL) if passing_only else (*PASSING, *FATAL, *UNSCORABLE)
    seed = trial.folder.parent.name
    trial.server.faults = seeded_faults(seed, names, share)
    if isinstance(trial.server, Tiered):
        fates, mishaps = seeded_faults(seed, FATES, 0.3), seeded_faults(seed, MISHAPS, share)
        trial.server.fates, trial.server.mishaps = lambda: fates(None), mishaps
    accidents = itertools.cycle(random.Random(seed).sample(ACCIDENTS, len(ACCIDENTS)))
    for life in range(1, 1000):
        if accident_every and life % accident_every == 0:
            status = trial.suffer(next(accidents))
        else:
            status = trial.kill_later(trial.start())
        if trial.ended_because("run out of passages"):
            return
        if status == 0:
            assert trial.ended_because("budget"), trial.output
            trial.usd += top_up
        elif status and status > 0:
            causes = ("no quota", "refused the key", "unscored", "failing", "were cancelled")
            assert status == 1 and any(map(trial.ended_because, causes)), trial.output
        if not passing_only:
            trial.decide()
    raise AssertionError(f"the run makes no progress:\n{trial.output}")
