"""Errors that reach a person as a message, never as a traceback."""


class SeaError(Exception):
    """Work failed for a reason that the message names, with the remedy."""

    exit_status = 1


class BadInput(SeaError):
    """A file, flag or setting cannot be used."""

    exit_status = 2
