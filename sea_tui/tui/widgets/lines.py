"""The one way by which outside text reaches the screen, and the styles that it can take."""

from collections.abc import Sequence

from textual.content import Content

from sea_tui.plain import one_line, plain

BAD = "$text-error"
GOOD = "$text-success"
WARNING = "$text-warning"
ACCENT = "$text-primary"
MUTED = "$text-muted"
HEADING = f"bold {ACCENT}"

LONGEST = 20_000  # characters; wrapping more than this would hold up a frame
BLANK = Content("")


def safe(text: str, style: str = "", longest: int = LONGEST) -> Content:
    """`text` as it stands: never read as markup, with no escape sequence, and of bounded length."""
    content = Content.styled(plain(text[:longest]), style)
    if len(text) > longest:
        return content.append_text(f" … and {len(text) - longest:,} more characters", MUTED)
    return content


def safe_line(text: str, style: str = "") -> Content:
    """`safe`, for a place that holds one line."""
    return Content.styled(one_line(text[:1000]), style)


def named(name: str, value: str) -> Content:
    """A figure after its muted name."""
    return Content.assemble((f"{name} ", MUTED), value)


def sentences(phrases: Sequence[str]) -> str:
    """One a line, each with a capital."""
    return "\n".join(each[:1].upper() + each[1:] for each in phrases)


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with `right` at its end. `left` gives way."""
    if not right:
        return left.truncate(width, ellipsis=True)
    right = right.truncate(width, ellipsis=True)
    room = width - right.cell_length - 1
    return left.truncate(room, ellipsis=True, pad=True) + " " + right if room > 0 else right


def fit(parts: Sequence[Content | None], width: int, gap: str = "  ") -> Content:
    """As many of `parts` as one line holds. The first is always there."""
    first, *others = [part for part in parts if part] or [BLANK]
    for part in others:
        if first.cell_length + len(gap) + part.cell_length <= width:
            first = first.append_text(gap, MUTED if gap.strip() else "") + part
    return first


def wrap(content: Content, width: int, lead: Content | str = "") -> list[Content]:
    """Lines of at most `width` cells, with the later ones hanging under `lead`."""
    lead = Content(lead) if isinstance(lead, str) else lead
    first, *others = content.wrap(max(2, width - lead.cell_length)) or [BLANK]
    return [lead + first, *(line.pad_left(lead.cell_length) for line in others)]


def section(title: str, width: int) -> list[Content]:
    return [BLANK, *wrap(Content.styled(title, HEADING), width)]


def bar(used: float, held: float, cells: int) -> Content:
    full = min(cells, round(used * cells))
    pending = min(cells - full, max(1, round(held * cells) - full)) if held > used else 0
    rest = cells - full - pending
    return Content.assemble(("█" * full + "▒" * pending, "$primary"), ("░" * rest, MUTED))
