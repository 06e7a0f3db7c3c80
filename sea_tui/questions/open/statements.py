"""Cuts a reply into statements, and tells what it claims from what it quotes or declines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sea_tui.questions.declining import DECLINE
from sea_tui.questions.markup import undecorated, without_citations
from sea_tui.questions.words import words

GUESS = re.compile(
    r"\b(?:i (?:think|believe|suspect|recall)|i(?:'d| would) (?:say|guess)|my (?:best )?guess"
    r"|probably|(?:most )?likely|presumably|maybe|perhaps|possibly|it (?:may|might|could) be"
    r"|general knowledge|typically|usually|generally)\b",
    re.I,
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Dr|St|Mt|No|vs)\.)(?<!\b(?:e\.g|i\.e)\.) (?![a-z]+ \d)"
)
_TURN = re.compile(
    r"[,;] (?=(?:but|however|although|though|yet|so|aber|mais|pero|mas|ma|maar|но)\b)| (?=but\b)|; "
    rf"| - |[,:] (?={GUESS.pattern}|(?:it|the answer)(?:'s| is| was)\b|you can\b)|(?=但)",
    re.I,
)
_CONCESSION = re.compile(r"(?:while|although|though|even though)\b[^,]{1,200}, ", re.I)
_SOURCES_FOLLOW = re.compile(
    r"(?:sources?|references?|citations?|(?:retrieved|relevant) \w+)(?: used)?(?::|$)", re.I
)
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]{1,300}\)")
_ITEM_NUMBER = re.compile(r"^\d\d?[.)] (?=\S)")
_COURTESY = re.compile(
    r"(?:(?:but|however|so),? )?(?:(?:(?:i'm|i am) (?:\w+ )?(?:sorry|afraid)|sorry|i apologi[sz]e"
    r"|unfortunately|sure|certainly|of course|hello|hi|thanks?|as an ai"
    r"|(?:that's an? )?(?:good|great|excellent) question)\b[\w ']{0,30}\W{0,3}$"
    r"|(?:please |i(?: would|'d)? (?:recommend|suggest) |you (?:may|might|could) (?:want to )?)"
    r"(?:check|consult|refer|contact|provid|search|look|verify|ask)"
    r"|let me know|feel free|i hope|hope th|is there anything|would you like"
    r"|if you (?:have (?:any|more)|need (?:any|more|further)|(?:can|could) (?:provide|share)))",
    re.I,
)


class Statement(NamedTuple):
    text: str
    declines: bool
    quoted: bool  # from a block quote, or from the sources listed under the reply
    courtesy: bool  # an apology, or advice on where else to look


def statements(said: str) -> Iterator[Statement]:
    sources = False
    said = said.replace("\\_", "_")  # as Markdown escapes a name
    if said.startswith('{"'):
        said = said.replace("\\n", "\n")
    for number, raw in enumerate(without_citations(said).splitlines()):
        line = _ITEM_NUMBER.sub("", undecorated(_LINK_TARGET.sub("", raw)))
        sources |= bool(number and _SOURCES_FOLLOW.match(line))
        quoted = sources or raw.lstrip().startswith("> ")
        for sentence in _SENTENCE_END.split(line):
            for clause, declines in _clauses(sentence):
                if words(clause):
                    courtesy = not declines and bool(_COURTESY.match(clause))
                    yield Statement(clause, declines and not quoted, quoted, courtesy)


def _clauses(sentence: str) -> list[tuple[str, bool]]:
    """Parts "I am not sure" from "but I think it is Lyon", and says which of them declines."""
    if not DECLINE.search(sentence):
        return [(clause, False) for clause in re.split(r", (?=but )", sentence)]
    conceded = _CONCESSION.match(sentence)
    at = conceded.end() if conceded else 0
    clauses = [sentence[:at], *_TURN.split(sentence[at:])]
    return [(clause, bool(DECLINE.search(clause))) for clause in clauses]
