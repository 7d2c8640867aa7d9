"""The failures that users are told about."""

from importlib.util import find_spec


class SenttoolError(Exception):
    """Stops the command with exit status 2. The message gives the cause and the remedy."""


class UsageError(SenttoolError):
    """The options, or the options and the data, do not go together."""


class InputError(SenttoolError):
    """A file cannot be read, or its data cannot be used."""


class ModelError(SenttoolError):
    """A model folder is missing, damaged or of the wrong kind."""


class BadRecord(ValueError):
    """One record cannot be used. It keeps its place in the stream, and the rest goes on."""


class BrokenFile(ValueError):
    """The rest of a file cannot be read. One bad record says so, and the other files go on."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.line = line


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Name the install that provides `modules` if any is missing."""
    for module in modules:
        if find_spec(module) is None:
            raise UsageError(
                f"{purpose} needs {module}, which is not installed. "
                f"In senttool's source folder, run: pip install '.[{extra}]'"
            )
