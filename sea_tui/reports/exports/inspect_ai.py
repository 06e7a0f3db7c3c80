"""A task for Inspect AI, with its own multiple-choice solver and scorer."""

from sea_tui.analysis.records import Record
from sea_tui.questions.asking import lettered
from sea_tui.reports.exports.tables import json_lines
from sea_tui.reports.exports.tasks import QUESTIONS, Task

_MAIN = "sea_task.py"
_BESIDE = f'json_dataset(str(Path(__file__).with_name("{QUESTIONS}")))'
_INLINE = "[Sample(**record) for record in RECORDS]"
_SOURCE = '''\
"""Questions from a sea audit. Run with: inspect eval THIS_FILE --model PROVIDER/NAME"""

{imports}from inspect_ai import Task, task
from inspect_ai.dataset import {loader}
from inspect_ai.scorer import choice
from inspect_ai.solver import multiple_choice


@task
def sea():
    return Task(
        dataset={dataset},
        solver=multiple_choice(),
        scorer=choice(),
    )
'''


def task(samples: list[Record]) -> Task:
    records = [_record(sample) for sample in samples]
    dataset = "".join(json_lines(records))
    beside = _SOURCE.format(
        imports="from pathlib import Path\n\n", loader="json_dataset", dataset=_BESIDE
    )
    literals = "".join(f"    {record!r},\n" for record in records)
    inline = _SOURCE.format(imports="", loader="Sample", dataset=_INLINE)
    return Task(
        folder={_MAIN: beside, QUESTIONS: dataset},
        alone={".py": f"{inline}\n\nRECORDS = [\n{literals}]\n", ".jsonl": dataset},
        main=_MAIN,
        command="inspect eval {file} --model PROVIDER/NAME",
    )


def _record(sample: Record) -> Record:
    return {
        "id": sample["id"],
        # The solver adds the options.
        "input": f"Topic: {sample['title']}\n{lettered(sample['question'], ())}",
        "choices": sample["choices"],
        "target": sample["target"],
        "metadata": {name: sample[name] for name in ("title", "status", "passage_id")},
    }
