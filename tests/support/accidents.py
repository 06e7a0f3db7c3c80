"""What people do to a run's folder. Each accident checks how the engine takes it.

It befalls a `Trial` whose engine is frozen with a call in flight, and leaves it fit to resume.
"""

import os
import shutil
import time

import sea_tui
from sea_tui.audit.events import CallReserved
from sea_tui.store import lock
from sea_tui.store.run import CONFIG, Run

_GONE = "was deleted, replaced or moved"


def _elsewhere(trial):
    return trial.folder.with_name(f"run-{len(trial.server.requests)}")


def _thaw_and_see_it_stop(trial, engine, words):
    struck = time.time()
    trial.thaw(engine)
    # A renamed run has lost nothing, and may have been making the last call of its budget.
    status = trial.wait(engine)
    finished = words != _GONE and trial.state.ended and trial.state.ended.ending == "finished"
    assert status == (0 if finished else 1), trial.output
    assert words in trial.output or trial.state.ended, trial.output  # a fault may have come first
    with Run(trial.folder, read_only=True) as run:
        late = {at for _, at, e in run.log.read() if isinstance(e, CallReserved) and at > struck}
    # One call or one trip's batches, if it was frozen as it reserved.
    assert len(late) <= 1, "the engine spent on"


def delete(trial, engine):
    """Hard links keep what the engine wrote, so that the books can be checked and carried on."""
    kept = shutil.copytree(trial.folder, _elsewhere(trial), copy_function=os.link)
    shutil.rmtree(trial.folder)
    trial.folder = kept
    _thaw_and_see_it_stop(trial, engine, _GONE)


def move_to_another_disk(trial, engine):
    copy = shutil.copytree(trial.folder, _elsewhere(trial))
    shutil.rmtree(trial.folder)
    trial.folder = copy
    _thaw_and_see_it_stop(trial, engine, _GONE)


def rename(trial, engine):
    trial.folder = trial.folder.rename(_elsewhere(trial))
    _thaw_and_see_it_stop(trial, engine, f"moved to {trial.folder}")
    assert not trial.state.ledger.in_flight, "replies in flight were lost"
    assert str(trial.folder) in [each["folder"] for each in sea_tui.list_runs()]


def delete_the_lock_and_resume(trial, engine):
    (trial.folder / lock.NAME).unlink()
    output = trial.folder.with_name("second.txt")
    second = trial.resume(output)
    second.join(trial.patience)
    second.kill()
    assert second.exitcode == 2 and "another engine" in output.read_text(), output.read_text()
    trial.thaw(engine)
    trial.kill_later(engine)
    assert "taken over" not in trial.output


def resume_on_another_base(trial, engine):
    trial.kill(engine)
    config = trial.folder / CONFIG
    own, calls = config.read_text(), trial.state.ledger.next_call
    config.write_text(own.replace(f'"{trial.base}"', f'"{trial.other_base}"'))
    assert trial.run() == 2 and "another knowledge base" in trial.output, trial.output
    assert trial.state.ledger.next_call == calls
    config.write_text(own)


ACCIDENTS = (
    *(delete, move_to_another_disk, rename),
    *(delete_the_lock_and_resume, resume_on_another_base),
)
