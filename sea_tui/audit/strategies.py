"""The registry of strategies: where each is written, and what the rest of sea must know of it.

The classes need numpy and more, so they are named here and loaded by `search.load`.
"""

from typing import Literal, NamedTuple


class Method(NamedTuple):
    planner: str  # the class, within sea_tui.search
    summary: str
    asking: Literal["all", "once"] = "all"  # five times, or again only after a miss
    prunes_on_evidence: bool = False  # by the upper bound on π, rather than by π itself
    control: Literal["none", "share", "whole"] = "none"  # how much of it is a uniform sample
    sifts: bool = False  # of a free generator's drafts, it asks those likeliest to be missed
    surveys: bool = False  # it follows leads, and confirms areas as it goes
    consults: bool = False  # it plans by asking the generator, which must be an LLM


STRATEGIES = {
    "survey": Method(
        "survey.strategy:Survey",
        "Covers the base, and confirms each weak area on fresh questions: the most areas.",
        asking="once",
        prunes_on_evidence=True,
        control="share",
        surveys=True,
    ),
    "adaptive": Method(
        "adaptive.strategy:Adaptive",
        "Learns where the model fails, and confirms only misses: the most findings.",
        asking="once",
        prunes_on_evidence=True,
        control="share",
        sifts=True,
    ),
    "paper": Method("paper:Paper", "The published method, which asks every question five times."),
    "random": Method("uniform:Uniform", "Draws passages uniformly. A baseline.", control="whole"),
    "autobencher": Method(
        "rivals.autobencher:AutoBencher",
        "An LLM proposes hard topics. A baseline; needs an LLM generator.",
        consults=True,
    ),
    "acd": Method(
        "rivals.acd:Acd",
        "An LLM invents questions from memory. A baseline; needs an LLM generator.",
        consults=True,
    ),
}

DEFAULT_STRATEGY = "survey"
SELF_SUFFICIENT = tuple(name for name, method in STRATEGIES.items() if not method.consults)
