"""The life cycle that Tagger and Definer share."""

import os
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, TypedDict

from axiomine._process import Process, StrPath, create_closed_error
from axiomine._runtime import get_default_command

#: The value of a repeatable option.
type Paths = StrPath | Iterable[StrPath]


class ProcessOptions(TypedDict, total=False):
    #: The arguments that run axiomine. Default: Node and the bundled script.
    command: Sequence[StrPath] | None
    #: The directory against which relative paths are resolved. Default: the current one when the process starts.
    cwd: StrPath | None
    #: The maximum number of seconds to wait for one response, after which the process is killed. Default: none.
    timeout: float | None


class Client:
    """Owns one process. A copy made by `pickle` or `fork` starts its own on first use."""

    def __init__(
        self,
        arguments: Sequence[str],
        /,
        *,
        command: Sequence[StrPath] | None = None,
        cwd: StrPath | None = None,
        timeout: float | None = None,
        **options: Any,
    ) -> None:
        self._arguments = [*arguments, *format_flags(options)]
        self._command = None if command is None else _list_values(command)
        self._cwd = cwd
        self._timeout = timeout
        self._reset_process()
        self._get_process()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_process", "_start_locks")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._reset_process()

    @property
    def pid(self) -> int:
        """The id of the Node process."""
        return self._get_process().pid

    def close(self) -> None:
        """Stops the process. Pending and later calls raise AX544."""
        self._is_closed = True
        if self._process is not None:
            self._process.close()

    def _reset_process(self) -> None:
        self._process: Process | None = None
        self._is_closed = False
        # By pid, since a lock that is held during a fork is never released in the child.
        self._start_locks: dict[int, threading.Lock] = {}

    def _get_process(self) -> Process:
        with self._start_locks.setdefault(os.getpid(), threading.Lock()):
            if self._is_closed:
                raise create_closed_error()
            if self._process is None or self._process.is_inherited:
                command = self._command or get_default_command()
                self._process = Process([*command, "stdio", *self._arguments], self._cwd, self._timeout)
                weakref.finalize(self, self._process.close)
            return self._process


def format_flags(options: Mapping[str, Any]) -> list[str]:
    """Converts keyword arguments to command-line flags, which the process validates."""
    flags = []
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            flags.append(flag)
        elif value is not None and value is not False:
            flags.extend(f"{flag}={item}" for item in _list_values(value))
    return flags


def _list_values(value: object) -> list[str]:
    items = value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    return [os.fsdecode(item) if isinstance(item, os.PathLike | bytes) else str(item) for item in items]
