"""A spreadsheet's number as its cell shows it: 0.15 as 15%, and 45356 as 2024-03-05."""

import re
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(General|[#0?][#0?,.]*)|(.)'
)


def formatted(value: str, code: str, from_1904: bool = False) -> str:
    try:
        number = Decimal(f"{float(value):.15g}")
        if is_timedelta_format(code):
            return "{}:{:02}".format(*divmod(round(number * 24 * 60), 60))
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
    day = (
        "%Y-%m-%d" if "d" in letters and "y" in letters else "%d %B" if "d" in letters else "%B %Y"
    )
    return moment.strftime(f"{day} {clock}".strip())


def _number(number: Decimal, code: str) -> str:
    tokens = _TOKEN.findall(code.split(";")[0])
    digits = [token[3] for token in tokens if token[3]]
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
    return "-" * (number < 0) + "".join(text if t[3] else "".join(t) for t in tokens).strip()
