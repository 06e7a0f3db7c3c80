"""Drawn collections of pictures, an embedder that goes by colour, and a model that sees."""

import io
import json
import random
import re

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from sea_tui.knowledge.embedding.siglip import SiglipEmbedder
from sea_tui.knowledge.embedding.spec import unit_rows

COLOURS = ("red", "green", "blue", "yellow", "purple", "cyan", "orange", "gray")
_PALETTE = np.array([ImageColor.getrgb(each) for each in COLOURS])


def drawn(colour, seed=0, size=(96, 64)):
    """Mostly of one colour, with patches that make each seed another picture."""
    chance = random.Random(f"{colour}{seed}")
    image = Image.new("RGB", (96, 64), colour)
    for _ in range(8):
        x, y = chance.randrange(80), chance.randrange(48)
        ImageDraw.Draw(image).rectangle((x, y, x + 16, y + 16), chance.choice(("black", "white")))
    return image.resize(size)


def save(image, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, **options)
    return path


def collection(folder, each=3, colours=COLOURS, **columns):
    """In the imagefolder layout. A column is a function of the colour, or None to leave it out."""
    columns = {"label": lambda colour: f"{colour} thing"} | columns
    rows = []
    for colour in colours:
        for number in range(each):
            name = f"img/secret-{len(rows)}.png"
            save(drawn(colour, number), folder / name)
            rows.append({"file_name": name} | {k: v(colour) for k, v in columns.items() if v})
    (folder / "metadata.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def colour_of(data):
    pixels = np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), int).reshape(-1, 3)
    return COLOURS[np.abs(_PALETTE - np.median(pixels, axis=0)).sum(axis=1).argmin()]


def embed_by_colour(monkeypatch):
    """Gives the list of the pictures that get embedded."""
    embedded = []

    def vectors(texts):
        rows = [[float(colour in text.lower()) for colour in COLOURS] + [0.1] for text in texts]
        return unit_rows(np.array(rows, np.float32).reshape(-1, len(COLOURS) + 1))

    def embed_pictures(_, files):
        embedded.extend(files)
        return vectors(list(map(colour_of, files)))

    monkeypatch.setattr(SiglipEmbedder, "embed", lambda _, texts: vectors(texts))
    monkeypatch.setattr(SiglipEmbedder, "embed_pictures", embed_pictures)
    return embedded


def options_of(text):
    return dict(re.findall(r"(?m)^([A-Z])\. (.*)$", text))


class Seer:
    """A script for `Endpoint`. It knows every colour but those that it is `weak` on."""

    def __init__(self, weak=()):
        self.weak = weak

    def __call__(self, request):
        text, picture = request.user, request.picture
        colour = picture and colour_of(picture)
        if request.purpose == "rephrase":
            return json.dumps({"rephrasings": ["What colour fills most of this picture?"]})
        if "You write" in request.system:
            question = {
                "evidence": f"mostly {colour}",
                "question": "Which colour fills most of this picture?",
                "answer": colour,
                "wrong": [each for each in COLOURS if each != colour][:3],
            }
            return json.dumps({"questions": [question]})
        if judged := re.search(r"(?m)^([A-Z])\. It gives a different answer", text):
            return judged[1]
        knows = colour not in self.weak or "<passage>" in text
        if not (options := options_of(text)):
            return colour if colour and knows else "black"
        fitting = (k for k, option in options.items() if not colour or (colour in option) == knows)
        return next(fitting)
