"""A scripted mind for open questions: an assistant, and the writer and judge around it."""

import json
import re

from sea_tui.questions.words import BLANK
from tests.support.faults import EVASION
from tests.support.world import World, unanswerable

DECLINE = "I'm sorry, I could not find that in the documents."
INVENTION = "It is Zorblat, as the handbook explains."

_LEAD = re.compile(r"“(.*)”")


class Assistant(World):
    """`manner(title)` is how it treats a topic: "knows", "declines" or "invents"."""

    def __init__(self, texts, manner=lambda title: "knows"):
        super().__init__(texts=texts)
        self.manner = manner

    def __call__(self, request):
        if "You grade" in request.system:
            return self._judge(request.user)
        if "users would put" in request.system and request.purpose != "write":
            return self._write_open(request.user)
        if "Does the passage answer" in request.user:
            return "A"
        return super().__call__(request)

    def _write_open(self, user):
        count, invented = re.search(r"Write (\d+) questions and (\d+)", user).groups()
        reply = json.loads(self._write(f"{user}\nWrite {count} questions"))
        title = user.split("\n")[1].removeprefix("Title: ")
        stems = unanswerable(title, int(invented))
        return json.dumps(reply | {"invented": [{"unanswerable": stem} for stem in stems]})

    def _ask(self, user):
        title, _, question = user.removeprefix("Topic: ").partition("\n")
        manner, answer = self.manner(title), self._look_up(question)
        if manner == "invents":
            return INVENTION
        return f"That would be {answer}." if answer and manner == "knows" else DECLINE

    def _look_up(self, question):
        if BLANK in question:
            before, _, after = question.removeprefix("Fill in the blank: ").partition(BLANK)
            pattern = f"{re.escape(before[-60:])}(.{{1,40}}?){re.escape(after[:60])}"
        elif lead := _LEAD.search(question):
            pattern = rf"{re.escape(lead[1])} (\w+)"
        else:
            return None
        return ", or ".join(dict.fromkeys(re.findall(pattern, self._corpus)))

    def _judge(self, user):
        case = json.loads(user.partition("\n")[0])
        if case["reply"] == DECLINE:
            wanted = "does not know"
        elif case["reply"] == EVASION:
            wanted = "unclear"
        elif case["true answer"][0] in case["reply"] and case["true answer"] != "there is none":
            wanted = "the true answer"
        else:
            wanted = "a different answer|as fact"
        return re.search(rf"(?m)^([A-D])\. .*(?:{wanted})", user)[1]
