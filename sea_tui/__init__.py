"""sea finds what a language model does not know. Only the names in `__all__` are public."""

__version__ = "0.1.0"

# Every command imports this package first, so it loads nothing until asked, not even `typing`.
_HOMES = {
    "BadInput": "errors",
    "Base": "api.bases",
    "CallFault": "models.base",
    "GateFailed": "errors",
    "Panel": "api.panel",
    "Plugin": "models.systems.plugin",
    "Run": "api.run",
    "RunFailed": "errors",
    "SeaError": "errors",
    "build_index": "api.bases",
    "check_models": "api.doctor",
    "compare_runs": "api.analyses",
    "grade": "questions.open.grading",
    "list_runs": "api.run",
    "open_base": "api.bases",
    "open_panel": "api.panel",
    "open_run": "api.run",
    "preview": "api.previews",
    "read_choice": "questions.choice.replies",
    "resume_run": "api.running",
    "resume_run_async": "api.running",
    "run_audit": "api.running",
    "run_audit_async": "api.running",
    "run_panel": "api.panels",
    "run_retest": "api.running",
    "run_retest_async": "api.running",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sea_tui.api.analyses import compare_runs as compare_runs
    from sea_tui.api.bases import Base as Base
    from sea_tui.api.bases import build_index as build_index
    from sea_tui.api.bases import open_base as open_base
    from sea_tui.api.doctor import check_models as check_models
    from sea_tui.api.panel import Panel as Panel
    from sea_tui.api.panel import open_panel as open_panel
    from sea_tui.api.panels import run_panel as run_panel
    from sea_tui.api.previews import preview as preview
    from sea_tui.api.run import Run as Run
    from sea_tui.api.run import list_runs as list_runs
    from sea_tui.api.run import open_run as open_run
    from sea_tui.api.running import resume_run as resume_run
    from sea_tui.api.running import resume_run_async as resume_run_async
    from sea_tui.api.running import run_audit as run_audit
    from sea_tui.api.running import run_audit_async as run_audit_async
    from sea_tui.api.running import run_retest as run_retest
    from sea_tui.api.running import run_retest_async as run_retest_async
    from sea_tui.errors import BadInput as BadInput
    from sea_tui.errors import GateFailed as GateFailed
    from sea_tui.errors import RunFailed as RunFailed
    from sea_tui.errors import SeaError as SeaError
    from sea_tui.models.base import CallFault as CallFault
    from sea_tui.models.systems.plugin import Plugin as Plugin
    from sea_tui.questions.choice.replies import read_choice as read_choice
    from sea_tui.questions.open.grading import grade as grade
else:
    __all__ = list(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__():
        return [*globals(), *_HOMES]
