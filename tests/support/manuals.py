"""A small manual in folders, and an assistant that answers from some of it."""

import re

from sea_tui.knowledge.indexing.build import build
from sea_tui.knowledge.indexing.options import Options
from sea_tui.knowledge.progress import Progress
from sea_tui.questions.words import BLANK
from tests.support.bases import invented_documents

DECLINE = "I don't know."


class Manual:
    """Its pages are Markdown files in a folder for each of four topics."""

    def __init__(self, folder, pages=24):
        self.docs, self.kb = folder / "docs", folder / "kb"
        for number, page in enumerate(invented_documents(pages, 1)):
            self.write(
                f"{page['category']}/page{number}.md", f"# {page['title']}\n\n{page['text']}"
            )
        self.index()

    def write(self, name, text):
        (self.docs / name).parent.mkdir(parents=True, exist_ok=True)
        (self.docs / name).write_text(text)

    def replace(self, origin, old, new):
        text = (self.docs / origin).read_text()
        assert old in text
        self.write(origin, text.replace(old, new))

    def index(self):
        build([self.docs], self.kb, Options(embedder="static:english"), Progress(lambda _: None))

    def assistant(self, without=None):
        """It fills a blank from the page of the topic, and declines where it lacks the page."""
        pages = [path for path in self.docs.rglob("*.md") if path.parent.name != without]
        texts = [path.read_text() for path in pages]

        def answer(prompt):
            topic, _, question = prompt.removeprefix("Topic: ").partition("\n")
            before, _, after = question.rpartition("blank: ")[2].partition(BLANK)
            pattern = f"{re.escape(before[-40:])}(.{{1,40}}?){re.escape(after[:40])}"
            found = (re.search(pattern, text) for text in texts if topic in text)
            return next((each[1] for each in found if each), DECLINE)

        return answer
