"""Small documents, and a way to read a file as the index does."""

import csv
import io
import json
from collections import Counter
from dataclasses import dataclass, field

from sea_tui.knowledge.documents import Columns, Unreadable
from sea_tui.knowledge.indexing.passages import split
from sea_tui.knowledge.readers import read_documents

RECORDS = [
    {
        "title": "Zürich tram",
        "text": "The Zürich tram opened in 1882, and it was horse-drawn at first. Riders call it "
        "“the city’s backbone”; it is busier than ever.\n\nThe first electric line ran in 1894.",
        "category": "Transport",
    },
    {
        "title": "Café Procope",
        "text": 'The Café Procope was founded in 1686. Voltaire drank "forty cups" a day there.',
        "category": "Food",
    },
    {
        "title": "Lake Baikal",
        "text": "Lake Baikal, in Siberia, is 1,642 metres deep and is the home of the nerpa seal.",
        "category": "Geography",
    },
]
EXPECTED = [(record["title"], record["text"], record["category"]) for record in RECORDS]
TEXTS = [record["text"] for record in RECORDS]
JSON_LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def table(delimiter=",", header=("title", "text", "category")):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows([header, *EXPECTED])
    return out.getvalue()


@dataclass
class Reading:
    passages: list = field(default_factory=list)
    skipped: list = field(default_factory=list)
    dropped: Counter = field(default_factory=Counter)
    error: str = ""

    @property
    def rows(self):
        return [(passage.title, passage.text, passage.category) for passage in self.passages]

    @property
    def texts(self):
        return [passage.text for passage in self.passages]

    @property
    def text(self):
        return "\n\n".join(self.texts)

    @property
    def reasons(self):
        return [skipped.reason for skipped in self.skipped]


def read(path, content=None, **columns):
    """Reads `path`, having first written `content` to it if there is any."""
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    reading = Reading()
    try:
        for document in read_documents(path, Columns(**columns), reading.skipped.append):
            made = split(document)
            reading.passages += made.passages
            reading.dropped += made.dropped
    except Unreadable as error:
        reading.error = str(error)
    return reading
