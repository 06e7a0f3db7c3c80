"""`hf:NAME`"""

import json
from pathlib import Path

from sea_tui.audit.settings import ModelSettings
from sea_tui.models.base import name_of
from sea_tui.models.credentials import refuse_secrets
from sea_tui.models.pricing.price import by_the_call
from sea_tui.models.provider import Provider, Terms


def _blindness(settings: ModelSettings) -> str:
    """By its config, if that is already here. Otherwise it shows when the model is loaded."""
    from huggingface_hub import try_to_load_from_cache

    name = name_of(settings)
    path = Path(name).expanduser() / "config.json"
    try:
        found = path if path.exists() else try_to_load_from_cache(name, "config.json")
        config = json.loads(Path(str(found)).read_bytes())
    except (OSError, ValueError):
        return ""
    sees = any(word in json.dumps(config) for word in ("vision", "image", "visual"))
    return "" if sees else "it is a language model"


LOCAL = Provider(
    "hf:NAME",
    "a local Hugging Face model",
    opens="sea_tui.models.local.model:LocalModel",
    terms=lambda _: Terms("this computer", by_the_call(0, "runs on this computer"), private=True),
    check=refuse_secrets,
    blind=_blindness,
)
