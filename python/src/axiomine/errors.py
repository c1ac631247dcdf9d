"""The exceptions and the warning category. docs/errors.md lists their codes."""

import re
from typing import Any, Self


class AxiomineError(Exception):
    """An error in the input or the options. Its message never quotes a note.

    Attributes:
        code: The stable code, such as "AX101".
        message: The location, the code, the description and the suggested fix.
        document_id: The id of the note that failed, or None if the error concerns no single note.
    """

    def __init__(self, code: str, message: str, document_id: Any = None) -> None:
        super().__init__(code, message, document_id)
        self.code = code
        self.message = message
        self.document_id = document_id

    def __str__(self) -> str:
        return self.message

    @classmethod
    def _from_description(cls, code: str, description: str) -> Self:
        return cls(code, f"{code} {description}")

    @classmethod
    def _from_json(cls, error: dict[str, str], document_id: Any = None) -> Self:
        return cls(error["code"], _rename_options(error["message"]), document_id)


class ProcessError(AxiomineError):
    """The Node process cannot start, has exited, has timed out or is closed."""


class AxiomineWarning(UserWarning):
    """A problem that does not stop the work, such as an unused column."""


def _rename_options(message: str) -> str:
    """Replaces each command-line flag with its keyword argument: `--id-column` becomes `id_column`."""
    return re.sub(r"(?<![^ '])--([a-z][a-z-]*)(?: <[^>]+>)?", lambda match: match[1].replace("-", "_"), message)
