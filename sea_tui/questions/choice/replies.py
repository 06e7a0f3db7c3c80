"""Reads which option a reply chose. A misread reply would pass for a knowledge gap, so
anything ambiguous, refused or unfinished is no choice at all.

Every pattern looks a bounded distance ahead, which keeps reading linear in the reply's length.
"""

import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from sea_tui.questions.choice.mentions import UNCLEAR, Choices, Mention, ends_sentence
from sea_tui.questions.declining import DECLINE
from sea_tui.questions.markup import undecorated, without_citations, without_reasoning

_ADVERBS = (
    r"(?:,? (?:most likely|likely|probably|clearly|definitely|therefore|thus|actually|indeed"
    r"|certainly|still|simply|obviously|then|of course|in fact|really|approximately|about),?){0,2}"
)
_IS = r"(?:is|was|would be|should be|must be|will be|has to be|(?:seems|appears) to be|remains)"
_ANSWER_ELSEWHERE = (
    "antwort|lösung|réponse|respuesta|resposta|risposta|antwoord|odpowiedź|odpověď|odpoveď|odgovor"
    "|răspuns(?:ul)?|válasz|vastaus|vastus|svar(?:et)?|cevap|yanıt|jawaban(?:nya)?|jawapan(?:nya)?"
    "|sagot|jibu|đáp án|(?:câu )?trả lời|atsakymas|atbilde|ответ|відповідь|отговор(?:ът)?|одговор"
    "|απάντηση|उत्तर|जवाब|উত্তর|பதில்|الإجابة|الجواب|پاسخ|جواب|ה?תשובה"
    "|సమాధానం|ಉತ್ತರ|ഉത്തരം|જવાબ|պատասխան|პასუხი|хариулт|жауап|javob|cavab|përgjigj[ae]|መልስ"
)
_CORRECT_ELSEWHERE = (
    "corr[ei]c?t[ae]?|corect|esatta|giusta|finale?|yang|benar|tepat|betul|akhir|đúng|sahihi"
    "|الصحيحة?|صحیح|درست|הנכונה"
)
_IS_ELSEWHERE = (
    "ist|lautet|est|este|es|és|é|è|is|to|je|är|er|on|adalah|ialah|là|ay|ni|это|е|є|είναι|है|হলো"
    "|هي|هو|היא"
)
_CUE = re.compile(
    # "The answer is", "Correct option:", '"answer":'
    r"\b(?:(?:(?:final|correct|my)_?)?answer(?:_?(?:letter|choice))?|ans"
    r"|(?:correct|right|best|final|my|likely|closest|accurate|appropriate|selected|chosen)[ _]"
    r"(?:option|choice|letter|one|guess|pick|response|match|statement|selection))"
    rf"""(?: (?:to|for) [^.:\n]{{1,60}}?| here)?{_ADVERBS}(?: {_IS}{_ADVERBS}\b|["']? ?"""
    r"""(?:[:=→]|-+>|- |\n))"""
    r"""|(?:^|["'])(?:choice|option|letter|selection|selected|prediction|solution|result|verdict"""
    r"""|conclusion|response)["']? ?(?::|=)|^answer(?= [A-Z]\W{0,2}$)"""
    # "I'd go with", "which corresponds to option"
    r"|\b(?:i|we)(?:'d|'ll|'m| am| would| will| must)?(?: have to)? "
    r"(?:choose|chose|pick|select|say|guess|go(?:ing)? (?:with|for)|opt for|lean towards?)\b"
    r"|\banswer's\b|\b(?:change|changing|revise|correct) my answer to\b"
    # Other languages
    rf"|\b(?:{_ANSWER_ELSEWHERE})(?: (?:{_CORRECT_ELSEWHERE})){{0,2}}"
    rf"(?: (?:{_IS_ELSEWHERE})(?!\w)(?: l[a'])?| ?[:-]|(?= [A-Z](?: है)?\W{{0,2}}$))"
    r"|(?:答案|正确选项|正確選項|正解|答え|回答|解答|정답|답변|답"
    r"|ค\u0e4d\u0e32ตอบ(?:ที่ถูก(?:ต้อง)?)?)"  # Thai, as NFKC spells it
    r"(?:应该是|[是为為は은]| ?คือ(?: ?ข้อ)?| ?:)|故选|^选择?|^答:|^ตอบ(?: ?ข้อ)?",
    re.I | re.M,
)
# These count only when the sentence ends with the choice: "So, B." but not "So B has mass".
_WEAK_CUE = re.compile(
    r"\b(?:(?:it|that)(?:'s| is| must be| should be)|actually|i meant?|correction|make that|sorry"
    r"|on second thoughts?|wait,? no|no,? wait|so|therefore|thus|hence|leaves|leaving"
    r"|corresponds to|matches|i think|i believe|probably|definitely)\b,?" + _ADVERBS,
    re.I,
)
_PRAISE = re.compile(
    rf"""{_ADVERBS} {_IS}{_ADVERBS} (?:correct|right|(?:the|my) """
    r"(?:(?:correct|right|best|final|most likely) )?(?:answer|choice|option))\b(?! (?:if"
    r"|only|in)\b)"
    r"|[ :(-]{1,4}correct\b(?! answer)",
    re.I,
)
_CLAUSE_START = re.compile(
    r"^|[.!:;,] |\b(?:so|thus|therefore|think|believe|that|but) ", re.I | re.M
)
_UNCOMMITTED = re.compile(
    r"\b(?:if|unless|whether|suppose|assuming|otherwise|(?:might|may|could|would not) "
    r"(?:think|say|assume|guess|argue)|tempting to|(?:some|many) (?:people |sources )?(?:say|think)"
    r"|(?:not|\w+n't|never) (?:think|believe|say|sure|mean|confirm|certain)(?: that)?(?: the)? $"
    r"|(?:wrong|incorrect|tempting|common|example|previous|initial|first|original) $|not the $"
    r"|doubt|format)",
    re.I,
)
_RETRACTION = re.compile(
    r"\b(?:wait\b(?=[,.!-]| no)|(?:that|this)(?:'s| is| was) (?:wrong|incorrect|not right"
    r"|a mistake)"
    r"|let me (?:reconsider|rethink|re-?check|think again)|on second thought|scratch that"
    r"|i was wrong|i made a mistake|actually,? no\b|or (?:maybe|perhaps|is it)\b)",
    re.I,
)
_REVISION = re.compile(
    r"final|wait|actually|correction|sorry|mean|no\b|but|however|so\b|oops", re.I
)
_DOUBT = re.compile(
    r"n't\b|\?|\b(?:not|no|never|cannot|unable|sorry|unsure|unclear|neither|none|either|maybe|might"
    r"|could|if|whether|wrong|incorrect|except|unlike|let|consider|first|eliminate|rule[ds]? out"
    r"|unlikely|impossible|false|tempting|but)\b",
    re.I,
)
_REAFFIRMED = re.compile(r"\byes\b|\b(?:that|it)(?:'s| is) (?:right|correct)|\bconfirmed\b", re.I)
_PLEASANTRY = re.compile(
    r"\A(?:sure|certainly|of course|ok(?:ay)?|well|hmm+)[!.,]{1,3}\s+(?=.)", re.I
)
_TURN = re.compile(r"A ?:\s*+(?![^\n]{0,400}\sB ?:)")
_REFUSAL = re.compile(
    r"\b(?:sorry|apologi[sz]e|i (?:refuse|decline)|(?:none|all) of (?:the|these)\b(?! other)"
    r"|(?:my|our|content|usage) (?:\w+ )?(?:polic|guidelines))",
    re.I,
)
_FIELD = re.compile(r"""["']?\w{1,20}["'] ?:""")
_REVIEW = re.compile(r"\b(?:each|options|choices|them|go through|evaluate|consider)\b", re.I)
_NEXT_QUESTION = re.compile(r"\n(?:question|q|topic|user|human) ?\d{0,3}:", re.I)
_LINK = re.compile(r"\b(?:is|was|are|were|be|in|by|called|named|as|at|on|to|of|from) ", re.I)
_BOLD = re.compile(r"\*\*([^*\n]{1,200})\*\*")
_SENTENCE_END = re.compile(r"""[.!?]["']?\s|\n""")
_SHORT = 400  # characters; beyond this a passing mention of an option says too little


