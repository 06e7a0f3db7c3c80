"""The request that one endpoint accepts, learned from what it refuses."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt, Role
from sea_tui.errors import BadInput
from sea_tui.models.base import name_of, system_text
from sea_tui.models.defaults import decoding
from sea_tui.models.endpoint.address import SECRET_NAME, host

Body = dict[str, Any]

_CAP_FIELDS = ("max_tokens", "max_completion_tokens")
_ROOM_TO_THINK = 4  # times the longest reply with reasoning in it
_HIGHEST_CAP = 16_384
_SMALL_CAP = 256
# These would replace the question or multiply the bill.
_OURS = {"model", "messages", "stream", "n", "best_of", *_CAP_FIELDS}
# When an error names two of these, the first is the one to go.
_OPTIONAL = {
    "response_format": r"response.?format|json.?(object|schema|mode)|response_?mime",
    "top_p": r"top.?p\b",
    "temperature": r"temperature",
}
_OPENAI_REASONER = re.compile(r"(o\d|gpt-[5-9])\b")
_UNSUPPORTED = re.compile(
    r"unsupported|not supported|unknown|unrecogni[sz]ed|unexpected|not (permitted|allowed)"
    r"|instead|both"
)
_CAP_TOO_HIGH = re.compile(
    r"max_(\w+_)?tokens.*(too large|at most|less than|<=|range|maximum|exceed)|in the completion"
)
_NO_SYSTEM_ROLE = re.compile(
    r"system.{0,30}not (supported|allowed|enabled)|not support.{0,20}system"
    r"|roles must alternate|developer instruction"
)


class Dialect:
    def __init__(self, settings: ModelSettings, role: Role, url: str) -> None:
        _check_extra_body(settings.extra_body, role)
        self._settings = settings
        self._name = name_of(settings)
        self._decoding = decoding(settings, role)
        self._dropped: set[str] = set()
        self._system_role = True
        self._cap_limit = _HIGHEST_CAP
        self.cap = self._decoding.max_tokens
        # Elsewhere max_tokens goes first: a server that dislikes it says so, whereas
        # DeepSeek and Ollama ignore max_completion_tokens in silence.
        at_openai = host(url) == "api.openai.com"
        self._cap_fields = [settings.max_tokens_field or _CAP_FIELDS[at_openai]]
        self._refused_cap_fields: set[str] = set()
        if at_openai and _OPENAI_REASONER.match(self._name):
            self._dropped = {key for key in ("temperature", "top_p") if not getattr(settings, key)}
            self.make_room_to_think(self.cap)

    def caps(self) -> Iterator[int]:
        """The output cap, then the lower ones that it has grown from."""
        cap = self.cap
        while cap > self._decoding.max_tokens:
            yield cap
            cap //= 2
        yield cap

    def make_room_to_think(self, tokens: int) -> None:
        """Reasoning counts against the cap, and has just taken `tokens` of it.

        A cap that the user set stays as it is.
        """
        if self._settings.max_tokens is None:
            while self.cap < _ROOM_TO_THINK * tokens and 2 * self.cap <= self._cap_limit:
                self.cap *= 2

    def send_every_cap_field(self) -> None:
        """For an endpoint that has ignored the one it was sent."""
        self._cap_fields = [
            key for key in _CAP_FIELDS if key not in self._refused_cap_fields
        ] or self._cap_fields

    def body(self, prompt: Prompt, cap: int) -> Body:
        system = system_text(self._settings.system_prompt, prompt)
        if system and self._system_role:
            messages = [("system", system), ("user", prompt.user)]
        else:
            messages = [("user", f"{system}\n\n{prompt.user}" if system else prompt.user)]
        optional = {
            "temperature": self._decoding.temperature,
            "top_p": self._decoding.top_p,
            "response_format": self._response_format(prompt),
        }
        return {
            "model": self._name,
            "messages": [{"role": role, "content": text} for role, text in messages],
            **dict.fromkeys(self._cap_fields, cap),
            **{k: v for k, v in optional.items() if v is not None and k not in self._dropped},
            **self._settings.extra_body,
        }

    def _response_format(self, prompt: Prompt) -> Body | None:
        if prompt.schema and "json_schema" not in self._dropped:
            schema = {"name": "reply", "strict": True, "schema": json.loads(prompt.schema)}
            return {"type": "json_schema", "json_schema": schema}
        return {"type": "json_object"} if prompt.json else None

    def adjust(self, sent: Body, complaint: str) -> str | None:
        """Change later requests to meet `complaint`, and say how. None if nothing would help.

        It goes by `sent`, since many calls in flight may bring the same complaint.
        """
        complaint = complaint.lower()
        if change := self._adjust_cap(sent, complaint):
            return change
        ours = [key for key in _OPTIONAL if key in sent and key not in self._settings.extra_body]
        # Servers refuse a schema in too many wordings to list, and doing without one is safe.
        schema = "response_format" in ours and "json_schema" in sent["response_format"]
        if schema and not any(re.search(_OPTIONAL[k], complaint) for k in ("top_p", "temperature")):
            self._dropped.add("json_schema")
            return "refuses a JSON schema, which is now left out"
        for key in ours:
            if re.search(_OPTIONAL[key], complaint):
                self._dropped.add(key)
                return f"refuses {key}, which is now left out"
        if len(sent["messages"]) > 1 and _NO_SYSTEM_ROLE.search(complaint):
            self._system_role = False
            return "refuses system messages, which now open the user's message"
        return None

    def _adjust_cap(self, sent: Body, complaint: str) -> str | None:
        used = [key for key in _CAP_FIELDS if key in sent]
        if _CAP_TOO_HIGH.search(complaint):
            cap = sent[used[0]]
            # Where the prompt is the larger part, it is to blame, and others need not suffer.
            prompt_tokens = sum(len(message["content"]) for message in sent["messages"]) // 4
            if self._settings.max_tokens is None and cap > max(prompt_tokens, _SMALL_CAP):
                self._cap_limit = min(self._cap_limit, cap // 2)
                self.cap = min(self.cap, self._cap_limit)
                return f"refuses an output cap of {cap}, which is now {self.cap}"
        elif _UNSUPPORTED.search(complaint) and (named := [k for k in used if k in complaint]):
            self._refused_cap_fields.add(named[0])
            if len(self._refused_cap_fields) < len(_CAP_FIELDS):
                self.send_every_cap_field()
                return f"refuses {named[0]}, so {self._cap_fields[0]} is now sent"
        return None

    def setting_blamed(self, complaint: str) -> str | None:
        """The setting that makes every request fail, if `complaint` names one."""
        for key in self._settings.extra_body:
            if re.search(rf"\b{re.escape(key)}\b", complaint):
                return f"extra_body.{key}"
        if any(key in complaint for key in _CAP_FIELDS) and "context" not in complaint:
            return "max_tokens"
        return None


def _check_extra_body(extra: Body, role: Role) -> None:
    for key in extra:
        if key in _OURS:
            raise BadInput(
                f"[{role}] extra_body cannot set {key!r}: the budget depends on it. "
                "For the output cap, set max_tokens and max_tokens_field"
            )
        if SECRET_NAME.search(key) and key != "prompt_cache_key":
            raise BadInput(
                f"[{role}] extra_body.{key} looks like a secret, and settings are saved with "
                "the run: send it as a header, with api_key_env or headers_env"
            )
    try:
        json.dumps(extra, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise BadInput(f"[{role}] extra_body must be plain JSON: {error}") from None
