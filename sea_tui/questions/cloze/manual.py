"""Finds what a manual is worth being asked: which flag, setting or command does a thing."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from sea_tui.audit.values import Passage
from sea_tui.questions.cloze.items import FENCE, FLAG, Item, command_in, items, may_hold_items
from sea_tui.questions.cloze.sentences import LONGEST
from sea_tui.questions.words import BLANK, contains, content_words, words

_BLOCK = re.compile(rf"{FENCE.pattern}|^[^\n]+", re.M | re.S)
_SENTENCE = re.compile(r"\S.*?(?:(?<!e\.g)(?<!i\.e)(?<!etc)(?<!\.\.)[.!?](?= [\w`])|$)")
_ENTRY = re.compile(r"`[\w.-]+`")
_FILE_LABEL = re.compile(r"[\w./-]*\.\w+:$")
_SPARE = re.compile(
    r"^(?:(?:Note|Tip|Important|Warning|Caution): |\d+\. |Note that |(?:However|Similarly|Also"
    r"|Additionally|Alternatively|In addition|Finally|Likewise|Or|And|Instead|Then|First|Next),? )+"
    r"| \((?:e\.g\.|i\.e\.|for example|see|as in|like)[^()]*\)"
    r"|(?:,| —|;)? (?:e\.g\.|for example|as in(?= `|:)|like so|as follows).*"
)
_LEANS = re.compile(
    r"^(?:It|They|That|Here|Otherwise|Both|Either|For (?:example|instance)"
    r"|In (?:that|such|which)|By default,? (?:it|they))\b|\b(?:[Tt]his|[Tt]hese|[Ss]uch(?! as)"
    r"|the (?:same|latter|former)|do so)\b|`[^`]+` instead\.$"
)
_POINTS_AWAY = re.compile(
    r"\b(?:[Ss]ee|[Rr]efer to|[Rr]ead (?:more|the)|above|below|following|previous|examples?|[Ww]e"
    r"|[Ll]et's|our)\b"
)
_VERB = r"(?:[Uu]se|[Pp]ass|[Pp]rovide|[Ss]et|[Rr]un|[Aa]dd|[Ss]pecify|[Ii]nclude)"
_NOUN = (
    r"(?: (?:command-line |environment |configuration )?(?:flag|option|argument|variable|command"
    r"|setting|field|key|table|section|file|directory))?"
)
# The item is what the sentence is about, and not a thing that it mentions on the way.
_RECOMMENDED = re.compile(
    rf"(?:\b{_VERB}|\b(?:by|via) (?:using|passing|providing|setting|running|adding"
    r"|specifying|enabling)"
    r"|\b(?:be|is|are) (?:\w+ )?\w+(?:ed|set|en|un)\b[^,.]{0,50} (?:with|via|using|through)"
    r"|\b(?:stored|written|defined|declared|placed|saved|listed) (?:in|to|under)"
    r"|\b(?:provides|supports|accepts|creates|reads|respects)) (?:the |an? )?`?\[*$"
)
_USUAL_PLACE = re.compile(r"By default, .* \w+(?:ed|ts) (?:in|at|under) (?:an? |the )?`$")
_SUBJECT = re.compile(r"(?:^|, |^(?:If|When) )(?:[Tt]he |An? )?`?\[*$")
_ACTS = re.compile(
    rf"[^`]{{0,30}}`?{_NOUN} (?:can(?: also)? be|may be|should be|will(?! be)|is (?:used"
    r"|provided|passed|set|given)"
    r"|(?!is|was|has|as|does)[a-z]+[^s\W]s)\b"
)
_SAYS_LITTLE = re.compile(rf"`{_NOUN}s? (?:do|does|is used,|can be (?:defined|an?)\b)")
_LISTED_BEFORE = re.compile(
    rf"`{_NOUN}(?:,|,? (?:or|and)|/) ?(?:the )?`?$|\b(?:like|such as|including|not|than) [^,]*$"
)
_LISTED_AFTER = re.compile(rf"[^`]{{0,30}}`{_NOUN}(?:,|,? (?:or|and)| ?/| \(or) ?(?:the )?`")
_ASSIGNED = re.compile(r"^(?:\$ )?(?:export |ENV )?([A-Za-z][\w-]+) ?=", re.M)
_AIM = re.compile(r"(?:To|(?:[^`]+, y|Y)ou can(?: also)?(?! (?:run|use|see)\b)) ([^,]+)\.")
_BY_THIS_EXAMPLE = re.compile(
    r"(?:,(?: you can)? (?:run|use|add)| with| via| using| by running)(?: the following[\w ]*)?\.$"
)
_ORDER = re.compile(r"^(?:add|build|compile|create|install|remove|start|update)(?= )", re.I)
_GAP = rf"(?:the |an? )?`?\[*{BLANK}\]*`?{_NOUN}"
_PURPOSES = (
    re.compile(rf"To (?P<purpose>[^,]+), (?:you can )?{_VERB} {_GAP}\."),
    re.compile(rf"(?:You can )?{_VERB} {_GAP} to (?!`|an?\b|the\b|any)(?P<purpose>[^,]+)\."),
    re.compile(rf"(?i:{_GAP}) (?:can|may|is)(?: also)?(?: be)? used to (?P<purpose>.+)\."),
)
_NAMES = {"variable": "environment variable", "file": "file or folder"}
_CONTEXT = 3  # words that a sentence needs, beside its code, to pin one answer down


class Fact(NamedTuple):
    answer: str
    kind: str
    stem: str  # with a blank
    question: str  # the same, to be asked without options
    evidence: str
    paragraph: str  # what stands beside the answer may be a second one


def facts(passage: Passage) -> Iterator[Fact]:
    heading, previous = passage.headings[-1] if passage.headings else "", ""
    blocks = [block for block in _BLOCK.finditer(passage.text) if not _FILE_LABEL.match(block[0])]
    for block, after in zip_longest(blocks, blocks[1:]):
        text, above = block[0], previous
        previous = text
        if block[1]:
            continue
        if len(text.split()) <= 8 and not re.search(r"[.:;,]$|: ", text):
            listed = above and not above.endswith((".", "`", ")"))
            heading = heading if listed and not _ENTRY.fullmatch(text) else text
            continue
        found = [*_default(above, text), *_defined(text)] or list(_in_prose(text))
        if not found and after and after[1]:
            found = list(_in_example(text, after[2], passage.text[block.start() : after.end()]))
        for fact in found:
            idle = re.match("To |[a-z]", heading) or words(heading) == words(passage.title)
            idle = idle or not heading or heading in fact.stem or contains(heading, fact.answer)
            lead = "" if idle else f"{heading} — "
            yield fact._replace(stem=lead + fact.stem, question=lead + fact.question)


def _default(name: str, line: str) -> Iterator[Fact]:
    """A reference entry: a setting as the heading, and "Default: 30" under it."""
    value = re.fullmatch(r"""Default(?: value)?: [`"']*([^\s`"']+?)[`"'.]*""", line)
    if value and value[1] not in ("null", "None") and _ENTRY.fullmatch(name):
        stem, question = f"{name} defaults to `{BLANK}`.", f"What is the default of {name}?"
        yield Fact(value[1], "default", stem, question, line, line)


def _defined(line: str) -> Iterator[Fact]:
    """One of a list: "`tool sync`: Install what the lock names."""
    item, entry = next(items(line), None), re.match(r"`[^`]+`: (.{15,200}?)(?:\.(?= |$)|$)", line)
    if (
        item
        and entry
        and item.start == 1
        and entry[1][0] != "`"
        and not _POINTS_AWAY.search(entry[1])
    ):
        stem = f"`{BLANK}`: {entry[1]}."
        if not _gives_away(stem, item.text):
            yield Fact(item.text, item.kind, stem, _worded(stem, item.kind), entry[0], line)


def _in_prose(paragraph: str) -> Iterator[Fact]:
    previous: tuple[int, str] | None = None  # the sentence before, if it stands alone
    for sentence in _SENTENCE.finditer(paragraph) if may_hold_items(paragraph) else ():
        text = _tidied(sentence[0])
        leans = bool(_LEANS.search(text))
        usable = not _POINTS_AWAY.search(text) and text.count("`") % 2 == 0
        start, lead = previous if leans and previous else (sentence.start(), "")
        if usable and (lead or not leans) and len(lead + text) <= LONGEST:
            for item in items(text):
                stem = f"{lead}{text[: item.start]}{BLANK}{text[item.end :]}"
                if _is_the_point(item, text) and not _gives_away(stem, item.text):
                    evidence = paragraph[start : sentence.end()]
                    question = _worded(stem, item.kind)
                    yield Fact(item.text, item.kind, stem, question, evidence, paragraph)
        previous = (sentence.start(), f"{text} ") if usable and not leans else None


def _in_example(paragraph: str, code: str, evidence: str) -> Iterator[Fact]:
    """A purpose, "To list the packages:", with the one command or setting that serves it."""
    last = _tidied(_SENTENCE.findall(paragraph)[-1]) if paragraph.strip() else ""
    last = _ORDER.sub(lambda verb: f"To {verb[0].lower()}", _BY_THIS_EXAMPLE.sub(".", last))
    purpose = _AIM.fullmatch(last)
    lines = re.findall(r"^\$ (.+)", code, re.M) or code.splitlines()
    if not purpose or _LEANS.search(last) or _POINTS_AWAY.search(last):
        return
    names = set(_ASSIGNED.findall(code))
    # A plain word there is as often a name that the example's author chose.
    if len(names) == 1 and not (name := names.pop()).isalpha():
        kind, stem = "variable" if name.isupper() else "setting", f"To {purpose[1]}, set `{BLANK}`."
        if not _gives_away(stem, name):
            yield Fact(name, kind, stem, _worded(stem, kind), evidence, evidence)
        return
    if len(lines) != 1:
        return
    line = lines[0]
    command, flags = command_in(line), re.findall(rf"(?<!\S){FLAG}(?!\w)", line)
    if not command or len(flags) > 1 or len(content_words(purpose[1])) < 2:
        return
    if flags:
        answer, kind, asked = flags[0], "flag", f"flag of `{command}`"
        stem = f"To {purpose[1]}, run `{line.replace(answer, BLANK, 1)}`."
    elif re.search(r" -|[|=@<>\"']", line) or len(line.split()) > len(command.split()) + 1:
        return  # the point is in its arguments
    else:
        answer, kind, asked = command, "command", "command"
        stem = f"To {purpose[1]}, run `{BLANK}`."
    if not _gives_away(stem, answer):
        question = f"Which {asked} do you use to {purpose[1]}?"
        yield Fact(answer, kind, stem, question, evidence, evidence)


def _tidied(sentence: str) -> str:
    """Without its examples, and without the words that tie it to its neighbours."""
    text = _SPARE.sub("", sentence).rstrip(":,. ")
    return (
        f"{text[:1].upper() if re.match('(?:to|the|use|if|you) ', text) else text[:1]}{text[1:]}."
    )


def _is_the_point(item: Item, text: str) -> bool:
    before, after = text[: item.start], text[item.end :]
    if before.count("(") > before.count(")") or _LISTED_BEFORE.search(before):
        return False
    if _LISTED_AFTER.match(after) or len(content_words(re.sub("`[^`]*`", "", text))) < _CONTEXT:
        return False
    if re.search(rf"{FLAG},? (?:or |and )?$", before) or re.match(r",? (?:or |and )?--", after):
        return False  # a list in plain text
    if re.search(r"\b(?:[Ii]f|[Ww]hen) you (?:use|run) (?:the )?`$", before):
        return False
    if item.kind in ("default", "value") or _RECOMMENDED.search(before):
        return True
    if item.kind == "file" and _USUAL_PLACE.match(before):
        return True
    # Many commands and files do any one thing, so only one that opens the sentence is its topic.
    subject = _SUBJECT.search(before)
    if subject and item.kind in ("command", "file"):
        opens = re.fullmatch(r"(?:The )?`", before) and not re.search(r"\b(?:will|also)\b", after)
        defined = re.match(r"` (?:file|directory) is (?:the|an?) ", after)
        return bool(opens and (defined or (item.kind == "command" and _ACTS.match(after))))
    return bool(subject and _ACTS.match(after) and not _SAYS_LITTLE.match(after))


def _gives_away(stem: str, answer: str) -> bool:
    """Whether other code in the stem spells it, as `TOOL_NO_CACHE` does `--no-cache`."""
    return any(
        contains(code, answer) or (len(words(code)) > 1 and contains(answer, code))
        for code in re.findall(r"`([^`]+)`", stem)
        if BLANK not in code
    )


def _worded(stem: str, kind: str) -> str:
    """As a user would ask it where that is safe, or else as a blank that says what it wants."""
    name = _NAMES.get(kind, kind)
    for template in _PURPOSES:
        if kind not in ("default", "value") and (found := template.fullmatch(stem)):
            return f"Which {name} do you use to {found['purpose']}?"
    return stem if kind == "default" else f"{stem} (Which {name}?)"
