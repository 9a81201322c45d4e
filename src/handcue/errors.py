"""The errors that users are meant to read."""

from importlib import import_module
from types import ModuleType

from handcue.redaction import redacted


class HandcueError(Exception):
    """Bad input. The message is one line that names the file and the cause, and holds no password."""

    def __init__(self, message: str = "") -> None:
        super().__init__(redacted(message))


class ClipError(HandcueError):
    """One clip cannot be used; the others of its batch still can."""


class ModelError(HandcueError):
    """A model file is missing, damaged or too new."""


class NotFittedError(HandcueError, ValueError, AttributeError):
    """A recogniser was used before `fit`. It has the same two bases as scikit-learn's."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the command that installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise HandcueError(
            f'{error.name} is not installed: run pip install ".[{extra}]" in the handcue checkout'
        ) from error
