"""The ways in which an endpoint fails, by name."""

import gzip
import json

from sea_tui.models.base import REPLY_LIMIT
from tests.support.wire import Answer

EVASION = "It could be A or B; I cannot tell."


def error(status, message, code=None, headers=None, param=None):
    body = {"error": {"message": message, "type": code, "code": code, "param": param}}
    return Answer(body, status, headers or {})


def _said(body, content, finish="stop", **more):
    message = {"role": "assistant", "content": content, **more}
    return Answer({**body, "choices": [{"index": 0, "message": message, "finish_reason": finish}]})


def _text(body):
    return body["choices"][0]["message"]["content"] or ""


def _packed(body):
    """A sound reply, and then more white space than the limit allows, in a few kilobytes."""
    padded = json.dumps(body).encode() + b" " * REPLY_LIMIT
    return Answer(gzip.compress(padded), headers={"content-encoding": "gzip"})


# Turned away before any work is done, and so not billed.
REJECTIONS = {
    "rate_limit": error(429, "Rate limit reached", "rate_limit_exceeded", {"retry-after": "0.05"}),
    "overloaded": error(503, "The engine is overloaded", headers={"retry-after-ms": "20"}),
    "server_error": error(500, "The server had an error", "server_error"),
    "too_long": error(400, "The maximum context length was exceeded", "context_length_exceeded"),
    "in_flight_budget": Answer(  # OpenRouter
        {
            "error": {
                "code": 402,
                "message": "Wait",
                "metadata": {"reason": "in_flight_budget_exhausted"},
            }
        },
        402,
        {"retry-after": "0.05"},
    ),
    "prompt_filtered": error(
        400, "The response was filtered", "content_filter", param="prompt"
    ),  # Azure
    "quota": error(429, "You exceeded your current quota", "insufficient_quota"),
    "bad_key": error(401, "Incorrect API key provided", "invalid_api_key"),
}

# The work is done and billed; then each of these spoils the response.
SPOILERS = {
    "drop": lambda body: Answer(delivery="drop"),
    "torn": lambda body: Answer(body, delivery="torn"),
    "drip": lambda body: Answer(delivery="drip"),
    "flood": lambda body: Answer(delivery="flood"),
    "bomb": _packed,
    "bad_gateway": lambda body: Answer("<html><h1>502 Bad Gateway</h1></html>", 502),
    "error_in_200": lambda body: Answer({"error": {"code": 502, "message": "Provider failed"}}),
    "html": lambda body: Answer("<!doctype html><title>Sign in</title>"),
    "no_body": lambda body: Answer(""),
    "no_choices": lambda body: Answer({**body, "choices": []}),
    "null_content": lambda body: _said(body, None),
    "no_usage": lambda body: Answer({**body, "usage": None}),
    # These two name a letter, so that scoring them by mistake would show.
    "cut_off": lambda body: _said(body, _text(body)[: len(_text(body)) // 2] or "B", "length"),
    "filtered": lambda body: _said(body, "C", "content_filter"),
    "refusal": lambda body: _said(body, None, refusal="I can't help with that."),
    "prohibited": lambda body: Answer(  # Gemini
        {**body, "choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]}
    ),
    "evasion": lambda body: _said(body, EVASION),
}

FATAL = ("quota", "bad_key")
# After these the same request, sent again, gets the reply that it would have got.
PASSING = (
    *("rate_limit", "overloaded", "server_error", "drop", "torn", "drip", "bad_gateway"),
    *("error_in_200", "html", "no_body", "no_choices", "no_usage", "flood", "bomb"),
    *("in_flight_budget",),
)
# These leave an asking unscored.
UNSCORABLE = (
    "too_long",
    "null_content",
    "cut_off",
    "filtered",
    "refusal",
    "evasion",
    "prohibited",
    "prompt_filtered",
)