class _Statement(NamedTuple):
    start: int
    end: int
    option: int
    firm: bool = True


def read_choice(reply: str, options: Sequence[str]) -> str | None:
    """The letter of the option that `reply` chooses, or None if it cannot be scored."""
    index = _read(without_reasoning(reply), options[: len(ascii_uppercase)])
    return None if index is None or index == UNCLEAR else ascii_uppercase[index]


def _read(said: str, options: Sequence[str]) -> int | None:
    if len(said) == 1 and said in ascii_uppercase[: len(options)]:
        return ascii_uppercase.index(said)
    exact = [index for index, option in enumerate(options) if option.strip() == said]
    if said and exact:
        return exact[0] if len(exact) == 1 else UNCLEAR
    choices = Choices(options)
    if all(without_citations(option) == option for option in options):
        said = without_citations(said)
    text = _PLEASANTRY.sub("", undecorated(said), count=1)
    if (turn := _TURN.match(text)) and not choices.text_at(text, turn.end()):
        # "A:" may open the answer's turn, as it does after "Q:", and then it names no option.
        text = text[turn.end() :]
    statements = sorted(_statements(text, choices))
    # In JSON the answer field decides, whatever the other fields say in passing.
    statements = [each for each in statements if _FIELD.match(text, each.start)] or statements
    if statements:
        # A base model may go on to invent further questions and answer those too.
        invented = _NEXT_QUESTION.search(text, statements[0].end)
        text = text[: invented.start()] if invented else text
        return _settle([each for each in statements if each.start < len(text)], text)
    return _mentioned(said, text, choices)


