"""Cloze's yield and speed on a knowledge base, and a random sample of its findings to read.

python benchmarks/cloze.py KB
python benchmarks/cloze.py KB --findings 100 --testee hf:google/flan-t5-small --seed fresh
python benchmarks/cloze.py KB --questions 100 --seed fresh [--open]
"""

import argparse
import asyncio
import random
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from sea_tui import read_choice
from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import LETTERS
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.models.registry import open_model
from sea_tui.questions.asking import ask_prompt
from sea_tui.questions.cloze import SIMILAR, write_cloze


def measure_yield(kb, count, seed):
    inputs = [(passage, kb.similar(passage, SIMILAR)) for passage in kb.sample(count, seed, ())]
    write_cloze(*inputs[0], 5, seed)  # loads the lexicon
    start = time.process_time()
    written = [write_cloze(passage, similar, 5, seed) for passage, similar in inputs]
    each = (time.process_time() - start) / len(inputs)
    sizes = Counter(map(len, written))
    kinds = Counter(draft.kind for drafts in written for draft in drafts)
    print(f"{len(inputs)} passages, {kinds.total() / len(inputs):.2f} questions a passage")
    print(f"none: {sizes[0] / len(inputs):.0%}; by count: {sorted(sizes.items())}")
    print(f"kinds: {dict(kinds.most_common())}")
    single = Counter(draft.kind for each in inputs for draft in write_cloze(*each, 1, seed))
    print(f"kinds, with one question a passage: {dict(single.most_common())}")
    print(f"{each * 1000:.1f} ms of CPU a passage, without retrieval")


def list_questions(kb, wanted, seed, openly):
    """Covers the whole base, so it suits a manual and not an encyclopedia."""
    questions, pages = [], Counter()
    for passage in kb.shuffled(seed):
        drafts = write_cloze(passage, kb.similar(passage, SIMILAR), 5, seed, open=openly)
        questions += [(passage.title, draft) for draft in drafts]
        pages[passage.document] += len(drafts)
    kinds = dict(Counter(draft.kind for _, draft in questions).most_common())
    print(f"{len(questions)} questions on {len(+pages)} of {len(pages)} pages: {kinds}")
    sample = random.Random(seed).sample(questions, min(wanted, len(questions)))
    for number, (title, draft) in enumerate(sample, 1):
        print(f"{number}. [{title}] {draft.stem} => {draft.answer} (not {'; '.join(draft.wrong)})")


async def is_finding(model, title, draft, rng):
    """Wrong in 3 of at most 5 askings, each with the options shuffled."""
    verdicts = Counter()
    while max(verdicts.values(), default=0) < 3 and verdicts.total() < 5:
        options = rng.sample(draft.options, len(draft.options))
        done = await model.complete(ask_prompt(title, draft.stem, options))
        letter = read_choice(done.reply.text, options)
        verdicts[letter and options[LETTERS.index(letter)] == draft.options[draft.key]] += 1
    return verdicts[False] >= 3


async def list_findings(kb, wanted, testee, seed):
    model = open_model(ModelSettings(model=testee, precision="int8"), "testee")
    await model.start()
    passages = kb.shuffled(seed)
    findings, asked = [], 0
    while len(findings) < wanted and (batch := list(islice(passages, 16))):
        questions = [
            (passage.title, draft, random.Random(f"{seed}{draft.stem}"))
            for passage in batch
            for draft in write_cloze(passage, kb.similar(passage, SIMILAR), 5, seed)
        ]
        missed = await asyncio.gather(*(is_finding(model, *each) for each in questions))
        findings += [each for each, miss in zip(questions, missed, strict=True) if miss]
        asked += len(questions)
    await model.close()
    print(f"{len(findings)} findings among {asked} questions")
    sample = random.Random(seed).sample(findings, min(wanted, len(findings)))
    for number, (title, draft, _) in enumerate(sample, 1):
        wrong = "; ".join(option for at, option in enumerate(draft.options) if at != draft.key)
        print(f"{number}. [{title}] {draft.stem} => {draft.options[draft.key]} (not {wrong})")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("kb", type=Path)
    parser.add_argument("--passages", type=int, default=500)
    parser.add_argument("--findings", type=int, help="list this many findings instead")
    parser.add_argument("--questions", type=int, help="list this many questions instead")
    parser.add_argument("--open", action="store_true", help="list open questions")
    parser.add_argument("--testee", default="hf:google/flan-t5-small")
    parser.add_argument("--seed", default="0")
    args = parser.parse_args()
    with KnowledgeBase.open(args.kb) as kb:
        if args.findings:
            asyncio.run(list_findings(kb, args.findings, args.testee, args.seed))
        elif args.questions:
            list_questions(kb, args.questions, args.seed, args.open)
        else:
            measure_yield(kb, args.passages, args.seed)


if __name__ == "__main__":
    main()
