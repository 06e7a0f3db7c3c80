"""A scripted mind for the loopback endpoint. It answers the product's real prompts.

As generator it cites or quotes the passage, as checker it reads the passage, and as testee it
knows some topics and not others. A reply depends only on the prompt, so runs can be repeated.
"""

import bisect
import itertools
import json
import random
import re
import zlib

from sea_tui.audit.values import LETTERS
from sea_tui.questions.words import BLANK

_OPENINGS = (
    "Which word comes after",
    "What word follows",
    "Which term continues",
    "What term stands after",
    "Which word is next after",
    "What comes right after",
)
_INVENTED = re.compile(r"(?:(?:[bdfgklmnprstvz][aeiou]){3}x ?)+")
_OPTION = re.compile(r"^([A-Z])\. (.*)$", re.M)
_ORDER = re.compile(
    r"<passage>\nTitle: ([^\n]*)\n(.*?)\n</passage>\nWrite (\d+) questions?(?: and (\d+))?", re.S
)
_NUMBER = re.compile(r"^\[(\d+)\] ", re.M)


def knows_half(title):
    return zlib.crc32(title.encode()) % 2 == 0


def unanswerable(title, count):
    return [f"Who funded annex {n + 1} of the {title}?" for n in range(count)]


class World:
    """`knows(title)` says which topics the testee gets right; it gets the others wrong.

    `texts` are the documents behind cloze questions, where the testee looks up the key.
    `wrong_keys` is the share of its own questions that the generator keys wrongly.
    """

    lead_words, answer_words = 5, 1  # in the questions that it writes

    def __init__(self, knows=knows_half, texts=(), wrong_keys=0.0):
        self.knows = knows
        self._corpus = " ".join(" ".join(texts).split())
        self._wrong_keys = wrong_keys

    def __call__(self, request):
        if request.purpose == "write" and '"rows"' in request.system:
            return self._write_rows(request.user)
        return getattr(self, f"_{request.purpose}")(request.user)

    def _write(self, user):
        text = user.split("\n", 2)[2].rpartition("\n</passage>")[0]
        count = int(re.findall(r"Write (\d+) question", user)[-1])
        questions = [
            {"evidence": text[start:end], "question": stem, "answer": answer, "wrong": wrong}
            for (start, end), stem, (answer, *wrong) in self._questions(text, count)
        ]
        return json.dumps({"questions": questions}, ensure_ascii=False)

    def _write_rows(self, user):
        rows = []
        for title, numbered, count, invented in _ORDER.findall(user):
            _, *parts = _NUMBER.split(numbered)
            numbers, sentences = parts[::2], parts[1::2]
            ends = list(itertools.accumulate(map(len, sentences)))
            for (_, end), stem, options in self._questions("".join(sentences), int(count)):
                rows.append([numbers[bisect.bisect_left(ends, end)], stem, *options])
            rows += ([numbers[0], stem] for stem in unanswerable(title, int(invented or 0)))
        return json.dumps({"rows": rows}, ensure_ascii=False)

    def _questions(self, text, count):
        """Where each one's evidence lies, its stem, and its options with the key first."""
        chance, words = random.Random(" ".join(text.split())), list(re.finditer(r"\S+", text))
        at, length, stride = self.lead_words, self.answer_words, max(6, len(words) // (count + 2))
        while at + length <= len(words) and count:
            quoted = words[at - self.lead_words : at + length]
            lead = " ".join(word[0] for word in quoted[:-length])
            answer = " ".join(word[0] for word in quoted[-length:]).strip(".,;:()")
            plain = all(len(word) > 3 and word.isalnum() for word in answer.split(" "))
            if not plain or answer.lower() in lead.lower():
                at += 1
                continue
            wrong = (" ".join(_invent(chance) for _ in range(length)) for _ in range(3))
            options = [answer, *wrong]
            if chance.random() < self._wrong_keys:
                options[0], options[1] = options[1], options[0]
            yield (quoted[0].start(), quoted[-1].end()), f"{_OPENINGS[0]} “{lead}”?", options
            at, count = at + stride, count - 1

    def _rephrase(self, user):
        given = json.loads(user.split("\n")[0])
        count = int(re.findall(r"in (\d+) way", user)[-1])
        stems = [given["question"].replace(_OPENINGS[0], opening) for opening in _OPENINGS[1:]]
        new = [stem for stem in stems if stem not in given.get("unlike", ())]
        return json.dumps({"ways": new[:count]}, ensure_ascii=False)

    def _check(self, user):
        passage, _, asked = user.rpartition("</passage>")
        source, (_, *listed) = " ".join(passage.split()), re.split(r"\n\n\d+\. ", asked)
        lines = (f"{n}. {LETTERS[self._key(each, source)]}" for n, each in enumerate(listed, 1))
        return "\n".join(lines) or LETTERS[self._key(asked, source)]

    def _ask(self, user):
        options = _options(user)
        if not options:
            return "I do not know."
        key = self._key(user, self._corpus)
        title = user.partition("\n")[0].removeprefix("Topic: ")
        if self.knows(title) or "Passage" in user:
            return LETTERS[key]
        return LETTERS[options.index(min(o for i, o in enumerate(options) if i != key))]

    def _other(self, user):
        return "A"

    def _key(self, question, source):
        options = _options(question)
        if cloze := re.search(rf"Fill in the blank: (.*){BLANK}(.*)", question):
            before, after = cloze[1][-25:], cloze[2][:25]
            fits = [f"{before}{option}{after}" in source for option in options]
        else:
            fits = [not _INVENTED.fullmatch(option) for option in options]
        return fits.index(True) if any(fits) else options.index(max(options[:4]))


def _options(question):
    found = _OPTION.findall(question)
    start = max((i for i, (letter, _) in enumerate(found) if letter == "A"), default=0)
    return [text for _, text in found[start:]]


def _invent(chance):
    syllables = (chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(3))
    return "".join(syllables) + "x"
