"""Reads a chat completion's body, trusting none of its fields to be there or well typed."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from sea_tui.audit.values import Reply, Usage
from sea_tui.models.endpoint.profiles import means

CUT_OFF = "cut off"
CUT_OFF_THINKING = "cut off while reasoning"

# By the words in a finish_reason, which may be as long as "content_filter: PROHIBITED_CONTENT".
_FLAWS = {
    CUT_OFF: r"length|max_\w*tokens|context_window|abort|insufficient_system_resource",
    "refused": r"filter|refus|safety|prohibit|block|recitation|guardrail|sensitive|spii",
}


@dataclass(frozen=True)
class Bill:
    usage: Usage  # all zero where the endpoint gave no counts that can be priced
    completion: int  # the output as reported, without thinking that was counted apart
    cache_written: int
    usd: float | None  # the provider's own figure
    tier: str  # the service tier that it says it used


def parse(content: bytes) -> Any:
    """The body as JSON, or else as text."""
    text = content.decode("utf-8-sig", errors="replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def dig(value: Any, *path: str | int) -> Any:
    """`value[a][b]...`, or None where the shape differs."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def read_reply(body: Any) -> Reply | None:
    """None where the body holds no message, or holds an error."""
    choice = dig(body, "choices", 0)
    message = dig(choice, "message")
    finish = _text(dig(choice, "finish_reason")).lower()
    if dig(body, "error") or dig(choice, "error") or finish == "error":
        return None
    flaw = next((flaw for flaw, words in _FLAWS.items() if re.search(words, finish)), "")
    if not isinstance(message, dict) and not flaw:
        # It gave a reason of its own for saying nothing, so asking again would not help.
        return None if finish in ("", "stop") else Reply("", "refused")
    text = _text(dig(message, "content"))
    if refusal := _text(dig(message, "refusal")):
        return Reply(text or refusal, "refused")
    if flaw == CUT_OFF and (_thinking(body) or not text.strip()):
        flaw = CUT_OFF_THINKING
    return Reply(text, flaw or ("" if text.strip() else "empty"))


def read_rejected_reply(body: Any) -> Reply | None:
    """For an error that stands for a reply: the model worked, and the server gave up on it."""
    error = dig(body, "error")
    written = _text(dig(error, "failed_generation"))
    if means("cut off", f"{_text(dig(error, 'message') or error)[:2000]} {written[:200]}"):
        return Reply("", CUT_OFF_THINKING)
    return None if dig(error, "failed_generation") is None else Reply(written, "malformed")


def read_bill(body: Any) -> Bill:
    raw = dig(body, "usage")
    prompt = _count(dig(raw, "prompt_tokens") or dig(raw, "input_tokens"))
    completion = _count(dig(raw, "completion_tokens") or dig(raw, "output_tokens"))
    # Gemini leaves its thinking out of completion_tokens, but not out of the total.
    output = max(completion, _count(dig(raw, "total_tokens")) - prompt)
    reasoning = _count(dig(raw, "completion_tokens_details", "reasoning_tokens"))
    if reasoning > output:
        output += reasoning
    reasoning = max(reasoning, output - completion)
    if not reasoning and (thinking := _thinking(body)):
        reasoning = min(output, math.ceil(len(thinking) / 4))
    details = dig(raw, "prompt_tokens_details")
    cached = _count(dig(details, "cached_tokens") or dig(raw, "prompt_cache_hit_tokens"))
    # No prompt is empty, and no text comes from nothing: such zeros mean "not counted".
    counted = prompt and (output or not dig(body, "choices", 0, "message", "content"))
    usage = Usage(prompt, output, min(cached, prompt), reasoning) if counted else Usage()
    written, tier = _count(dig(details, "cache_write_tokens")), _text(dig(body, "service_tier"))
    return Bill(usage, completion, written, _reported_cost(raw), tier)


def _reported_cost(raw: Any) -> float | None:
    cost = _number(dig(raw, "cost"))
    if cost is None:
        return _number(dig(raw, "cost", "total_cost"))
    # With the user's own provider key, OpenRouter's figure is only its fee.
    upstream = _number(dig(raw, "cost_details", "upstream_inference_cost"))
    return cost + upstream if upstream and dig(raw, "is_byok") else cost


def _thinking(body: Any) -> str:
    message = dig(body, "choices", 0, "message")
    text = _text(dig(message, "content"))
    inline = text.partition("</think>")[0] if "<think>" in text or "</think>" in text else ""
    return _text(dig(message, "reasoning_content") or dig(message, "reasoning")) or inline


def _text(content: Any) -> str:
    if isinstance(content, list):
        parts = (part for part in content if dig(part, "type") in ("text", "output_text"))
        content = "".join(part["text"] for part in parts if isinstance(part.get("text"), str))
    # JSON can carry half a surrogate pair, which could not be stored.
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def _number(value: Any) -> float | None:
    if isinstance(value, bool):
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number < 1e12 else None


def _count(value: Any) -> int:
    return int(_number(value) or 0)