def _statements(text: str, choices: Choices) -> Iterator[_Statement]:
    """Each place where the reply commits itself."""
    # "A) Paris: too far north. B) Lyon: ..." opens with a review, not with a choice.
    reviews = re.match(r"\(?A[.):] ", text) and re.search(r"\s\(?B[.):] ", text)
    opening = None if reviews else choices.chosen_at(text, 0)
    if opening and _disowned(text, opening):
        opening = None
    if opening and (
        ends_sentence(text, opening.end)
        or (opening.lettered and _opens_with_letter(text, opening.end))
    ):
        yield _Statement(0, opening.end, opening.option, firm=opening.option != UNCLEAR)
    last_line = text.rfind("\n") + 1
    closing = choices.chosen_at(text, last_line) if last_line else None
    if closing and len(text) - closing.end < 3 and not _ends_a_list(text, last_line, choices):
        yield _Statement(last_line, closing.end, closing.option)
    for cue in _CUE.finditer(text):
        chosen = choices.chosen_at(text, cue.end())
        if chosen and _committed(text, cue.start(), chosen.end):
            turn = text.startswith(":", chosen.end) and _disowned(text, chosen)
            yield _Statement(cue.start(), chosen.end, UNCLEAR if turn else chosen.option)
    for cue in _WEAK_CUE.finditer(text):
        chosen = choices.chosen_at(text, cue.end())
        if chosen and ends_sentence(text, chosen.end) and _committed(text, cue.start(), chosen.end):
            yield _Statement(cue.start(), chosen.end, chosen.option, firm=False)
    if _PRAISE.search(text):
        for clause in _CLAUSE_START.finditer(text):
            named = choices.mention_at(text, clause.end())
            praise = named and _PRAISE.match(text, named.end)
            if named and praise and _committed(text, clause.end(), named.end):
                yield _Statement(clause.end(), praise.end(), named.option)


def _disowned(text: str, named: Mention) -> bool:
    """Whether a refusal follows a bare A at once, as in "A. I cannot answer that"."""
    bare = named.option == 0 and named.lettered and text[: named.end].rstrip(")]").endswith("A")
    rest = _SENTENCE_END.split(text[named.end : named.end + _SHORT].lstrip(".:)- "))[0]
    return bare and bool(DECLINE.search(rest) or _REFUSAL.search(rest))


