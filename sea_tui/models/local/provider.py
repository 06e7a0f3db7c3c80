"""`hf:NAME`"""

from sea_tui.models.credentials import refuse_secrets
from sea_tui.models.pricing.price import by_the_call
from sea_tui.models.provider import Provider, Terms

LOCAL = Provider(
    "hf:NAME",
    "a local Hugging Face model",
    opens="sea_tui.models.local.model:LocalModel",
    terms=lambda _: Terms("this computer", by_the_call(0, "runs on this computer"), private=True),
    check=refuse_secrets,
)
