"""What an audit's documents can supply. It is slow to load, so the screens call it `apart`."""

from sea_tui.models.estimate import Supply
from sea_tui.store.config import Table, to_settings


def supply(config: Table) -> Supply | None:
    """`config` is resolved already. It raises `BadInput` for a scope that matches nothing."""
    from sea_tui.engine.supply import supply_of

    return supply_of(to_settings(config))
