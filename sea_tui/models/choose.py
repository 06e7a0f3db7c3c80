from sea_tui.models.registry import open_model as open_model
