"""Names a region by what defines it, and by the words that set its units apart from the base."""

import re
from collections import Counter

import numpy as np

from sea_tui.audit.events import Region
from sea_tui.audit.values import Passage
from sea_tui.questions.words import singular
from sea_tui.search.survey.frame import Frame
from sea_tui.search.survey.labels import Indices

_WORDS = 3
_READ = 30  # units, for their titles and for how a word is spelt
_COMMON = 0.15  # of the units have a word, for it to describe them


def name_of(frame: Frame, region: Region, ground: Indices) -> str:
    faces = [frame.face(unit) for unit in ground[:: 1 + len(ground) // _READ]]
    if faces[0].picture:
        return _of_pictures(region, faces)
    title, titled = Counter(face.title for face in faces).most_common(1)[0]
    if region.kind == "folder":
        return f"Pages in {region.value}"
    if region.kind == "category":
        return region.value
    if title and (region.kind == "document" or titled >= 0.7 * len(faces)):
        return title
    words = [region.value] if region.value else []
    for word in _telling(frame, ground):
        if len(words) < _WORDS and all(word[:5] != other[:5] for other in words):
            words.append(word)
    text = " ".join(face.text for face in faces)
    spelt = [_spelling(word, text) for word in words]
    if region.kind != "near":
        company = f" (often with {' and '.join(spelt[1:])})" if spelt[1:] else ""
        return f"About “{spelt[0]}”{company}"
    name = ", ".join(spelt)
    return f"{name[:1].upper()}{name[1:]} (such as {faces[0].title})" if name else f"Like {title}"


def _of_pictures(region: Region, faces: list[Passage]) -> str:
    if region.kind in ("label", "category"):
        return region.value
    counts = Counter(each.label or each.title for each in faces)
    titles = [title for title, _ in counts.most_common()]
    if len(titles) == 1:
        return titles[0]
    some = ", ".join(titles[:_WORDS]) + " and others" * (len(titles) > _WORDS)
    if region.kind == "near":
        return f"Pictures like {some}"
    word = _spelling(region.value, " ".join(f"{each.title} {each.text}" for each in faces))
    return f"Pictures with “{word}”: {some}"


def _telling(frame: Frame, ground: Indices) -> list[str]:
    inside = frame.labels.counts(ground) / len(ground)
    common = np.flatnonzero(inside >= _COMMON)
    lift = inside[common] * len(frame) / frame.labels.sizes[common]
    best = np.argsort(-inside[common] * np.log(lift), kind="stable")
    labels = (frame.labels.all[common[each]] for each in best if lift[each] > 2)
    return [label.value for label in labels if label.kind == "word"]


def _spelling(word: str, text: str) -> str:
    alike = re.findall(rf"\b{re.escape(word[:-1])}\w+", text, re.IGNORECASE)
    written = Counter(each for each in alike if word in (each.lower(), singular(each.lower())))
    return max(written, key=written.__getitem__, default=word)
