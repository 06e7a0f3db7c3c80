"""`sea doctor`: check each model of a config with one tiny call."""

import argparse
import asyncio
import sys

from sea_tui.audit.settings import ModelSettings, Settings, models_of
from sea_tui.cli import options
from sea_tui.errors import SeaError
from sea_tui.models.checkup import examine
from sea_tui.plain import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_models(parser)


def run(args: argparse.Namespace) -> int:
    return asyncio.run(_examine_all(options.settings_from(args)))


async def _examine_all(settings: Settings) -> int:
    status = 0
    examined: dict[str, ModelSettings] = {}
    for role, model in models_of(settings).items():
        _show(role, model.model)
        if twin := next((other for other, seen in examined.items() if seen == model), None):
            _show("", f"the same as the {twin}")
            continue
        examined[role] = model
        try:
            async for observation in examine(model, role):
                _show("", observation)
            _show("", "ok")
        except SeaError as error:
            _show("", "FAILED")
            print(f"sea: {role}: {one_line(str(error))}", file=sys.stderr)
            status = max(status, error.exit_status)
    return status


def _show(label: str, text: str) -> None:
    print(f"{label:<10}{one_line(text)}", flush=True)
