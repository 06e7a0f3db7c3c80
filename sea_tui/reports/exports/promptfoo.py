"""A config for promptfoo, in one file."""

import re

from sea_tui.analysis.records import Record, to_json
from sea_tui.reports.exports.tasks import Task, letter_pattern, letters_of

_MAIN = "promptfooconfig.json"
_HOLDS_AN_ANSWER = (
    "JSON.parse(context.vars.target.slice('Any of '.length))"
    ".some(each => String(output).toLowerCase().includes(each.toLowerCase()))"
)
_WITH_A_PICTURE = """[{"role": "user", "content": [
  {"type": "image_url", "image_url": {"url": {{ picture | dump }}, "detail": "high"}},
  {"type": "text", "text": {{ question | dump }}}
]}]"""


def task(samples: list[Record]) -> Task:
    pattern = letter_pattern(letters_of(samples)).replace("/", "[/]")
    letter = f"[...String(output).matchAll(/{pattern}/g)].pop()?.[1]"
    right = f"{letter} === context.vars.target" if samples[0]["choices"] else _HOLDS_AN_ANSWER
    config = {
        "description": "Questions from a sea audit",
        "prompts": [_WITH_A_PICTURE if "picture" in samples[0] else "{{question}}"],
        "providers": ["echo"],  # a free stand-in: --providers names the real one
        "defaultTest": {"assert": [{"type": "javascript", "value": right}]},
        "tests": [_test(sample) for sample in samples],
    }
    text = to_json(config, indent=2) + "\n"  # JSON is YAML too
    return Task(
        folder={_MAIN: text},
        alone=dict.fromkeys((".json", ".yaml", ".yml"), text),
        main=_MAIN,
        command="promptfoo eval --config {file} --providers openai:chat:NAME",
    )


def _test(sample: Record) -> Record:
    # Outside text goes in one string that starts with our own words: promptfoo makes a test of
    # each item of a list, and loads or runs a value that starts with file://.
    # An assertion is given its values unrendered, so the answers hide their braces as JSON does.
    answers = re.sub("[{}]", lambda brace: f"\\u{ord(brace[0]):04x}", to_json(sample["answers"]))
    target = sample["target"] if sample["choices"] else f"Any of {answers}"
    picture = {"picture": sample["picture"]} if "picture" in sample else {}
    return {
        "description": sample["id"],
        "vars": {"question": _untemplated(sample["prompt"]), "target": target, **picture},
        "metadata": {"status": sample["status"], "passage_id": sample["passage_id"]},
    }


def _untemplated(text: str) -> str:
    """A template that renders as `text`, since promptfoo renders every value."""
    return re.sub(r"\{(?=[{%#])|#(?=\})", lambda match: f'{{{{ "{match[0]}" }}}}', text)
