from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput
from sea_tui.models.address import OPENAI_URL as OPENAI_URL
from sea_tui.models.address import base_url as base_url
from sea_tui.models.address import default_url as default_url
from sea_tui.models.address import is_loopback as is_loopback
from sea_tui.models.address import query as query
from sea_tui.models.address import same_origin as same_origin


def split_name(model: str) -> None:
    """Only for the form, until it uses the registry."""
    if not model.partition(":")[2].strip():
        raise BadInput(f"unknown model {model!r}: write openai:NAME or hf:NAME")


def is_endpoint(settings: ModelSettings) -> bool:
    return settings.model.strip().startswith("openai:")
