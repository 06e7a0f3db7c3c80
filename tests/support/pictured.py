"""A finished run on four drawn pictures, written straight into its log."""

import io

from sea_tui.audit import events
from sea_tui.audit.values import Draft, Passage
from sea_tui.store import pictures
from tests.support.collections import collection, drawn
from tests.support.runs import Script

LABELS = ("red apple", "green <b>pear</b>", "blue {{ plum }}", "yellow lemon")
COLOURS = tuple(label.split()[0] for label in LABELS)


def pictured_run(folder):
    """The lemon is known. The others are findings, each taken for the lemon."""
    script = Script(folder, kb=str(collection(folder.with_name("photos"), each=1)))
    for key in (3, 2, 1, 0):
        drawn(COLOURS[key], size=(192, 128)).save(file := io.BytesIO(), "JPEG")
        picture = pictures.keep(script.run.folder, file.getvalue(), 192, 128)
        label, id = LABELS[key], COLOURS[key]
        passage = Passage(f"p-{id}", f"Secret {id}", label, picture=picture, label=label)
        draft = Draft("What is in this picture?", LABELS, key, label, "label")
        script.record(
            events.BatchPlanned(4 - key, (events.Pick(passage, "control"),)),
            events.QuestionsWritten(passage.id, (events.Written(id, draft),)),
        )
        for number in range(3):
            script.record(events.Asked(id, events.Asking(number, (0, 1, 2, 3), "D", 3)))
        script.record(events.AskedBlind(id, events.Asking(0, (0, 1, 2, 3), "A", 0)))
    return script


def file_of(script, colour):
    passage = script.state.passage_of(script.state.results[colour])
    return pictures.path_of(script.run.folder, passage.picture)
