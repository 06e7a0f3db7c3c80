"""A spreadsheet's number as its cell shows it: 0.15 as 15%, and 45356 as 2024-03-05."""

import re
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(General|[#0?][#0?,.]*)|(.)'
)
_SECTION = re.compile(r'((?:"[^"]*"|\\.|[^;])*+);')


def formatted(value: str, code: str, from_1904: bool = False) -> str:
    try:
        number = Decimal(f"{float(value):.15g}")
        if is_timedelta_format(code):
            minutes, seconds = divmod(round(number * 24 * 3600), 60)
            if "[h" not in code.lower():
                return (
                    f"{minutes}:{seconds:02}" if "[m" in code.lower() else f"{number * 86400:.0f}"
                )
            return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in code.lower())
        if is_date_format(code):
            return _moment(
                from_excel(float(value), MAC_EPOCH if from_1904 else WINDOWS_EPOCH), code
            )
        return _number(number, code)
    except (ValueError, ArithmeticError):
        return value


def _moment(moment: datetime | time, code: str) -> str:
    letters = re.sub(r'"[^"]*"|\[[^\]]*\]', "", code.lower())
    clock = "%H:%M:%S" if "s" in letters else "%H:%M" if "h" in letters else ""
    if isinstance(moment, time) or (clock and "d" not in letters and "y" not in letters):
        return moment.strftime(clock or "%H:%M")
    if set(letters) == {"d"} and len(letters) > 2:
        return moment.strftime("%A")
    if set(letters) == {"y"}:
        return moment.strftime("%Y")
    day = (
        "%Y-%m-%d" if "d" in letters and "y" in letters else "%d %B" if "d" in letters else "%B %Y"
    )
    return moment.strftime(f"{day} {clock}".strip())


def _number(number: Decimal, code: str) -> str:
    # The sections are for positive numbers, negative ones and zero. Only words set them apart.
    sections = _SECTION.findall(f"{code};")
    at = 1 if number < 0 else 2 if number == 0 else 0
    own = 0 < at < len(sections) and any(map(str.isalpha, _literal(sections[at])))
    tokens = _TOKEN.findall(sections[at if own else 0])
    digits = [token[3] for token in tokens if token[3]]
    words = _literal(sections[at if own else 0])
    if not digits and any(map(str.isalpha, words)) and not code.startswith(("[<", "[>", "[=")):
        return words
    if len(digits) != 1 or code.startswith(("[<", "[>", "[=")):
        return f"{number:f}"  # fractions, exponents and conditions: the value itself is still true
    shape, signs = digits[0], [token[4] for token in tokens]
    size = abs(number) * 100 ** signs.count("%") / 1000 ** (len(shape) - len(shape.rstrip(",")))
    if shape == "General":
        text = f"{size:f}"
    else:
        whole, _, decimals = shape.rstrip(",").partition(".")
        size = size.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP)
        text = f"{size:,f}" if "," in whole else f"{size:f}".zfill(whole.count("0"))
    shown = "".join(text if t[3] else "".join(t) for t in tokens).strip()
    signed = own and words != _literal(sections[0])  # by a word such as "debit"
    return "-" * (number < 0 and not signed) + shown


def _literal(section: str) -> str:
    """What a format shows besides the figures."""
    return "".join(token[0] + token[1] + token[4] for token in _TOKEN.findall(section)).strip()
