"""Strips what models wrap around a reply: reasoning, control tokens, citations and markup."""

import re
import unicodedata

_THOUGHT = r"(?:[a-z]{2,8}:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis)"
_THOUGHT_EDGE = re.compile(
    rf"[<\[◁](?P<slash>/)?{_THOUGHT}[>\]▷]"
    r"|<\|(?:begin_of_thought|START_THINKING|think|thinking|thought|inner_prefix)\|>|<unused94>"
    rf"|<\|(?:channel\|?|im_start\|)> ?{_THOUGHT}|\A\s{{0,4}}Thinking\.\.\.\n"
    r"|(?P<end><\|(?:end_of_thought|END_THINKING|/think|/thinking|/thought|inner_suffix)\|>"
    r"|<\|im_start\|>answer|\.\.\.done thinking\."
    r"|<\|channel\|?> ?final|<channel\|>|<unused95>|assistantfinal|\[BEGIN FINAL RESPONSE\])",
    re.I,
)
_FENCED_THOUGHT = re.compile(rf"\A\s{{0,4}}```{_THOUGHT}\n.*?(?:\n```|\Z)", re.I | re.S)
_CONTROL_TOKEN = re.compile(
    r"<[|｜][^<>\n]{1,30}[|｜]>|<\|\w{1,20}>|<\w{1,20}\|>|</?s>|<pad>|<eos>|<end_of_turn>"
    r"|\[/?INST\]|\[END FINAL RESPONSE\]"
)
_CITED = r"(?:sources?|doc(?:ument)?s?|ref(?:erence)?s?|cit(?:e|ation)|passage|context|chunk|page)"
_CITATION = re.compile(
    # A bracketed number that follows nothing, or is joined to a name as in "a[0]", is no citation.
    r"(?:(?<=\S) |(?<=[.,;:!?)\]*`\"”。])|(?<=\b[A-Z])|(?<=[^\W_]{3})(?!\[0))"
    r"(?<!\bis )(?<!: )\[?\[\^?\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,9}\]\]?(?:\([^()\s]{1,300}\))?"
    rf"| ?\[\^?{_CITED}(?:[ :_#-][^\[\]\n]{{1,120}}|\d{{1,3}})?\](?:\([^()\s]{{1,300}}\)|(?<!s\]))"
    rf"| ?\((?:see )?{_CITED}(?::[^()\n]{{1,120}}| ?\d[\d, ]{{0,20}})\)"
    r"| ?\[[\w./-]{1,100}\.(?:md|pdf|html?|docx|rst)(?:[#,:][^\[\]\n]{0,40})?\](?!\()"
    r"|(?<=\S)(?<!\bis)(?<!:) \[(?:\^\d{1,3}\^|(?:#|[a-z]{1,8}: ?|(?-i:[A-Z]{1,3}-?))\d{1,4})\]"
    r"| ?(?:\[\d{1,3}†[^\[\]\n]{0,100}\]|[［〔]\d{1,3}[］〕]|##\d{1,3}\$\$)"
    r"| ?\bcite(?:turn\d{1,3}[a-z]{1,10}\d{1,3}){1,9}"
    r"| ?【(?:\d{1,3}|[^【】\n]{0,40}†[^【】\n]{0,100})】|<sup>\[?[\d, ]{1,20}\]</sup>"
    r"|(?<=[^\W\d]{3})[¹²³⁴-⁹]{1,2}|(?<=\b[A-D])[¹²³⁴-⁹](?=\W?$)|(?<=\.)[¹²³⁴-⁹]{1,2}"
    r"|(?<=[^\W\d])<sup>[\d, ]{1,20}</sup>|\ue200[^\ue201]{0,200}\ue201"
    r"| ?:?contentReference\[oaicite:\d+\]\{index=\d+\}|</?(?:cite|co)\b[^<>\n]{0,100}>",
    re.I,
)
_BOX = re.compile(
    r"\\(?:boxed|box|fbox|framebox) ?\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}\}){0,200}\}){0,300})\}"
)
_ANSWER_TAG = re.compile(r"[<\[](?:final[_ ]?)?(?:answer|choice)[>\]]", re.I)
_LINE_TAG = re.compile(r"</(?:(?:final[_ ]?)?answer|choice|p|div|li)>|\[/answer\]|<br ?/?>", re.I)
_DECORATION = re.compile(
    r"```[a-z]{0,10}\n|\\(?:text|math)(?:bf|it|rm|tt|sf)?\b|\\(?:bf|left|right|displaystyle)\b"
    r"|\\[()\[\],;!]|</?(?:b|i|u|p|em|strong|code|div|span|li|output|response|result|solution)>"
    r"|[*`${}\\\u200b-\u200f\u2060\ufeff\ufe0f✅✔✓👉]|(?<![^\W_])_{1,3}|_{1,3}(?![^\W_])"
)
_LINE_MARK = re.compile(r"^ ?(?:#{1,6}|>|[-•](?= ))? ?", re.M)
_SPACES = re.compile(r"[^\S\n]+")
_MARKS = str.maketrans("‘’“”„«»−–—‑。、【】「」", '\'\'"""""----.,[][]')


def without_reasoning(reply: str) -> str:
    """What the model said outside its reasoning. A block that never closes runs to the end."""
    said: list[str] = []
    start, depth = 0, 0
    reply = _FENCED_THOUGHT.sub("", reply)
    for edge in _THOUGHT_EDGE.finditer(reply):
        if edge["slash"] or edge["end"]:
            # Some chat templates open the block themselves, so only its end is seen.
            if depth == 0:
                said.clear()
            depth = 0 if edge["end"] else max(depth - 1, 0)
        else:
            if depth == 0:
                said.append(reply[start : edge.start()])
            depth += 1
        start = edge.end()
    if depth:
        return ""
    return _CONTROL_TOKEN.sub("", "\n".join([*said, reply[start:]])).strip()


def without_citations(text: str) -> str:
    """Drops the marks with which an assistant points to its sources: [1], [doc2], 【4†source】."""
    return _CITATION.sub("", text)


def undecorated(text: str) -> str:
    """Plain words and ASCII punctuation. A box or an answer tag becomes "answer: ..."."""
    text = unicodedata.normalize("NFKC", text).translate(_MARKS)
    text = _BOX.sub(r" answer: \1. ", text)
    text = _LINE_TAG.sub("\n", _ANSWER_TAG.sub(" answer: ", text))
    text = _SPACES.sub(" ", _DECORATION.sub("", text))
    return _LINE_MARK.sub("", text).strip()
