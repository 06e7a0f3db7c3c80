"""A task for Inspect AI, with its own solvers and scorers."""

from functools import partial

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
from inspect_ai.scorer import {scorer}
from inspect_ai.solver import {solver}


@task
def sea():
    return Task(
        dataset={dataset},
        solver={solver}(),
        scorer={scorer}(),
    )
'''


def task(samples: list[Record]) -> Task:
    records = [_record(sample) for sample in samples]
    dataset = "".join(json_lines(records))
    solver, scorer = (
        ("multiple_choice", "choice") if samples[0]["choices"] else ("generate", "includes")
    )
    source = partial(_SOURCE.format, solver=solver, scorer=scorer)
    beside = source(imports="from pathlib import Path\n\n", loader="json_dataset", dataset=_BESIDE)
    literals = "".join(f"    {record!r},\n" for record in records)
    inline = source(imports="", loader="Sample", dataset=_INLINE)
    return Task(
        folder={_MAIN: beside, QUESTIONS: dataset},
        alone={".py": f"{inline}\n\nRECORDS = [\n{literals}]\n", ".jsonl": dataset},
        main=_MAIN,
        command="inspect eval {file} --model PROVIDER/NAME",
    )


def _record(sample: Record) -> Record:
    asked = {"input": sample["prompt"], "target": sample["answers"]}
    if sample["choices"]:
        # The solver adds the options.
        topic = "" if "picture" in sample else f"Topic: {sample['title']}\n"
        question = topic + lettered(sample["question"], ())
        asked = {"input": question, "choices": sample["choices"], "target": sample["target"]}
    if "picture" in sample:
        image = {"type": "image", "image": sample["picture"], "detail": "high"}
        content = [image, {"type": "text", "text": asked["input"]}]
        asked["input"] = [{"role": "user", "content": content}]
    metadata = {name: sample[name] for name in ("title", "status", "passage_id")}
    return {"id": sample["id"], **asked, "metadata": metadata}
