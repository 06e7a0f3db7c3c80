"""When a hosted model will stop being served."""

import inspect
import re
from datetime import date

_ANNOUNCED = re.compile(r'- ((?:"[^"]+",? ?)+): Announced shutdown date: (\d{4}-\d\d-\d\d)')


def shutdown_warning(name: str, listed: object) -> str | None:
    """`listed` is the endpoint's own `shutdown_date`, which outranks the SDK's."""
    try:
        day, source = date.fromisoformat(str(listed)[:10]), "the endpoint"
    except ValueError:
        if (known := _known_to_the_sdk(name)) is None:
            return None
        day, source = known, "OpenAI"
    left = (day - date.today()).days
    when = f"{day}, in {left} days" if left > 1 else str(day)
    return (
        f"{source} gives the shutdown date of {name} as {when}; no retest can reach it after that"
    )


def _known_to_the_sdk(name: str) -> date | None:
    """The SDK keeps its dates only in the text under its list of models."""
    from openai.types.shared import chat_model

    notes = " ".join(inspect.getsource(chat_model).split())
    days = (day for names, day in _ANNOUNCED.findall(notes) if f'"{name}"' in names)
    return next(map(date.fromisoformat, days), None)
