"""The habits of each provider of OpenAI-compatible endpoints.

Only what no general rule covers is declared here. What a provider `says` is recognised at every
address, since gateways pass errors on; the rest applies at its `hosts`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sea_tui.models.address import host

# What an error's words can mean. Its status alone decides wherever it can.
Meaning = Literal[
    "key",
    "quota",
    "model",
    "rate",
    "filtered",
    "too large",
    "cut off",
    "cap too high",
    "no system",
    "no pictures",
]


@dataclass(frozen=True)
class Profile:
    name: str
    hosts: tuple[str, ...] = ()
    # A server that dislikes max_tokens says so, whereas DeepSeek and Ollama ignore
    # max_completion_tokens in silence.
    cap_field: str = "max_tokens"
    reasoners: str = ""  # the names of models that refuse sampling settings and think in the cap
    listed_at: str = ""  # the address that genai-prices knows it by, if that differs
    name_prefix: str = ""  # which its ids may carry, and genai-prices' do not
    says: Mapping[Meaning, str] = field(default_factory=dict)  # patterns, in lower case

    def reasons(self, model: str) -> bool:
        return bool(self.reasoners and re.match(self.reasoners, model))


ANY = Profile(
    "any",
    says={
        "key": r"api.?key.{0,12}(not valid|invalid|expired)|(invalid|incorrect).api.?key",
        "quota": r"insufficient.(quota|balance|credit|funds)|spend(ing)?.limit",
        "model": r"model.?not.?found|(unknown|invalid|no such|not a valid) model"
        r"|model\b.{0,80}\b(not found|not exist)",
        "filtered": r"content.?(filter|policy|management)|flagged|moderation",
        "too large": r"context.(length|window|size)|too long",
        "cap too high": r"max_(\w+_)?tokens.*(too large|at most|less than|<=|range|maximum|exceed)",
        "no system": r"system.{0,30}not (supported|allowed|enabled)|not support.{0,20}system",
        "no pictures": r"(image(s|.input|_url)|vision|multi.?modal).{0,30}(not|only) "
        r"(supported|enabled|allowed)|(not|that) (support|accept).{0,20}(images|image.input"
        r"|vision|multi.?modal)|not an? (multi.?modal|vision)|unknown variant .image_url"
        r"|content.{0,3} must be a string|at most 0 image|required for image input",
    },
)

PROFILES = (
    ANY,
    Profile(
        "OpenAI",
        ("api.openai.com",),
        cap_field="max_completion_tokens",
        reasoners=r"(o\d|gpt-[5-9])\b",
        says={
            "quota": r"billing_(hard|not)",
            "cut off": r"could not finish the message|output limit was reached",
        },
    ),
    Profile("Azure", says={"model": r"deployment.?not.?found", "filtered": r"responsibleai"}),
    Profile("Alibaba", says={"filtered": r"data_?inspection_?failed"}),
    Profile("DeepSeek", says={"filtered": r"content exists risk"}),
    Profile("xAI", says={"filtered": r"violates usage guidelines"}),
    Profile("Anthropic", says={"quota": r"credit balance|usage limits"}),
    Profile(
        "Gemini",
        ("generativelanguage.googleapis.com",),
        name_prefix="models/",
        says={"no system": r"developer instruction"},
    ),
    Profile(
        "Groq",
        says={
            "too large": r"request too large",
            "cut off": r"max.completion.tokens reached",
            "rate": r"capacity_exceeded",
        },
    ),
    Profile("OpenRouter", says={"rate": r"in_flight_budget"}),
    Profile("Together", ("api.together.ai",), listed_at="https://api.together.xyz/v1"),
    Profile("LiteLLM", says={"quota": r"budget.{0,12}exceeded"}),
    Profile(
        "vLLM", says={"cap too high": r"in the completion", "no system": r"roles must alternate"}
    ),
    Profile("llama.cpp", says={"too large": r"too large to process"}),
)


def profile_at(url: str) -> Profile:
    return next((each for each in PROFILES if host(url) in each.hosts), ANY)


def means(meaning: Meaning, words: str) -> bool:
    patterns = (each.says[meaning] for each in PROFILES if meaning in each.says)
    return any(re.search(pattern, words.lower()) for pattern in patterns)
