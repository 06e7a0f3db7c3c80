"""The request that one endpoint accepts, learned from what it refuses."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt, Role
from sea_tui.models.base import name_of, system_text
from sea_tui.models.defaults import decoding
from sea_tui.models.endpoint.failures import Failure
from sea_tui.models.endpoint.profiles import means, profile_at

Body = dict[str, Any]

_CAP_FIELDS = ("max_tokens", "max_completion_tokens")
_ROOM_TO_THINK = 4  # times the longest reply with reasoning in it
_HIGHEST_CAP = 16_384
_NO_CAP = 10**15
_SMALL_CAP = 256
_LOWEST_TRIAL = 512
# When an error names both, the first is the one to go.
_SAMPLING = {"top_p": r"top.?p\b", "temperature": r"temperature"}
_FORMAT = r"response.?format|json.?(object|schema|mode)|response_?mime"
_UNSUPPORTED = re.compile(
    r"unsupported|not supported|unknown|unrecogni[sz]ed|unexpected|not (permitted|allowed)"
    r"|instead|both"
)


@dataclass(frozen=True)
class _Trial:
    """A plainer request for one refused prompt. Only if it works was the request to blame."""

    cap: int
    schema: bool = True


class Dialect:
    def __init__(self, settings: ModelSettings, role: Role, url: str) -> None:
        self._settings = settings
        self._name = name_of(settings)
        self._decoding = decoding(settings, role)
        self._dropped: set[str] = set()
        self._system_role = True
        self._cap_limit = _HIGHEST_CAP
        self.cap = self._decoding.max_tokens
        profile = profile_at(url)
        self._cap_fields = [settings.max_tokens_field or profile.cap_field]
        self._refused_cap_fields: set[str] = set()
        self._highest_taken = 0  # of the caps in requests that worked
        self._schema_taken = False
        self._trials: dict[Prompt, list[_Trial]] = {}  # the last is the one under way
        if profile.reasons(self._name) and settings.extra_body.get("reasoning_effort") != "none":
            self._dropped = {key for key in _SAMPLING if getattr(settings, key) is None}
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

    def cap_for(self, prompt: Prompt) -> int:
        return self._trial(prompt).cap

    def body(self, prompt: Prompt, cap: int) -> Body:
        system = system_text(self._settings.system_prompt, prompt)
        if system and self._system_role:
            messages = [("system", system), ("user", _content(prompt.user, prompt))]
        else:
            text = f"{system}\n\n{prompt.user}" if system else prompt.user
            messages = [("user", _content(text, prompt))]
        optional = {
            "temperature": self._decoding.temperature,
            "top_p": self._decoding.top_p,
            "response_format": self._response_format(prompt),
            "service_tier": "flex" if self._settings.tier == "flex" else None,
        }
        return {
            "model": self._name,
            "messages": [{"role": role, "content": said} for role, said in messages],
            **dict.fromkeys(self._cap_fields, cap),
            **{k: v for k, v in optional.items() if v is not None and k not in self._dropped},
            **self._settings.extra_body,
        }

    def _response_format(self, prompt: Prompt) -> Body | None:
        if prompt.schema and "json_schema" not in self._dropped and self._trial(prompt).schema:
            schema = {"name": "reply", "strict": True, "schema": json.loads(prompt.schema)}
            return {"type": "json_schema", "json_schema": schema}
        wanted = prompt.json and "json_object" not in self._dropped
        return {"type": "json_object"} if wanted else None

    def _trial(self, prompt: Prompt) -> _Trial:
        return self._trials[prompt][-1] if prompt in self._trials else _Trial(_NO_CAP)

    def taken(self, prompt: Prompt, sent: Body) -> None:
        """The endpoint worked on this request. If it was a trial, later ones follow it."""
        cap, trial = _cap_in(sent), self._trial(prompt)
        self._trials.pop(prompt, None)
        if cap == trial.cap:
            self._limit_cap(max(cap, self._highest_taken))
        if not trial.schema and not self._schema_taken:
            self._dropped.add("json_schema")
        self._highest_taken = max(self._highest_taken, cap)
        self._schema_taken |= self._format_in(sent) == "json_schema"

    def adjust(self, prompt: Prompt, sent: Body, failure: Failure) -> str | None:
        """Change the next request to meet a refusal, and say how. None if nothing would help.

        It goes by `sent`, since many calls in flight may bring the same refusal.
        """
        change = None
        if failure.cause != "filtered":
            complaint = failure.said.lower()
            change = self._adjust_cap(sent, complaint) or self._drop_named(sent, complaint)
            if not change and not self._setting_named(complaint):
                change = self._try_plainer(prompt, sent, failure)
        if not change:
            self._trials.pop(prompt, None)
        return change

    def _drop_named(self, sent: Body, complaint: str) -> str | None:
        if (kind := self._format_in(sent)) and re.search(_FORMAT, complaint):
            self._dropped.add(kind)
            return f"refuses response_format {kind}, which is now left out"
        for key, words in _SAMPLING.items():
            if key in sent and key not in self._settings.extra_body and re.search(words, complaint):
                self._dropped.add(key)
                return f"refuses {key}, which is now left out"
        if len(sent["messages"]) > 1 and means("no system", complaint):
            self._system_role = False
            return "refuses system messages, which now open the user's message"
        return None

    def _try_plainer(self, prompt: Prompt, sent: Body, failure: Failure) -> str | None:
        """Refusals come in too many wordings to list, so do without what has never worked."""
        tried, cap = self._trials.setdefault(prompt, []), _cap_in(sent)
        schema = bool(prompt.schema) and "json_schema" not in self._dropped
        suspect = schema and not self._schema_taken and failure.cause == "request"
        lower = max(cap // 2, self._highest_taken, _LOWEST_TRIAL)
        can_lower = self._settings.max_tokens is None and lower < cap and cap > _tokens_in(sent)
        cap_first = can_lower and re.search(r"token|len", failure.said.lower())
        if suspect and not cap_first and all(trial.schema for trial in tried):
            tried.append(_Trial(tried[-1].cap if tried else _NO_CAP, schema=False))
            return "refuses the request, which is tried without its JSON schema"
        if can_lower:
            tried.append(_Trial(lower))
            return f"refuses the request, which is tried with an output cap of {lower}, not {cap}"
        return None

    def _format_in(self, sent: Body) -> str | None:
        ours = "response_format" in sent and "response_format" not in self._settings.extra_body
        return sent["response_format"]["type"] if ours else None

    def _limit_cap(self, cap: int) -> None:
        self._cap_limit = min(self._cap_limit, cap)
        self.cap = min(self.cap, self._cap_limit)

    def _adjust_cap(self, sent: Body, complaint: str) -> str | None:
        used = [key for key in _CAP_FIELDS if key in sent]
        if means("cap too high", complaint):
            cap = _cap_in(sent)
            # Where the prompt is the larger part, it is to blame, and others need not suffer.
            if self._settings.max_tokens is None and cap > max(_tokens_in(sent), _SMALL_CAP):
                self._limit_cap(cap // 2)
                return f"refuses an output cap of {cap}, which is now {self.cap}"
        elif _UNSUPPORTED.search(complaint) and (named := [k for k in used if k in complaint]):
            self._refused_cap_fields.add(named[0])
            if len(self._refused_cap_fields) < len(_CAP_FIELDS):
                self.send_every_cap_field()
                return f"refuses {named[0]}, so {self._cap_fields[0]} is now sent"
        return None

    def setting_blamed(self, complaint: str) -> str | None:
        """The setting that makes every request fail, if `complaint` names one."""
        if self._highest_taken:
            return None  # the same settings have worked
        if setting := self._setting_named(complaint):
            return setting
        if any(key in complaint for key in _CAP_FIELDS) and "context" not in complaint:
            return "max_tokens"
        return None

    def _setting_named(self, complaint: str) -> str | None:
        if self._settings.tier == "flex" and re.search(r"service.?tier|\bflex\b", complaint, re.I):
            return "tier"
        named = (
            k for k in self._settings.extra_body if re.search(rf"\b{re.escape(k)}\b", complaint)
        )
        return next((f"extra_body.{key}" for key in named), None)


def _content(text: str, prompt: Prompt) -> str | list[Body]:
    # Left out, `detail` can mean a level that is billed at many times the tokens.
    pictures: list[Body] = [
        {"type": "image_url", "image_url": {"url": each.data_url, "detail": "high"}}
        for each in prompt.pictures
    ]
    return [*pictures, {"type": "text", "text": text}] if pictures else text


def characters_in(sent: Body) -> int:
    contents = (message["content"] for message in sent["messages"])
    return sum(len(each if isinstance(each, str) else each[-1]["text"]) for each in contents)


def _cap_in(sent: Body) -> int:
    return next(int(sent[key]) for key in _CAP_FIELDS if key in sent)


def _tokens_in(sent: Body) -> int:
    return characters_in(sent) // 4
