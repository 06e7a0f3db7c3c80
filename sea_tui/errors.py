"""Errors that reach a person as a message, never as a traceback."""

import os


class SeaError(Exception):
    """Work failed for a reason that the message names, with the remedy.

    `folder` is that of the run which the work left behind, if it left one.
    """

    exit_status = 1

    def __init__(self, *args: object, folder: os.PathLike[str] | None = None) -> None:
        super().__init__(*args)
        self.folder = folder


class BadInput(SeaError):
    """A file, flag or setting cannot be used."""

    exit_status = 2


class BadSetting(BadInput):
    """`field` names the config key or the form's field to mend, such as "testee.url"."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class RunFailed(SeaError):
    """An engine could not go on. What it recorded stands, and the run can be resumed."""


class GateFailed(SeaError):
    """A retest did not pass its gate."""
