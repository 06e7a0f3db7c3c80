"""The detached engine, as `launch` starts it: with each run's folder, and the locks held on it."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path

from sea_tui.audit.events import EngineEnded
from sea_tui.engine.journal import Journal
from sea_tui.engine.panel import Member, Panel
from sea_tui.engine.process import Engine
from sea_tui.store.run import Run


def serve(arguments: list[str]) -> list[EngineEnded]:
    with ExitStack() as stack:
        members = []
        for folder, locks in zip(arguments[::2], arguments[1::2], strict=True):
            held = stack.enter_context(ExitStack())
            for lock in map(int, locks.split(",")):
                os.set_inheritable(lock, False)
                held.callback(os.close, lock)
            members.append(Member(stack.enter_context(Run(Path(folder))), held))
        if len(members) > 1:
            return Panel(members, headless=False).serve_and_wait()
        return [Engine(Journal(members[0].run, headless=False)).serve_and_wait()]


if __name__ == "__main__":
    sys.exit("\n".join(each.reason for each in serve(sys.argv[1:]) if each.ending == "failed") or 0)
