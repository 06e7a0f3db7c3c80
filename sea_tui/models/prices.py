from sea_tui.models.registry import price_of as price_of
