"""Warm worker processes, so that long native calls neither hold the window's GIL nor delay a cancel."""

from __future__ import annotations

import gc
import io
import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

from sa_desktop.core.notices import Refusal, out_of_memory
from sa_desktop.core.progress import SILENT, Cancelled, Progress

T = TypeVar("T")

HEARTBEAT = 0.05  # seconds between chances to cancel
MOST_WORKERS = 8


class Workers:
    """Runs module-level functions that take a `progress` keyword. Any thread may call it.

    A call blocks, and keeps calling its own `progress`: if that raises, the process is killed.
    """

    def __init__(self, size: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.size = size or min(cores, MOST_WORKERS)
        self._idle: list[_Worker] = []
        self._slots = threading.Semaphore(self.size)
        self._closed = False

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def warm(self, *modules: str) -> None:
        """Starts the processes ahead of need, and has them import these modules."""
        self._idle += [_Worker(modules) for _ in range(self.size - len(self._idle))]

    def run(
        self,
        function: Callable[..., T],
        *args: Any,
        progress: Progress = SILENT,
        shared: Sequence[object] = (),
    ) -> T:
        """Objects in `shared` that the outcome refers to come back as themselves, not as copies."""
        while not self._slots.acquire(timeout=HEARTBEAT):
            progress(0)
        try:
            worker = self._take()
            try:
                failure, value = worker.call(function, args, shared, progress, lambda: self._closed)
            except BaseException:
                worker.kill()
                raise
            self._idle.append(worker)
        finally:
            self._slots.release()
        if self._closed:
            self.close()
        if failure:
            raise value
        return value

    def map(self, function: Callable[..., T], items: Sequence[Any], progress: Progress = SILENT) -> list[T]:
        """The function of each item, in order, on all cores. The first failure ends the rest."""
        shares = [0.0] * len(items)
        failures: list[BaseException] = []

        def run(index: int) -> Any:
            def report(done: float, stage: str) -> None:
                if failures:
                    raise Cancelled
                shares[index] = done
                progress(sum(shares) / len(shares), stage)

            try:
                report(0, "")
                value = self.run(function, items[index], progress=Progress(report))
                shares[index] = 1
                return value
            except BaseException as failure:
                failures.append(failure)

        with ThreadPoolExecutor(self.size) as threads:
            try:
                values = list(threads.map(run, range(len(items))))
            except BaseException as interruption:
                failures.append(interruption)
        if failures:
            raise failures[0]
        return values

    def close(self) -> None:
        """Ends the idle processes, and cancels the calls in progress."""
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().kill()

    def _take(self) -> _Worker:
        if self._closed:
            raise Cancelled
        with suppress(IndexError):
            while not (worker := self._idle.pop()).process.is_alive():
                worker.kill()
            return worker
        return _Worker(())


class _Worker:
    def __init__(self, modules: Sequence[str]) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, modules), daemon=True)
        self.process.start()
        theirs.close()

    def call(
        self,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        shared: Sequence[object],
        progress: Progress,
        closed: Callable[[], bool],
    ) -> tuple[bool, Any]:
        """Whether the call failed, and its value or exception."""
        position: tuple[float, str] = (0.0, "")
        try:
            while not closed():
                progress(*position)
                if not self.pipe.poll(HEARTBEAT):
                    continue
                match _receive(self.pipe, shared):
                    case ("ready",):  # sending any earlier could block, where nothing can cancel
                        _send(self.pipe, (function, args, shared, progress.provisional is not None))
                    case ("progress", done, stage):
                        position = done, stage
                    case ("provisional", value) if progress.provisional:
                        progress.provisional(value)
                    case ("ended", failed, value):
                        return failed, value
        except (EOFError, OSError) as error:  # a plain OSError if it ends in mid-message
            raise Refusal(
                "worker-ended",
                "The calculation was ended by the system, most likely for lack of memory.",
                out_of_memory().notice.remedy,
            ) from error
        raise Cancelled

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.process.close()
        self.pipe.close()


def _serve(pipe: Any, modules: Sequence[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    for module in modules:
        import_module(module)
    gc.freeze()
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            _send(pipe, ("ready",))
            _answer(pipe)


def _answer(pipe: Any) -> None:
    function, args, shared, wants_provisional = _receive(pipe, ())
    last_report = 0.0

    def report(done: float, stage: str) -> None:
        nonlocal last_report
        if (now := time.monotonic()) - last_report > HEARTBEAT:
            last_report = now
            _send(pipe, ("progress", done, stage))

    def provisional(value: Any) -> None:
        _send(pipe, ("provisional", value), shared)

    try:
        value = function(*args, progress=Progress(report, provisional if wants_provisional else None))
        _send(pipe, ("ended", False, value), shared)
    except MemoryError:
        _send(pipe, ("ended", True, out_of_memory()))
    except (Refusal, OSError) as expected:
        _send(pipe, ("ended", True, expected))
    except Exception as error:
        failure = RuntimeError(f"{type(error).__name__}: {error}")
        failure.add_note(traceback.format_exc())
        _send(pipe, ("ended", True, failure))


def _send(pipe: Any, message: Any, shared: Sequence[object] = ()) -> None:
    """Arrays travel beside the pickle, one write each, so no long copy holds the GIL."""
    positions = {id(item): index for index, item in enumerate(shared)}
    arrays: list[pickle.PickleBuffer] = []

    class Referring(pickle.Pickler):
        def persistent_id(self, item: object) -> int | None:
            return positions.get(id(item))

    def keep_inside(array: pickle.PickleBuffer) -> bool:
        if not (small := array.raw().nbytes < 4096):
            arrays.append(array)
        return small

    stream = io.BytesIO()
    (Referring if shared else pickle.Pickler)(stream, 5, buffer_callback=keep_inside).dump(message)
    pipe.send((stream.getvalue(), [array.raw().nbytes for array in arrays]))
    for array in arrays:
        pipe.send_bytes(array.raw())


def _receive(pipe: Any, shared: Sequence[object]) -> Any:
    class Resolving(pickle.Unpickler):
        def persistent_load(self, index: int) -> object:
            return shared[index]

    pickled, sizes = pipe.recv()
    arrays = [bytearray(size) for size in sizes]
    for array in arrays:
        pipe.recv_bytes_into(array)
    return Resolving(io.BytesIO(pickled), buffers=arrays).load()
