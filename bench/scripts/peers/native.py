"""Builds and calls the compiled implementations: the library, the textbook and the lower bound."""

import ctypes as c
import subprocess
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from workload import ARG, CORNERS, DIRECTION, MATRIX, OUTPUT_ROWS, PDF, Kernel, Rows, allocate_rows

SOURCE_DIRECTORY = Path(__file__).parent
REPETITION_NS = 200_000  # short enough that many repetitions are not preempted


def _list_ispc_flags() -> list[list[str]]:
    """Lists the flag sets. Wider targets interleave registers; fast-math divides by Newton steps."""
    features = Path("/proc/cpuinfo").read_text().split()
    wider = ["avx2-i32x16"] if "avx2" in features else []
    if "avx512dq" in features:
        wider = ["avx512skx-i32x16", "avx512skx-i16x32", "avx512skx-i8x64"]
    return [
        ["-O3", "--pic", "--woff", "--opt=disable-assertions", f"--target={target}", *math_flags]
        for target in ("host", *wider)
        for math_flags in ([], ["--opt=fast-math", "--math-lib=fast"], ["--math-lib=fast"])
    ]


class Libraries:
    """The shared libraries of each implementation. A peer has one per set of compiler flags."""

    def __init__(self, build: Path) -> None:
        self._directory = build / "peers" / "libraries"
        self._directory.mkdir(exist_ok=True)
        archive = str(build / "kernels" / "libshadecheck_kernels.a")
        self.ours = self._link("ours", ["-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"])
        self.timer = self._compile_c("cc", "timer.c", ["-O2"])
        self.timer.time_calls.restype = c.c_double
        self.floor = self._compile_c("cc", "floor.c", ["-O2", "-march=native"])
        self.scalar = self._compile_c("cc", "scalar.c", ["-O2", "-fno-tree-vectorize"])
        self.ispc = build / "peers" / "ispc" / "bin" / "ispc"
        fast = ["-O3", "-march=native", "-ffast-math", "-fopenmp-simd"]
        self.textbook = {
            "ISPC": [
                self._compile([str(self.ispc), *flags], "textbook.ispc") for flags in _list_ispc_flags()
            ],
            "Auto-vectorised": [
                self._compile_c(
                    compiler, "textbook.c", [*fast, f"-mprefer-vector-width={width}", *flags]
                )
                for compiler, flags in (
                    ("gcc", []),
                    ("gcc", ["-mrecip=none"]),
                    ("clang-22", ["-fveclib=libmvec", "-Wno-pass-failed"]),
                )
                for width in (256, 512)
            ],
            "Scalar": [self._compile_c("cc", "textbook.c", ["-O2", "-fno-tree-vectorize"])],
        }

    def _compile_c(self, compiler: str, source: str, flags: list[str]) -> c.CDLL:
        return self._compile([compiler, "-c", "-fPIC", "-fno-math-errno", "-I.", *flags], source)

    def _compile(self, command: list[str], source: str) -> c.CDLL:
        output = self._directory / f"{source}-{zlib.crc32(' '.join(command).encode()):x}.o"
        source_mtime = max((SOURCE_DIRECTORY / name).stat().st_mtime for name in (source, "textbook.h"))
        if not output.exists() or output.stat().st_mtime < source_mtime:
            subprocess.run([*command, str(SOURCE_DIRECTORY / source), "-o", str(output)], check=True)
        return self._link(output.stem, [str(output)])

    def _link(self, name: str, inputs: list[str]) -> c.CDLL:
        """Links separately, since linking with -ffast-math sets flush-to-zero for the process."""
        path = str(self._directory.resolve() / f"{name}.so")
        subprocess.run(["cc", "-shared", "-Wl,-Bsymbolic", *inputs, "-lm", "-o", path], check=True)
        return c.CDLL(path)


class Call:
    """One function with its arguments, and the shortest time per item that it has taken."""

    def __init__(
        self, libraries: Libraries, function: object, arguments: Sequence[object], outputs: Rows
    ) -> None:
        self.outputs = outputs
        self._timer = libraries.timer.time_calls
        self._function = function
        self._arguments = arguments  # keeps the arrays alive while the function has their addresses
        self._words = (c.c_ssize_t * 5)(*(_to_word(argument) for argument in arguments))
        self.best = float("inf")
        self._call_count = 1
        self.repeat()

    def repeat(self) -> None:
        elapsed = self._timer(self._function, self._words, self._call_count)
        self.best = min(self.best, elapsed / self.outputs.shape[1])
        self._call_count = max(1, round(REPETITION_NS / elapsed))


def _to_word(argument: object) -> int:
    if isinstance(argument, np.ndarray):
        return int(argument.ctypes.data)
    assert isinstance(argument, int)
    return argument


@cache
def _get_outputs(count: int) -> Rows:
    """Returns the output rows that all implementations share, so that placement favors none."""
    return allocate_rows(OUTPUT_ROWS, count, skew=33)


def call_peer(libraries: Libraries, function: object, kernel: Kernel, inputs: Rows) -> Call:
    count, parameters = inputs.shape[1], np.array(kernel.parameters, np.float32)
    arguments = [parameters, inputs, _get_outputs(count), count, inputs.strides[0] // 4]
    return Call(libraries, function, arguments, _get_outputs(count))


def call_floor(libraries: Libraries, kernel: Kernel, inputs: Rows) -> Call:
    return call_peer(libraries, libraries.floor[f"floor_{kernel.loads}_{kernel.stores}"], kernel, inputs)


def call_ours(libraries: Libraries, kernel: Kernel, inputs: Rows) -> Call:
    """Passes sc_batch or sc_ltc_batch as an array of words, since each field is one word."""
    count = inputs.shape[1]
    input_rows, output_rows = [_to_word(row) for row in inputs], [_to_word(row) for row in _get_outputs(count)]
    if kernel.model == "ltc":
        fields = [count, *input_rows[MATRIX:CORNERS], 0, 0, 0, 4, *input_rows[CORNERS:], *[0] * 12, output_rows[0]]
        arguments = [np.array(fields, np.uintp), inputs]
    else:
        pdf = output_rows[PDF if kernel.entry == "sample" else 0]
        direction = output_rows[DIRECTION:] if kernel.entry == "sample" else output_rows[:3]
        fields = [count, *input_rows, *input_rows[ARG:], output_rows[0], 0, 0, pdf, *direction, 0, 0]
        arguments = [np.array(kernel.parameters, np.float32), np.array(fields, np.uintp), inputs]
    return Call(libraries, libraries.ours[f"sc_{kernel.name}"], arguments, _get_outputs(count))
