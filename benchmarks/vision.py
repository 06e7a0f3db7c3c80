"""CPU time an asking with a local vision-language model, against encoding the picture each time.

    python benchmarks/vision.py FOLDER [--model NAME] [--pictures 4] [--run RUN ...]

FOLDER is in the imagefolder layout, with labels. Each picture is asked five times, one asking
after another as an audit confirms a miss. A RUN adds the figure for the mix that it really made.
"""

import argparse
import io
import json
import random
import time
from pathlib import Path
from statistics import mean

import torch
from msgspec.structs import replace
from PIL import Image

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import LETTERS
from sea_tui.knowledge.pictures.cleaning import clean
from sea_tui.models.local.vision import VisionNetwork
from sea_tui.models.local.weights import load
from sea_tui.questions.asking import ask_prompt
from sea_tui.questions.pictures.labels import STEM
from sea_tui.store.run import Run

ASKINGS = 5


def askings(folder, count):
    """For each picture, its question in several orders of the options."""
    rows = [json.loads(line) for line in (folder / "metadata.jsonl").read_text().splitlines()]
    labels, chance = sorted({row["label"] for row in rows}), random.Random(0)
    for row in chance.sample(rows, count):
        picture = clean(str(folder / row["file_name"]))
        options = [row["label"], *chance.sample([x for x in labels if x != row["label"]], 3)]
        prompts = (ask_prompt("", STEM, chance.sample(options, 4)) for _ in range(ASKINGS))
        yield [replace(prompt, pictures=(picture,)) for prompt in prompts]


@torch.inference_mode()
def plainly(processor, model, prompt):
    """The library's own way, also with image splitting off."""
    image = {"type": "image", "image": Image.open(io.BytesIO(prompt.pictures[0].data))}
    chat = [{"role": "user", "content": [image, {"type": "text", "text": prompt.user}]}]
    inputs = processor.apply_chat_template(
        chat, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
    )
    logits = model(**inputs, logits_to_keep=1).logits[0, -1]

    def score(letter):
        spellings = (letter, f" {letter}")
        tokens = [processor.tokenizer.encode(s, add_special_tokens=False)[-1] for s in spellings]
        return logits[tokens].logsumexp(0)

    return max(LETTERS[: prompt.choices], key=score)


def timed(work, *arguments):
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def mix_of(folder):
    """Askings with a picture, for each picture asked."""
    with Run.open(folder, read_only=True) as run:
        asked = [each for each in run.state.results.values() if each.askings]
    return sum(len(each.askings) for each in asked) / len({each.passage for each in asked})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--pictures", type=int, default=4)
    parser.add_argument("--run", action="append", default=[])
    args = parser.parse_args()

    settings = ModelSettings(f"hf:{args.model}", device="cpu")
    processor, model = load(settings, pictures=True)
    network = VisionNetwork(settings, "testee", processor, model)
    warm_up, *pictures = askings(args.folder, args.pictures + 1)
    network.choose(warm_up[:1])
    first, later, plain, same = [], [], [], 0
    for prompts in pictures:
        for number, prompt in enumerate(prompts):
            [completion], seconds = timed(network.choose, [prompt])
            (later if number else first).append(seconds)
            if number in (0, ASKINGS - 1):  # that way, every asking is the same work
                letter, seconds = timed(plainly, processor, model, prompt)
                plain.append(seconds)
                same += letter == completion.reply.text

    print(f"encoding each time  {mean(plain):.2f} s an asking")
    print(f"sea                 {mean(first):.2f} s for the first, {mean(later):.2f} s after it")
    print(f"the same letter     {same} of {len(plain)}")
    mixes = [("", n) for n in range(1, ASKINGS + 1)] + [(run, mix_of(run)) for run in args.run]
    for name, count in mixes:
        seconds = (mean(first) + (count - 1) * mean(later)) / count
        print(f"{count:.2f} a picture      {seconds:.2f} s, {seconds / mean(plain):.0%}  {name}")


if __name__ == "__main__":
    main()
