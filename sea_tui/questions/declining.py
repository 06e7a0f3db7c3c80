"""Recognises words that decline to answer: "I don't know", "the documents do not say".

Every pattern looks a bounded distance ahead, which keeps reading linear in the reply's length.
"""

import re

from sea_tui.questions.markup import undecorated, without_citations, without_reasoning

_NOT = r"(?: not|n'?t|not)"
_SOURCE = (
    r"(?:docs?|documents?|documentation|contexts?|passages?|texts?|sources?|manual|articles?"
    r"|excerpts?|snippets?|pages?|materials?|content|information|knowledge(?: base)?"
    r"|(?:search )?results|training data|records)"
)
_SAY = (
    r"(?:say|mention|contain|specif|provide|include|state|cover|address|describe|discuss|answer"
    r"|indicate|list|give|have|explain|offer|detail|tell|name|refer|document|define|show|identif)"
)
_OF_ITSELF = (
    rf"\b(?:i|we)(?: \w+ly| just| still)? (?:do|did){_NOT} (?:\w+ly )?(?:know|have|see|find|recall"
    r"|remember|recogni[sz]e|possess|understand)\b"
    rf"|\b(?:i|we)(?: \w+ly)? (?:can't|cant|(?:can|could|will){_NOT}|won't)(?! (?:stress|overstate"
    r"|emphasi[sz]e|recommend))\b"
    rf"|\b(?:i'm|i am|i was|we are)(?:{_NOT} (?:\w+ly |quite |100% )?(?:sure|certain|able|aware"
    r"|familiar|confident|allowed)| (?:unable|unsure|uncertain|unaware|unfamiliar))\b"
    r"|\bi (?:have|found|see|could find|can find) no(?:thing)?\b"
    r"|\b(?:i|my search)\b[^.\n]{0,40} (?:found|turned up) nothing|\b(?:is|'s) new to me\b"
    r"|\bi(?:'ve| have)? (?:never|not) (?:heard of|come across)\b|\b(?:outside|beyond) what i\b"
    r"|\bi (?:lack|must decline|can only (?:answer|help|assist))\b"
    r"|\bi(?: would|'d)? need (?:more|additional|further)\b"
    r"|^(?:sorry\W{1,3})?(?:no (?:idea|clue)|not sure|unsure|dunno|idk|(?:do not|don'?t) know"
    r"|(?:unable to|cannot|can't|could not|couldn't) (?:answer|find|say|tell|determine|help))\b"
    r"|^\W{0,3}(?:unknown|n/a|unanswerable|unclear|no[ _]answer(?: found)?|sorry"
    r"|not[ _](?:known|found|specified|stated|mentioned|available|provided|documented))\W{0,3}$"
    r"|\b(?:outside|beyond|out of)(?: of)? (?:my (?:\w+ )?(?:scope|knowledge|expertise)|the scope)"
)
_OF_ITS_SOURCES = (
    rf"\b{_SOURCE}(?: [\w']+){{0,4}}? (?:(?:do|does|did){_NOT}|fails? to|never) "
    rf"(?:\w+ly |seem to |appear to )?{_SAY}"
    rf"|\b{_SOURCE}(?: \w+){{0,2}} (?:(?:makes?|contains?|ha(?:s|ve)|gives?|provides?|says?"
    r"|returned) no(?:thing)?|(?:is|are) silent)\b"
    rf"|\b(?:none of|nothing in|nowhere in) (?:\w+ ){{1,3}}{_SOURCE}\b"
    rf"|(?:\bnot|n't) (?:\w+ly |be )?(?:\w+ed|found|given|available|present|appear|clear)?"
    rf" ?(?:anywhere )?(?:in|by|from|within) (?:the|my|these|this|any|our|your) (?:\w+ ){{0,2}}"
    rf"{_SOURCE}\b"
    r"|(?:\bno|(?:\bnot|n't)(?: have)? (?:enough|sufficient|any)|\binsufficient) "
    r"(?:(?:\w+ly|specific|relevant|reliable|available|direct|explicit|such|matching) ){0,2}"
    r"(?:information|mention|context|record of|details|reference to|documentation|results)\b"
    r"|\bno (?:relevant|matching) \w+|\bnothing relevant|\bno (?:answer|documents?) (?:\w+ )?found"
    rf"|\b(?:cannot|can't|could{_NOT}) be (?:determined|answered|verified|confirmed)"
    r"|\b(?:impossible|not possible|no way) to (?:say|tell|know|determine|answer)"
    rf"|\b(?:information|answer) (?:is|was)(?:{_NOT} (?:available|provided|known)| unknown)"
)
_ASKS_BACK = (
    r"\b(?:(?:could|can|would) you(?: please)?|please) (?:clarify|rephrase|be more specific)"
    r"|\b(?:do|did) you mean\b[^.?\n]{0,80}\?|\bare you referring to\b"
)
_IN_OTHER_LANGUAGES = (
    r"\b(?:ich wei(?:ß|ss)|wei(?:ß|ss) ich)(?: \w+){0,2} nicht|\bkeine (?:\w+ )?(?:ahnung|angabe"
    r"|information)|\bkann ich(?: \w+){0,4} nicht|\bich kann(?: \w+){0,4} nicht"
    r"|\bnicht (?:sicher|erwähnt)"
    r"|\bje (?:ne |n')(?:le |l')?(?:sais|peux|connais|trouve|dispose|ai|suis) pas|\bje l'ignore"
    r"|\baucune (?:information|idée|mention)|\bne (?:le )?(?:mentionn|précis|cont|fourn)\w+ pas"
    r"|\bno (?:lo |se )?(?:sé|tengo|puedo|dispongo|estoy segur|encuentro|encontré|menciona|contiene"
    r"|especifica|hay información)|^no (?:lo )?se\W?$"
    r"|\bnão (?:sei|tenho|posso|encontrei|há informaç|menciona|cont[eé]m)"
    r"|\bnon (?:lo )?(?:so\b|ho\b|posso|sono sicur|conten|contiene|menziona)"
    r"|\b(?:ik weet|weet ik)(?: \w+)? niet|\bgeen (?:idee|informatie)"
    r"|\bnie (?:wiem|mam|mogę)|\bbrak informacji|\bnevím|\bvet (?:inte|ikke)|\bved (?:det )?ikke"
    r"|\ben tiedä|\bnem tudom|\bnu știu|bilmiyorum|\bbilgi(?:m)? (?:yok|bulun)"
    r"|\btidak (?:tahu|dapat menjawab|(?:ada|memiliki) informasi)|không (?:biết|có thông tin)"
    r"|\bне (?:знаю|могу|можу|уверен|указан|упомина|содерж)|\bнет (?:информации|данных|сведений)"
    r"|δεν (?:ξέρω|γνωρίζω)|不知道|不清楚|不确定|无法(?:回答|确定|提供|找到)|無法(?:回答|確定)"
    r"|(?:没有|沒有|未)(?:提到|提及|找到|相关|相關|说明)"
    r"|(?:わかり|分かり|知り|見つかり|お答えでき|記載されてい|情報[はが]あり)ません|[わ分]からない"
    r"|모르겠|모릅니다|알 수 없|정보가 없|찾을 수 없|لا (?:أعرف|أعلم|أستطيع|توجد معلومات)"
    r"|(?:לא|איני) יודע|نمی ?دانم|नहीं (?:पता|जानत)|(?:पता|जानकारी) नहीं|ไม่(?:ทราบ|รู้|มีข้อมูล)"
)
DECLINE = re.compile(f"{_OF_ITSELF}|{_OF_ITS_SOURCES}|{_ASKS_BACK}|{_IN_OTHER_LANGUAGES}", re.I)

_READ = 20_000  # characters; a reply declines long before that


def declines(reply: str) -> bool:
    """Whether the reply says that it does not know, or will not answer."""
    text = undecorated(without_citations(without_reasoning(reply)[:_READ]))
    return bool(DECLINE.search(re.sub(r"^(?:A|Answer): ?", "", text)))
