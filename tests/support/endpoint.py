"""An OpenAI-compatible endpoint on loopback, with its own ledger of what it billed.

with Endpoint() as server:
    config.write_text(server.toml("testee", "generator"))
    ...
    assert server.spent <= budget
"""

import asyncio
import base64
import json
import math
from dataclasses import dataclass

import tomli_w

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.choice.checking import check_prompt
from sea_tui.questions.compact.writing import rows_prompt
from sea_tui.questions.llm.writing import rephrase_prompt, write_prompt
from tests.support.faults import REJECTIONS, SPOILERS, error
from tests.support.wire import Answer, Server
from tests.support.world import World

_PURPOSES = {
    write_prompt(Passage("", "", ""), 1).system: "write",
    rows_prompt([], "choice").system: "write",
    rows_prompt([], "open").system: "write",
    rephrase_prompt("", Draft("", (), 0, ""), 1).system: "rephrase",
    check_prompt(Passage("", "", ""), "", ()).system: "check",
}


def tokens(text):
    return math.ceil(len(text.encode(errors="replace")) / 4)


@dataclass
class Request:
    """One line of the ledger."""

    number: int
    path: str
    headers: dict
    body: dict
    fault: str | Answer | None = None
    reply: str | None = None
    usd: float = 0.0

    @property
    def user(self):
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)

    @property
    def picture(self):
        content = self.body["messages"][-1]["content"]
        urls = (part["image_url"]["url"] for part in content if "image_url" in part)
        return next((base64.b64decode(url.partition(",")[2]) for url in urls), None)

    @property
    def system(self):
        return "".join(m["content"] for m in self.body["messages"] if m["role"] == "system")

    @property
    def schema(self):
        """Providers put it in the prompt, and bill for it."""
        schema = self.body.get("response_format", {}).get("json_schema", {}).get("schema")
        return json.dumps(schema, separators=(",", ":")) if schema else ""

    @property
    def purpose(self):
        """write, rephrase, check, ask or other."""
        for system, purpose in _PURPOSES.items():
            if system in self.system:
                return purpose
        return "ask" if self.user.startswith("Topic: ") else "other"


class Endpoint(Server):
    """
    script:  `Request -> str`, the reply's text; by default a `World()`
    faults:  a list that is used up request by request, or `Request -> fault`. A fault is None,
             a name from faults.py, or an `Answer` to send as it is, unbilled
    latency: seconds, or `Request -> seconds`
    key:     the only key that it accepts, if any
    added_input, thinking: tokens that it bills on top of the prompt and of the reply

    All can be changed while it runs. Subclasses in providers.py behave as real providers do.
    """

    cap_fields = ("max_tokens", "max_completion_tokens")  # the ones that it obeys
    models = ("scripted",)  # None for a server without /models
    shutdown_date = None
    tokens = staticmethod(tokens)

    def __init__(
        self,
        script=None,
        *,
        faults=(),
        latency=0.0,
        key=None,
        price_in=2.5,
        price_out=10.0,
        added_input=0,
        thinking=0,
    ):
        self.script = script or World()
        self.faults = faults if callable(faults) else list(faults)
        self.latency, self.key = latency, key
        self.price_in, self.price_out = price_in, price_out
        self.added_input, self.thinking = added_input, thinking
        self.requests = []
        self.in_flight = self.most_in_flight = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    @property
    def spent(self):
        return sum(request.usd for request in self.requests)

    def sent(self, purpose):
        return [request for request in self.requests if request.purpose == purpose]

    def table(self, **changes):
        """A config table that points here. A key set to None is left out."""
        table = {"model": "openai:scripted", "base_url": self.url}
        table |= {"price_in": self.price_in, "price_out": self.price_out, **changes}
        return {key: value for key, value in table.items() if value is not None}

    def settings(self, **changes):
        return ModelSettings(**self.table(**changes))

    def toml(self, *roles, **changes):
        return tomli_w.dumps({role: self.table(**changes) for role in roles})

    def refuse(self, request):
        """The error for a request that this provider does not accept, if it is one."""
        return None

    def input_tokens(self, request):
        return self.tokens(request.system + request.user + request.schema) + 7 + self.added_input

    def dress(self, request, body, thought):
        """Put a response in this provider's own shape. `thought` counts reasoning tokens."""

    async def respond(self, method, path, headers, content):
        route = path.partition("?")[0]
        if route == "/v1/models" and self.models is not None:
            listed = [{"id": name, "shutdown_date": self.shutdown_date} for name in self.models]
            return Answer({"object": "list", "data": listed})
        if (method, route) != ("POST", "/v1/chat/completions"):
            return Answer({"detail": "Not Found"}, 404)
        request = Request(len(self.requests), path, headers, json.loads(content))
        self.requests.append(request)
        given = headers.get("authorization", "").removeprefix("Bearer ")
        if self.key and given != self.key:
            return error(401, f"Incorrect API key provided: {given}", "invalid_api_key")
        if refusal := self.refuse(request):
            return refusal
        if callable(self.faults):
            request.fault = self.faults(request)
        elif self.faults:
            request.fault = self.faults.pop(0)
        if isinstance(request.fault, Answer):
            return request.fault
        if request.fault in REJECTIONS:
            return REJECTIONS[request.fault]

        body = self._work(request)  # billed now, whether or not the client stays for it
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        await asyncio.sleep(self.latency(request) if callable(self.latency) else self.latency)
        self.in_flight -= 1
        return SPOILERS[request.fault](body) if request.fault else Answer(body)

    def _work(self, request):
        text = self.script(request)
        cap = min((request.body[f] for f in self.cap_fields if f in request.body), default=10**9)
        thought = min(self.thinking, cap)
        finish = "length" if thought + self.tokens(text) > cap else "stop"
        if finish == "length":
            text = text.encode()[: 4 * (cap - thought)].decode(errors="ignore")
        prompt, output = self.input_tokens(request), thought + self.tokens(text)
        request.reply = text
        request.usd = (prompt * self.price_in + output * self.price_out) / 1e6
        message = {"role": "assistant", "content": text}
        body = {
            "id": f"chatcmpl-{request.number}",
            "object": "chat.completion",
            "created": 0,
            "model": request.body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {
                "prompt_tokens": prompt,
                "completion_tokens": output,
                "total_tokens": prompt + output,
                "completion_tokens_details": {"reasoning_tokens": thought},
            },
        }
        self.dress(request, body, thought)
        return body
