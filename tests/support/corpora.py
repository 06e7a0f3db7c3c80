"""Corpora with hand-made vectors, and a driver that plays the engine's part for a strategy."""

import numpy as np

from sea_tui.audit.node import Outcome
from sea_tui.audit.settings import SearchSettings, Settings
from sea_tui.bench.rows import Row, RowCorpus
from sea_tui.search.history import History, Visit


def on_a_circle(**degrees):
    angles = np.radians(list(degrees.values()))
    vectors = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    return RowCorpus([Row(name, f"About {name}.", {}) for name in degrees], vectors)


def clusters(size=100, names=("hard", "easy", "plain", "mild"), categories=False):
    """Passages named "hard-0" and so on, near others of their name and alike in all else."""
    rng = np.random.default_rng(0)
    vectors = np.repeat(np.eye(len(names), 24), size, 0) + rng.normal(
        0, 0.1, (size * len(names), 24)
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    rows = [
        Row(f"{name}-{n}", "Some text.", {}, name if categories else None)
        for name in names
        for n in range(size)
    ]
    return RowCorpus(rows, vectors.astype(np.float32))


def searching(strategy, seed=0, **search):
    return Settings(seed=seed, search=SearchSettings(strategy, **search))


def fails_on_hard(passage):
    return Outcome(4 if passage.startswith("hard") else 1, 5)


def after(history, batch, outcome=fails_on_hard):
    visits = [Visit(pick, batch.step, outcome(pick.passage.id)) for pick in batch.picks]
    drawn = len(batch.adopted) + sum(pick.arm == "control" for pick in batch.picks)
    return History(
        batch.step + 1, [*history.visits, *visits], history.marks, history.control_drawn + drawn
    )


def played(strategy, steps, outcome=fails_on_hard):
    """The history after some steps, and their batches."""
    history, batches = History(1, []), []
    for _ in range(steps):
        batches.append(strategy.plan(history))
        history = after(history, batches[-1], outcome)
    return history, batches


def ids(batch, arm=None):
    return [pick.passage.id for pick in batch.picks if arm in (None, pick.arm)]
