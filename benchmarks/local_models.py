"""A local testee's speed on real cloze questions, and how often int8 gives the same letter.

python benchmarks/local_models.py --kb DIR [--model hf:google/flan-t5-base] [--askings 400]
"""

import argparse
import asyncio
import itertools
import operator
import os
import time
from pathlib import Path

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import LETTERS
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.models.registry import open_model
from sea_tui.questions.asking import ask_prompt
from sea_tui.questions.cloze import SIMILAR, write_cloze


def askings(kb):
    with KnowledgeBase.open(kb) as base:
        for passage in base.shuffled("benchmark"):
            for draft in write_cloze(passage, base.similar(passage, SIMILAR), 2, passage.id):
                yield ask_prompt(passage.title, draft.stem, draft.options), LETTERS[draft.key]


def agreement(some, others):
    return sum(map(operator.eq, some, others)) / len(some)


async def compare(name, prompts, keys):
    print("precision  askings/s  per CPU s  tokens  right  same as full  load")
    full = None
    for precision in ("full", "int8"):
        model = open_model(ModelSettings(name, precision=precision), "testee")
        await model.start()
        began, cpu = time.monotonic(), time.process_time()
        completions = await asyncio.gather(*map(model.complete, prompts))
        seconds, cpu = time.monotonic() - began, time.process_time() - cpu
        await model.close()
        letters = [completion.reply.text for completion in completions]
        full = full or letters
        tokens = sum(completion.usage.input for completion in completions) / len(prompts)
        print(
            f"{precision:<9}{len(prompts) / seconds:>11.1f}{len(prompts) / cpu:>11.1f}"
            f"{tokens:>8.0f}{agreement(letters, keys):>7.1%}{agreement(letters, full):>14.1%}"
            f"{os.getloadavg()[0]:>6.1f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("--model", default="hf:google/flan-t5-base")
    parser.add_argument("--askings", type=int, default=400)
    args = parser.parse_args()
    prompts, keys = zip(*itertools.islice(askings(args.kb), args.askings), strict=True)
    asyncio.run(compare(args.model, prompts, keys))


if __name__ == "__main__":
    main()
