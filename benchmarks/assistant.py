"""A small retrieval-backed assistant, for trying docs/assistants.md without one of your own.

It indexes the sentences of the Markdown under $DOCS, less any path that holds $SKIP. It finds the
one that shares most of a question's rare words, and answers with the code in it that the question
lacks. If none is close enough, it declines.
"""

import math
import os
import re
from collections import Counter
from pathlib import Path

DECLINE = "I couldn't find that in the documentation."

_ASKING = re.compile(r"\(Which [^)]*\)$|Which [\w ]+?(?= of | do )| do you use")


def _words(text):
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def _sentences():
    for path in sorted(Path(os.environ["DOCS"]).rglob("*.md")):
        if not os.environ.get("SKIP") or os.environ["SKIP"] not in str(path):
            text = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", path.read_text(encoding="utf-8"))
            # A block of code belongs to the sentence that introduces it.
            text = re.sub(r":\s*```.*\n\s*(?:\$ )?(.*)\n(?s:.*?)```", r": `\1`", text)
            for sentence in re.split(r"\n\n|\n(?=- )|(?<=\.)\s+(?=[A-Z`])", text):
                yield " ".join(sentence.split())


INDEX = [(text, _words(text)) for text in _sentences()]
HOLDING = Counter(word for _, words in INDEX for word in words)


def ask(prompt):
    question = prompt.partition("\n")[2].rpartition(" — ")[2].removeprefix("Fill in the blank: ")
    words = _words(_ASKING.sub("", question))
    weights = {word: math.log(len(INDEX) / (1 + HOLDING[word])) for word in words}

    def fit(entry):
        return sum(weights[word] for word in words & entry[1]), -len(entry[1])

    best = max(INDEX, key=fit)
    if fit(best)[0] < 0.85 * sum(weights.values()):
        return DECLINE
    new = [code for code in re.findall(r"`([^`]+)`", best[0]) if f"`{code}`" not in question]
    if "flag" in question:
        new = [flag for flag in re.findall(r"--[\w-]+", " ".join(new)) if flag not in question]
    return f"Use `{new[0]}`." if new else DECLINE
