"""A panel, scripted event by event."""

from sea_tui.audit import sharing
from sea_tui.audit.events import EngineEnded
from sea_tui.store import panel
from tests.support.leads import Surveyed

# Which of the random passages each testee misses, by the passage's number.
MINDS = {
    "wise": lambda n: n % 10 == 0,
    "half": lambda n: n % 2 == 0,
    "twin": lambda n: n % 2 == 0 or n == 1,
}
EIGHT = {f"model-{k}-with-a-long-name": lambda n, k=k: n * 7 % 16 < k for k in range(1, 9)}


def scripted_panel(folder, minds=MINDS, area="Norway", **table):
    """Its runs have ended. Gives their folders. Every miss picks the same wrong option.

    All are weak in `area`, and the second in glaciers too.
    """
    table = {"kb": "/bases/wiki", "budget": {"calls": 250}} | table
    scripts = []
    for name, misses in minds.items():
        peers = [str(folder / each) for each in minds if each != name]
        script = Surveyed(folder / name, **{"testee": {"model": f"hf:{name}"}} | table, panel=peers)
        script.pursue(script.base(["rw"[misses(n)] for n in range(60)]))
        script.lead("a1", area)
        script.test("a1", "w" * 40)
        script.lead("a2", "Glaciers", "w" if len(scripts) == 1 else "r")
        script.test("a2", "w" * 40 if len(scripts) == 1 else "rrrr")
        scripts.append(script)
    states = [each.state for each in scripts]
    for at, doubted in list(sharing.doubts(states, sharing.missed(states))):
        scripts[at].record(doubted)
    for script in scripts:
        script.record(EngineEnded("finished", "the budget is reached"))
        script.run.close()
    panel.declare(folder, list(minds))
    return [each.run.folder for each in scripts]
