"""Two tasks for lm-evaluation-harness: `sea` for any model, `sea_mc` by log-likelihood."""

from sea_tui.analysis.records import Record, to_json
from sea_tui.reports.exports.tables import json_lines
from sea_tui.reports.exports.tasks import QUESTIONS, Task, letter_pattern, letters_of

# A `data_files` path would be read from the working directory, so the folder could not be moved.
_LOADER = f'''\
"""Loads the questions that lie beside this file."""

import json
from pathlib import Path

from datasets import Dataset, DatasetDict


def load(**_):
    with Path(__file__).with_name("{QUESTIONS}").open(encoding="utf-8") as lines:
        return DatasetDict(test=Dataset.from_list([json.loads(line) for line in lines]))


def holds_an_answer(question, replies):
    reply = replies[0].casefold()
    return {{"acc": float(any(each.casefold() in reply for each in question["answers"]))}}
'''

_PICTURES = """

def pictures(question):
    import base64
    import io

    from PIL import Image

    return [Image.open(io.BytesIO(base64.b64decode(question["picture"].partition(",")[2])))]
"""


def _generating(tokens: int) -> str:
    return f"""\
task: sea
output_type: generate_until
doc_to_text: prompt
doc_to_target: target
generation_kwargs:
  until: ["\\nTopic:"]
  do_sample: false
  temperature: 0.0
  max_gen_toks: {tokens}"""


def _scored_by(metric: str) -> str:
    return f"""\
metric_list:
  - metric: {metric}
    aggregation: mean
    higher_is_better: true
custom_dataset: !function sea_questions.load
test_split: test
metadata:
  version: 1.0
"""


_GENERATE = f"""\
# The model writes its answer, so this suits chat APIs too.
{_generating(tokens=256)}
filter_list:
  - name: letter
    filter:
      - function: regex
        regex_pattern: PATTERN
        group_select: -1
      - function: take_first
{_scored_by("exact_match")}"""

_OPEN = f"""\
# The model answers in its own words, and is right if they hold the answer or an alias of it.
{_generating(tokens=512)}
process_results: !function sea_questions.holds_an_answer
{_scored_by("acc")}"""

_LIKELIHOOD = f"""\
# Compares the letters' log-likelihoods, which chat APIs do not give.
task: sea_mc
output_type: multiple_choice
doc_to_text: "{{{{prompt}}}}\\nAnswer:"
doc_to_choice: LETTERS
doc_to_target: "{{{{LETTERS.index(target)}}}}"
{_scored_by("acc")}"""


def _seeing(config: str) -> str:
    """The harness's local models put the picture where its text says <image>."""
    config = config.replace("doc_to_text: prompt", 'doc_to_text: "{{prompt}}"')
    config = config.replace('doc_to_text: "', 'doc_to_text: "<image>')
    return f"{config}doc_to_image: !function sea_questions.pictures\n"


def task(samples: list[Record]) -> Task:
    dataset = "".join(json_lines(samples))
    letters = letters_of(samples)
    lettered = {
        "sea.yaml": _GENERATE.replace("PATTERN", to_json(letter_pattern(letters))),
        "sea_mc.yaml": _LIKELIHOOD.replace("LETTERS", str(list(letters))),
    }
    configs, loader = lettered if samples[0]["choices"] else {"sea.yaml": _OPEN}, _LOADER
    if "picture" in samples[0]:
        configs, loader = (
            {name: _seeing(each) for name, each in configs.items()},
            loader + _PICTURES,
        )
    return Task(
        folder={**configs, "sea_questions.py": loader, QUESTIONS: dataset},
        alone={".jsonl": dataset},
        main="sea.yaml",
        command="lm_eval --include_path {folder} --tasks sea --apply_chat_template "
        "--model openai-chat-completions --model_args model=NAME",
    )
