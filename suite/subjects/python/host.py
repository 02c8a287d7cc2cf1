"""Runs a Python adapter for a shadecheck worker; python.c is the other side.

The command line holds the adapter's path, its parameter names, the entry point descriptions, and the
directories of its `path` declarations. A description is NAME:TYPES, with a letter for each argument:
v for a vector and s for a scalar. A request on descriptor 3 holds the entry point's index, the item
count and the output row count. The values are in the shared memory on descriptor 4. A reply is text
that starts with + on success and with - on an error.
"""

import mmap
import os
import select
import struct
import sys
import threading
import traceback
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

SOCKET, MEMORY = 3, 4
MAX_PARAMS, MAX_ITEMS, MAX_ARGUMENTS, MAX_REPLY = 64, 1024, 6, 8000
SAMPLE_ROW_COUNT = 8  # wi, weight, pdf and delta
REQUEST = struct.Struct("3I")


def send_reply(text: str) -> None:
    os.write(SOCKET, text.encode(errors="replace")[:MAX_REPLY])


try:
    import numpy as np
except ImportError as import_error:
    send_reply(
        f"-{sys.executable} has no NumPy ({import_error}); install the package python3-numpy "
        "or pip's numpy, or set PYTHON to an interpreter that has it"
    )
    sys.exit()


class InvalidOutputError(Exception):
    """An entry point returned a value of the wrong type or shape."""


def get_user_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if not frame.filename.startswith(("<string>", "<frozen"))]


def format_traceback(error: BaseException) -> str:
    exception = traceback.TracebackException.from_exception(error)
    exception.stack[:] = get_user_frames(error)
    return "".join(exception.format()).rstrip()


def format_error_summary(error: BaseException) -> str:
    if isinstance(error, InvalidOutputError):
        return str(error)
    frames = get_user_frames(error)
    location = f" at {os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""
    return f"raised {type(error).__name__}{location}: {' '.join(str(error).split())}"


def store_output(output: Any, rows: Any, label: str) -> None:
    """Copies `output` into its one or three `rows`, with broadcasting."""
    width, count = rows.shape
    values = np.asarray(output)
    if values.dtype.kind not in "fiub":
        raise InvalidOutputError(
            f"returned {label} as {type(output).__name__} of {values.dtype}; expected real numbers"
        )
    if values.shape == (width,):
        values = values[np.newaxis]
    if values.shape not in ((count, width), (count,), (count, 1), (1, width), (1,), ()):
        expected_shapes = "(n, 3) or (n,)" if width == 3 else "(n,)"
        raise InvalidOutputError(
            f"returned {label} with shape {values.shape} for n = {count}; expected {expected_shapes}"
        )
    rows[...] = values.T


class Adapter:
    def __init__(self, path: str, params: list[str], entries: list[str]) -> None:
        self.params, self.entries = params, entries
        memory = np.frombuffer(mmap.mmap(MEMORY, 0), np.float32)
        self.values = memory[:MAX_PARAMS]
        rows = memory[MAX_PARAMS:].reshape(-1, MAX_ITEMS)
        self.inputs = rows[: 3 * MAX_ARGUMENTS].reshape(MAX_ARGUMENTS, 3, MAX_ITEMS)
        self.outputs = rows[3 * MAX_ARGUMENTS :]

        # The adapter's own name could be that of a module that it imports, as with mitsuba.py.
        self.module = ModuleType("shadecheck_adapter")
        self.module.__file__ = path
        sys.modules[self.module.__name__] = self.module
        self.set_parameters()
        with open(path, "rb") as source:
            exec(compile(source.read(), path, "exec"), vars(self.module))

    def get_function_names(self) -> list[str]:
        return [name for name, value in vars(self.module).items() if callable(value)]

    def set_parameters(self) -> None:
        vars(self.module).update({name: float(self.values[i]) for i, name in enumerate(self.params)})

    def call_entry(self, entry_index: int, count: int, output_count: int) -> None:
        """Calls an entry point on the first `count` inputs, and stores its outputs."""
        name, argument_types = self.entries[entry_index].split(":")
        if name == "sc_setup":
            self.set_parameters()
            getattr(self.module, name, lambda: None)()
            return
        if count == 3:  # an output of shape (3,) could be three gray values or one color
            self.inputs[:, :, 3] = self.inputs[:, :, 2]
            count = 4
        inputs = self.inputs[: len(argument_types), :, :count].astype(np.float64)
        arguments = [inputs[k, 2] if kind == "s" else inputs[k].T for k, kind in enumerate(argument_types)]
        output = getattr(self.module, name)(*arguments)
        rows = self.outputs[:output_count, :count]
        if output_count != SAMPLE_ROW_COUNT:
            store_output(output, rows, "its output")
            return
        if not isinstance(output, (tuple, list)) or len(output) not in (3, 4):
            raise InvalidOutputError("must return (wi, weight, pdf) or (wi, weight, pdf, delta)")
        store_output(output[0], rows[0:3], "wi")
        store_output(output[1], rows[3:6], "the weight")
        store_output(output[2], rows[6:7], "the pdf")
        store_output(output[3] if len(output) == 4 else 0, rows[7:8], "delta")


def exit_with_worker() -> None:
    """Exits when the socket closes: the worker kills only its direct child, which may be `conda run`."""
    poller = select.poll()
    poller.register(SOCKET, select.POLLHUP)
    poller.poll()
    os._exit(0)


def main() -> None:
    threading.Thread(target=exit_with_worker, daemon=True).start()
    path, params, entries, *directories = sys.argv[1:]
    sys.argv = [path]
    # As for a script, the adapter's directory comes first, unless the adapter would shadow a module.
    adapter_directory, search_path = [os.path.dirname(path)], [*directories, *filter(None, sys.path)]
    shadowed_module = PathFinder.find_spec(os.path.splitext(os.path.basename(path))[0], search_path)
    sys.path[:] = search_path + adapter_directory if shadowed_module else adapter_directory + search_path
    try:
        adapter = Adapter(path, params.split(), entries.split())
    except BaseException as error:
        send_reply("-the module raised an exception:\n" + format_traceback(error)[100 - MAX_REPLY :])
        return
    send_reply("+" + " ".join(name for name in adapter.get_function_names() if name.lower().startswith("sc")))
    while request := os.read(SOCKET, REQUEST.size):
        entry_index, count, output_count = REQUEST.unpack(request)
        try:
            adapter.call_entry(entry_index, count, output_count)
        except BaseException as error:
            if count <= 1 and not isinstance(error, InvalidOutputError):
                print(format_traceback(error), file=sys.stderr)
            send_reply("-" + format_error_summary(error))
        else:
            send_reply("+")


main()
