"""Small, real knowledge bases. Once the static table is cached, making one needs no torch."""

import json
import random

from sea_tui.knowledge.indexing.build import build
from sea_tui.knowledge.indexing.options import Options
from sea_tui.knowledge.progress import Progress

TOPICS = {
    "music": ("opera", "composer", "orchestra", "symphony", "violin", "choir"),
    "astronomy": ("comet", "astronomer", "telescope", "galaxy", "planet", "observatory"),
    "railways": ("railway", "engineer", "locomotive", "station", "tunnel", "timetable"),
    "botany": ("garden", "botanist", "orchid", "seed", "fern", "greenhouse"),
}
_SYLLABLES = ("bar", "del", "fen", "gor", "hal", "kin", "lor", "mar", "nor", "ros", "tam", "vel")
_CITIES = ("Lisbon", "Vienna", "Oslo", "Dublin", "Prague", "Geneva", "Naples", "Krakow", "Ghent")


def invented_documents(count=40, paragraphs=2, seed=0, separate=False):
    """Articles on four topics, rich in names, years and numbers.

    Two paragraphs fit in one passage, unless `separate` makes each long enough for its own.
    """
    chance = random.Random(seed)

    def name():
        return "".join(chance.choices(_SYLLABLES, k=3)).title()

    def paragraph(title, words):
        _, maker, first, second, third, fourth = words
        year = chance.randrange(1700, 1950)
        text = (
            f"The {title} was first described in {year} by the {maker} {name()} {name()}, who had "
            f"come from {chance.choice(_CITIES)} to study the {first}. "
            f"Its best known {second} was recorded by {name()} {name()} during a long winter in "
            f"{chance.choice(_CITIES)}, and was discussed for many years afterwards. "
            f"A survey of the {third} counted {chance.randrange(20, 900)} separate entries, most "
            f"of which had never been published before that time. "
            f"In {year + chance.randrange(5, 60)} the care of the {fourth} passed to {name()} "
            f"{name()}, who wrote a detailed history of the {first} and the {second}. "
            f"That history was printed in {chance.choice(_CITIES)} and ran to "
            f"{chance.randrange(120, 990)} pages, with many drawings of the {third}. "
            f"The society that studies the {fourth} today was founded by {name()} {name()} and "
            f"has {chance.randrange(30, 800)} members in several countries."
        )
        more = f" They meet every spring to read papers on the {first}, and to dine together."
        return text + more if separate else text

    documents = []
    for number in range(count):
        category, words = list(TOPICS.items())[number % len(TOPICS)]
        title = f"{name()} {name()} {words[0]}"
        text = "\n\n".join(paragraph(title, words) for _ in range(paragraphs))
        documents.append({"title": title, "text": text, "category": category})
    return documents


def write_documents(path, documents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def make_base(folder, documents=None, **options):
    """Builds or updates a base at `folder` from dicts of title, text and category."""
    documents = invented_documents() if documents is None else documents
    source = write_documents(folder.with_name(f"{folder.name}.jsonl"), documents)
    options = Options(**{"embedder": "static:english", **options})
    build([source], folder, options, Progress(lambda _: None))
    return folder
