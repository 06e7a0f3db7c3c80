"""How many planted faults the question checks catch, and how many sound questions they lose.

Sound questions come from cloze. Each is sent through the path of an LLM's reply, once as it is
and once with each fault, first with a quote as its evidence and then with a sentence's number.

python benchmarks/checks.py KB
python benchmarks/checks.py KB --checker hf:google/flan-t5-base --checked 40
"""

import argparse
import asyncio
import json
import random
import re
import time
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from sea_tui import read_choice
from sea_tui.audit.settings import ModelSettings
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.models.registry import open_model
from sea_tui.questions.choice.checking import check_prompt, read_check
from sea_tui.questions.cloze import SIMILAR, write_cloze
from sea_tui.questions.compact.citing import Numbered
from sea_tui.questions.compact.writing import read_rows
from sea_tui.questions.llm.writing import read_drafts
from sea_tui.questions.validity import Seen, vet
from sea_tui.questions.words import words


def variants(draft, elsewhere, rng):
    """The question as it is, with harmless changes, and with each planted fault."""
    answer = draft.options[draft.key]
    wrong = rng.choice([index for index in range(4) if index != draft.key])
    fewer = draft.evidence.split()
    del fewer[rng.randrange(1, len(fewer) - 1)]
    respaced = draft.evidence.replace(" ", "  ").replace('"', "”").replace("'", "’")
    return {
        "sound": draft,
        "sound, quote respaced": replace(draft, evidence=respaced),
        "wrong key": replace(draft, key=wrong),
        "wrong key, quote altered to fit": replace(
            draft, key=wrong, evidence=draft.evidence.replace(answer, draft.options[wrong])
        ),
        "wrong key, true quote that omits the answer": replace(
            draft, key=wrong, evidence=max(draft.evidence.split(answer), key=len).strip()
        ),
        "quote from another passage": replace(draft, evidence=elsewhere),
        "quote with a word dropped": replace(draft, evidence=" ".join(fewer)),
    }


def rejection(draft, passage):
    fields = {"question": draft.stem, "options": draft.options, "answer": "ABCD"[draft.key]}
    (read,) = read_drafts(json.dumps(fields | {"evidence": draft.evidence}), passage)
    return vet(read, passage)


def measure_vet(questions, rng):
    rejected = Counter()
    for passage, draft in questions:
        elsewhere = rng.choice([other.evidence for at, other in questions if at != passage])
        for name, variant in variants(draft, elsewhere, rng).items():
            rejected[name] += rejection(variant, passage) is not None
    for name, count in rejected.items():
        print(f"vet rejects {count} of {len(questions)}: {name}")


def measure_citations(questions, rng):
    """The same questions as rows, each in a call with three other passages."""
    rejected, passages = Counter(), list(dict.fromkeys(passage for passage, _ in questions))
    for passage, draft in questions:
        bundle = [passage, *rng.sample([each for each in passages if each != passage], 3)]
        own, *others = (numbered_lines(bundle, at) for at in range(len(bundle)))
        likeness = {n: len(set(words(own[n])) & set(words(draft.evidence))) for n in own}
        cited = max(own, key=lambda n: (draft.answer in own[n], likeness[n]))
        true, false = [draft.answer, *draft.wrong], [*rng.sample(draft.wrong, 3), draft.answer]
        elsewhere = rng.choice([n for each in others for n in each])
        planted = {
            "sound": (cited, true),
            "wrong key": (cited, false),
            "wrong key, any sentence of the passage": (rng.choice(list(own)), false),
            "a sentence of another passage": (elsewhere, true),
            "the next sentence": (cited + 1, true),
            "no such sentence": (999, true),
        }
        for name, (number, options) in planted.items():
            read = read_rows(json.dumps([[number, draft.stem, *options]]), bundle, "choice")
            found = zip(bundle, read, strict=True)
            rejected[name] += all(vet(each, at) for at, drafts in found for each in drafts)
    for name, count in rejected.items():
        print(f"vet rejects {count} of {len(questions)} rows: {name}")


def numbered_lines(bundle, at):
    _, *parts = re.split(r"(?m)^\[(\d+)\] ", Numbered(bundle).shown(at).text)
    return dict(zip(map(int, parts[::2]), parts[1::2], strict=True))


def measure_repeats(questions):
    """Each question stands for many, under other titles, so that answers recur heavily."""
    seen, start = Seen(), time.process_time()
    for number in range(40_000):
        passage, draft = questions[number % len(questions)]
        draft = replace(draft, stem=f"{draft.stem} {number}")
        if not seen.holds(draft, f"{passage.title} {number}"):
            seen.add(draft, f"{passage.title} {number}")
    print(f"repeats: {(time.process_time() - start) / 40:.2f} ms of CPU a question, over 40,000")


def measure_reading():
    for size in (100_000, 1_000_000):
        reply = "Paris is on the Seine, so it is not A. " * (size // 39) + "Answer: B"
        start = time.process_time()
        letter = read_choice(reply, ("Paris", "Lyon", "Nice", "Lille"))
        print(
            f"read {letter} from {size:,} characters in {time.process_time() - start:.2f} s of CPU"
        )


async def measure_checker(questions, name):
    """The checker never sees a key, so one reply settles the true key and all three wrong ones."""
    model = open_model(ModelSettings(model=name), "checker")
    await model.start()
    prompts = [check_prompt(passage, draft.stem, draft.options) for passage, draft in questions]
    replies = await asyncio.gather(*map(model.complete, prompts))
    await model.close()
    upheld = fooled = 0
    for (_, draft), done in zip(questions, replies, strict=True):
        pick = read_check(done.reply.text, draft.options)
        upheld += pick == draft.key
        fooled += pick not in (draft.key, -1, None)
    print(f"{name} upholds {upheld} of {len(questions)} true keys")
    print(f"{name} upholds {fooled} of {3 * len(questions)} wrong keys")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("kb", type=Path)
    parser.add_argument("--passages", type=int, default=200)
    parser.add_argument("--checker", help="also measure this model as the checker")
    parser.add_argument("--checked", type=int, default=40, help="questions for the checker")
    args = parser.parse_args()
    with KnowledgeBase.open(args.kb) as kb:
        questions = [
            (passage, draft)
            for passage in kb.sample(args.passages, "checks", ())
            for draft in write_cloze(passage, kb.similar(passage, SIMILAR), 5, "checks")
        ]
    rng = random.Random(0)
    measure_vet(questions, rng)
    measure_citations(questions, rng)
    measure_repeats(questions)
    measure_reading()
    if args.checker:
        asyncio.run(measure_checker(rng.sample(questions, args.checked), args.checker))


if __name__ == "__main__":
    main()
