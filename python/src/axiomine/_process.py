"""One `axiomine stdio` process. src/cli/stdio/protocol.ts specifies its requests and responses."""

import contextlib
import io
import itertools
import json
import logging
import os
import queue
import struct
import subprocess
import tempfile
import threading
import warnings
import weakref
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, cast

from axiomine.errors import AxiomineError, AxiomineWarning, ProcessError, _rename_options

type StrPath = str | os.PathLike[str]

_FRAME_PREFIX = struct.Struct("<4sII")
_FRAME_MAGIC = b"AXM1"
#: The id of the response that follows start-up, and of an error that ends the process.
_SESSION_ID = 0
_EXIT_TIMEOUT_SECONDS = 5
_MAX_QUOTED_LOG_LENGTH = 2000

_logger = logging.getLogger("axiomine")
_processes: "weakref.WeakSet[Process]" = weakref.WeakSet()


class Response(NamedTuple):
    result: Any
    body: bytearray


class Process:
    """Sends requests from any thread, and resolves a future with each response.

    Only its two threads use the pipes, so a KeyboardInterrupt never leaves a partial message. `close` takes no lock
    that those threads hold, because the garbage collector may call it from one of them.
    """

    def __init__(self, arguments: Sequence[str], cwd: StrPath | None, timeout: float | None) -> None:
        """Starts the process, and waits until it has loaded its models."""
        self._timeout = timeout
        self._owner_pid = os.getpid()
        self._request_ids = itertools.count(_SESSION_ID + 1)
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        ready: Future[Response] = Future()
        self._pending = {_SESSION_ID: ready}
        self._failure: AxiomineError | None = None
        # The process appends to the file, so reading it here does not move the position at which it writes.
        self._log = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._log_offset = 0
        self._log_lock = threading.Lock()
        try:
            self._child = subprocess.Popen(
                arguments,
                bufsize=0,
                cwd=cwd,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                # Ctrl-C then interrupts only the call. The process exits at the end of its standard input.
                start_new_session=True,
            )
        except OSError as error:
            self._log.close()
            raise ProcessError._from_description(
                "AX541", f"The process cannot start: {error}. Check `command` and `cwd`."
            ) from None
        self._stdin = cast(io.FileIO, self._child.stdin)
        self._stdout = cast(io.FileIO, self._child.stdout)
        _processes.add(self)
        try:
            threading.Thread(target=self._write_requests, name="axiomine-writer", daemon=True).start()
            threading.Thread(target=self._read_responses, name="axiomine-reader", daemon=True).start()
            self.settings: dict[str, Any] = self.get_response(ready).result
        except BaseException:
            self.close()
            raise

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def is_inherited(self) -> bool:
        """Whether this object was copied from a parent by `fork`."""
        return self._owner_pid != os.getpid()

    def submit_request(self, method: str, parameters: Mapping[str, Any]) -> Future[Response]:
        request_id = next(self._request_ids)
        line = json.dumps({"id": request_id, "method": method, "parameters": parameters}, separators=(",", ":"))
        future = self._pending[request_id] = Future[Response]()
        if self._failure is None:
            self._requests.put(f"{line}\n".encode())
        else:
            self._fail_pending(self._failure)
        return future

    def get_response(self, future: Future[Response]) -> Response:
        """Waits for `future`, and issues the warnings that the process has printed."""
        if self.is_inherited:
            raise ProcessError._from_description(
                "AX544", "The iterator was started before a fork. Create another in the child process."
            )
        try:
            error = future.exception(self._timeout)
        except TimeoutError:
            error = ProcessError._from_description(
                "AX543", f"The process did not respond in {self._timeout} s, and was killed. Increase `timeout`."
            )
            self._fail_pending(error)
            self.close()
        if error is not None:
            # Several calls may share one failure, and each needs its own traceback.
            raise type(error)(*error.args)
        self._forward_log()
        return future.result()

    def send_request(self, method: str, parameters: Mapping[str, Any]) -> Response:
        return self.get_response(self.submit_request(method, parameters))

    def close(self) -> None:
        """Kills the process, which has no state to save, and fails the pending requests."""
        if self.is_inherited:
            return
        self._fail_pending(create_closed_error())
        self._child.kill()
        self._wait_for_exit()
        self._log.close()

    def _wait_for_exit(self) -> int | None:
        try:
            return self._child.wait(_EXIT_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            return None

    def _fail_pending(self, error: AxiomineError) -> None:
        """Fails the pending requests and all later ones. The first `error` is retained."""
        self._failure = self._failure or error
        self._requests.put(None)
        with contextlib.suppress(KeyError):
            while True:
                self._pending.popitem()[1].set_exception(self._failure)

    def _write_requests(self) -> None:
        # The reader reports the cause of a broken pipe.
        with contextlib.suppress(OSError), self._stdin:
            for request in iter(self._requests.get, None):
                remaining = memoryview(request)
                while remaining:
                    remaining = remaining[self._stdin.write(remaining) :]

    def _read_responses(self) -> None:
        with self._stdout:
            try:
                while True:
                    self._dispatch_response()
            except AxiomineError as error:
                self._fail_pending(error)
            except EOFError:
                self._fail_pending(self._create_exit_error())
            except Exception as error:
                self._fail_pending(_create_process_failure(f"The response cannot be read: {type(error).__name__}."))
        self._child.kill()
        self._wait_for_exit()

    def _dispatch_response(self) -> None:
        magic, header_length, body_length = _FRAME_PREFIX.unpack(self._read_bytes(_FRAME_PREFIX.size))
        if magic != _FRAME_MAGIC:
            raise _create_process_failure(
                "The process's standard output is not a response; check `command` and NODE_OPTIONS."
            )
        header = json.loads(self._read_bytes(header_length))
        body = self._read_bytes(body_length)
        if "error" in header and header["id"] == _SESSION_ID:
            raise AxiomineError._from_json(header["error"])
        future = self._pending.pop(header["id"], None)
        if future is None:
            return
        if "error" in header:
            future.set_exception(AxiomineError._from_json(header["error"]))
        else:
            future.set_result(Response(header["result"], body))

    def _read_bytes(self, length: int) -> bytearray:
        content = bytearray(length)
        remaining = memoryview(content)
        while remaining:
            byte_count = self._stdout.readinto(remaining)
            if not byte_count:
                raise EOFError
            remaining = remaining[byte_count:]
        return content

    def _create_exit_error(self) -> ProcessError:
        status = self._wait_for_exit()
        if status is None:
            cause = "closed its standard output"
        else:
            cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        log = self._take_log().strip()[-_MAX_QUOTED_LOG_LENGTH:]
        return _create_process_failure(f"The process {cause}.", log)

    def _take_log(self) -> str:
        """Returns what the process has written to standard error since the previous call."""
        # ValueError: another thread has called `close`.
        with self._log_lock, contextlib.suppress(ValueError):
            self._log.seek(self._log_offset)
            content = self._log.read()
            self._log_offset += len(content)
            return content.decode(errors="replace")
        return ""

    def _forward_log(self) -> None:
        for line in self._take_log().splitlines():
            if line.startswith("warning: "):
                message = _rename_options(line.removeprefix("warning: "))
                warnings.warn(message, AxiomineWarning, skip_file_prefixes=(str(Path(__file__).parent),))
            else:
                _logger.info("%s", line)

    def _release_inherited_files(self) -> None:
        """Closes a forked child's copies of the pipes, which would keep the process alive after its owner exits."""
        for file in (self._stdin, self._stdout, self._log):
            file.close()
        # Popen otherwise warns that a process is still running.
        self._child.returncode = 0


def create_closed_error() -> ProcessError:
    return ProcessError._from_description("AX544", "The object is closed. Use it inside its `with` block.")


def _create_process_failure(description: str, log: str = "") -> ProcessError:
    suffix = f" Its standard error:\n{log}" if log else ""
    return ProcessError._from_description("AX542", f"{description} Create a new object to continue.{suffix}")


def _release_inherited_processes() -> None:
    for process in _processes:
        process._release_inherited_files()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_release_inherited_processes)