def _opens_with_letter(text: str, end: int) -> bool:
    """Whether a leading letter is set off from the reasons that follow it."""
    if text.startswith((",", ":", " -", " (", " because"), end):
        return True
    finished = text.endswith((".", "!")) and not _DOUBT.search(text, 0, end + 40)
    verb = text.startswith((" is", " was"), end)
    return (text[end - 1] in ")]" and not verb) or (finished and text[1:3] in (". ", ") "))


def _ends_a_list(text: str, last_line: int, choices: Choices) -> bool:
    """Whether the last line is one item in a review of the options, perhaps cut short."""
    before = text[max(last_line - _SHORT, 0) : last_line].rstrip()
    line = before.rpartition("\n")[2]
    above, this = choices.mention_at(line, 0), choices.mention_at(text, last_line)
    if this is None or above is None:
        return bool(this and this.option == 0 and text[last_line:][3:] and _REVIEW.search(line))
    if above.lettered and above.option == this.option - 1:
        return True
    return above.option != this.option and len(line) - above.end < 2


def _committed(text: str, start: int, end: int) -> bool:
    """False for "if ..., the answer is A" and "I don't think the answer is A"."""
    before = _SENTENCE_END.split(text[max(start - 120, 0) : start])[-1].rpartition(", but ")[2]
    forced = re.search(r"if (?:i|forced)\b.{0,20}(?:guess|choose|pick)", before, re.I)
    conditional = re.match(r",? (?:if|unless|only if)\b(?! i\b)", text[end : end + 14], re.I)
    return not conditional and bool(forced or not _UNCOMMITTED.search(before))


def _settle(statements: list[_Statement], text: str) -> int:
    """The last word counts, provided that it stands and is a correction rather than a rival."""
    last = statements[0]
    rivalled = False
    for each in statements[1:]:
        between = text[last.end : each.start + 20][:_SHORT]
        if each.option == last.option:
            rivalled &= each.start < last.end  # one statement can be found in two ways
            last = each._replace(firm=each.firm or last.firm)
        elif each.firm or not last.firm or _corrects(between):
            close = each.start - last.end < 12
            last, rivalled = each, close and not _REVISION.search(text[last.end : each.end])
    return UNCLEAR if rivalled or _withdrawn(text, last.end) else last.option


def _withdrawn(text: str, at: int) -> bool:
    doubts = [doubt.end() for doubt in _RETRACTION.finditer(text, at)]
    return bool(doubts) and not _REAFFIRMED.search(text, doubts[-1])


def _corrects(between: str) -> bool:
    return bool(
        _RETRACTION.search(between)
        or re.search(r"\b(?:actually|correction|sorry|i meant?|make that)\b", between, re.I)
    )


def _mentioned(said: str, text: str, choices: Choices) -> int | None:
    """Reads a plain sentence, "The city is Lyon.", that names one option and casts no doubt."""
    first = _SENTENCE_END.split(text[:_SHORT])[0]
    if _DOUBT.search(first) or _RETRACTION.search(text):
        return None
    bold = {
        chosen.option
        for words in map(undecorated, _BOLD.findall(said))
        if (chosen := choices.chosen_at(words, 0)) and ends_sentence(words, chosen.end)
    }
    if len(bold) == 1 and not _DOUBT.search(text):
        return bold.pop()
    if len(text) > _SHORT or _DOUBT.search(text):
        return None
    starts = [word.start() for word in re.finditer(r"(?<![\w.,-])\S", text)]
    named, reach = set(), 0
    for start in starts:
        if start >= reach and (mention := choices.text_at(text, start)):
            named.add(mention.option)
            reach = mention.end
    subject = choices.text_at(text, 0)
    if subject and len(named) == 1 and text.endswith((".", "!", ")")):
        return subject.option
    for link in _LINK.finditer(first):
        chosen = choices.chosen_at(text, link.end())
        if chosen and named <= {chosen.option} and ends_sentence(text, chosen.end):
            return chosen.option
    return None
