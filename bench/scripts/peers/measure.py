"""Usage: measure.py BUILD [KERNEL...]

Times the kernels against their peers, checks that all outputs agree, and prints Markdown tables.
Each time is the minimum of many short, interleaved repetitions, which makes it robust to load.
The repetitions span several processes, since a kernel can be five times slower throughout one.
"""

import json
import resource
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import geometric_mean

import mitsuba_peer
import numpy as np
from mitsuba_peer import Launch
from native import Call, Libraries, call_floor, call_ours, call_peer
from workload import ARG, DIRECTION, KERNELS, PDF, VALUE, Kernel, Rows, create_denormal_inputs, create_inputs

PROCESS_COUNT = 5
ROUND_COUNT = 60  # per process
ROUNDS_PER_LAUNCH = 5  # tracing takes Mitsuba far longer than the kernel that is timed
BEYOND_CACHE_ITEM_COUNT = 1 << 24
CHEAP_KERNELS = ("lambert_eval", "lambert_sample", "schlick_fresnel", "dielectric_fresnel", "ward_eval")
PEERS = ("ISPC", "Auto-vectorised", "Mitsuba")


@dataclass
class Benchmark:
    kernel: Kernel
    has_own_mitsuba: bool = False
    # By implementation. A peer has one variant per set of flags that gives correct outputs.
    variants: dict[str, list[Call | Launch]] = field(default_factory=dict)


@dataclass
class Result:
    kernel: Kernel
    has_own_mitsuba: bool
    best: dict[str, float]  # ns per item, by implementation

    def get_speedup(self, *names: str) -> float:
        return min(self.best[name] for name in names) / self.best["Ours"]


def outputs_match(kernel: Kernel, theirs: Rows, ours: Rows) -> bool:
    """Requires 99% of the items to match, since textbook formulas suffer some cancellation."""
    # Mitsuba approximates Beckmann's masking and the coat's mean reflectance with fits.
    tolerance = 1e-2 if kernel.model in ("beckmann", "coated_diffuse") else 1e-3
    close = np.abs(theirs - ours) <= tolerance * np.maximum(np.abs(ours), 0.01)
    return bool(np.mean(close.all(axis=0)) >= 0.99)


def compute_our_outputs(libraries: Libraries, kernel: Kernel, inputs: Rows) -> Rows:
    return call_ours(libraries, kernel, inputs).outputs[: kernel.stores].copy()


def mitsuba_matches(libraries: Libraries, benchmark: Benchmark, theirs: Rows) -> bool:
    kernel, inputs = benchmark.kernel, create_inputs(benchmark.kernel)
    ours = compute_our_outputs(libraries, kernel, inputs)
    if kernel.entry == "eval" and benchmark.has_own_mitsuba:
        ours *= np.abs(inputs[ARG + 2])
    if kernel.entry != "sample":
        return outputs_match(kernel, theirs, ours)
    # Mitsuba maps u to directions differently, so its samples are checked against our eval and pdf.
    inputs[ARG:] = theirs[DIRECTION:]
    value = compute_our_outputs(libraries, replace(kernel, entry="eval"), inputs)[0] * np.abs(inputs[ARG + 2])
    pdf = compute_our_outputs(libraries, replace(kernel, entry="pdf"), inputs)[0]
    smooth = (theirs[VALUE] > 0) & (theirs[DIRECTION] != -inputs[0])
    expected = np.stack([value[smooth] / np.maximum(pdf[smooth], 1e-30), pdf[smooth]])
    same_mean = abs(theirs[VALUE].mean() / ours[VALUE].mean() - 1) < 0.05
    return same_mean and outputs_match(kernel, theirs[[VALUE, PDF]][:, smooth], expected)


def create_benchmark(libraries: Libraries, kernel: Kernel) -> Benchmark:
    inputs, own = create_inputs(kernel), mitsuba_peer.get_builtin_trace(kernel)
    ours, benchmark = compute_our_outputs(libraries, kernel, inputs), Benchmark(kernel, own is not None)
    sharp = replace(kernel, parameters=kernel.sharp_parameters)
    benchmark.variants = {
        "Ours": [call_ours(libraries, kernel, inputs)],
        "Floor": [call_floor(libraries, kernel, inputs)],
        "Underflow": [call_ours(libraries, sharp, inputs)],
        "Denormal": [call_ours(libraries, kernel, create_denormal_inputs(kernel))],
    }
    for name, builds in {**libraries.textbook, "Adapter": [libraries.scalar]}.items():
        if hasattr(builds[0], kernel.name):
            calls = (call_peer(libraries, item[kernel.name], kernel, inputs) for item in builds)
            benchmark.variants[name] = [c for c in calls if outputs_match(kernel, c.outputs[: len(ours)], ours)]
    if trace := own or mitsuba_peer.get_textbook_trace(kernel):
        launch = Launch(trace, kernel)
        benchmark.variants["Mitsuba"] = [launch] if mitsuba_matches(libraries, benchmark, launch.outputs) else []
    for name, variants in benchmark.variants.items():
        if not variants:
            raise SystemExit(f"{kernel.name}: {name} does not match the kernel's outputs")
    return benchmark


def run_benchmarks(benchmarks: list[Benchmark], rounds: int) -> list[Result]:
    variants = [item for benchmark in benchmarks for group in benchmark.variants.values() for item in group]
    for round_index in range(rounds):
        for variant in variants:
            if isinstance(variant, Call) or round_index % ROUNDS_PER_LAUNCH == 0:
                variant.repeat()
    return [
        Result(
            benchmark.kernel,
            benchmark.has_own_mitsuba,
            {name: min(item.best for item in group) for name, group in benchmark.variants.items()},
        )
        for benchmark in benchmarks
    ]


def run_in_cache(build: Path, kernels: list[Kernel]) -> list[Result]:
    libraries = Libraries(build)
    return run_benchmarks([create_benchmark(libraries, kernel) for kernel in kernels], ROUND_COUNT)


def run_in_processes(build: Path, kernels: list[Kernel]) -> list[Result]:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        runs = [pool.submit(run_in_cache, build, kernels).result() for _ in range(PROCESS_COUNT)]
    return [
        replace(
            results[0],
            best={name: min(result.best[name] for result in results) for name in results[0].best},
        )
        for results in zip(*runs, strict=True)
    ]


def print_table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    lines = [list(headings), ["---" for _ in headings], *rows]
    print("", *("| " + " | ".join(line) + " |" for line in lines), "", sep="\n")


def format_times(result: Result, *names: str) -> list[str]:
    cells = [f"{result.best[name]:#.3g}" if name in result.best else "" for name in names]
    return [f"`{result.kernel.name}`", *cells]


def report_textbook(results: list[Result]) -> None:
    columns = ("Ours", "Floor", *PEERS, "Scalar")
    rows = ([*format_times(result, *columns), f"{result.get_speedup(*PEERS):.2f}×"] for result in results)
    print_table(("ns per item", *columns, "Lead over the fastest"), rows)
    print(f"Geometric mean of the leads: {geometric_mean(r.get_speedup(*PEERS) for r in results):.2f}×.")
    for result in results:
        if "Adapter" in result.best:
            print(
                f"Scalar GGX with our algebra takes {result.best['Adapter']:#.3g} ns, "
                f"{result.get_speedup('Adapter'):.1f}× the kernel's time."
            )


def report_all(results: list[Result]) -> None:
    rows = (
        [*format_times(result, "Ours", "Floor", "Mitsuba"), f"{result.get_speedup('Mitsuba'):.2f}×"]
        if result.has_own_mitsuba
        else [*format_times(result, "Ours", "Floor"), "", ""]
        for result in results
    )
    print_table(("ns per item", "Ours", "Floor", "Mitsuba", "Lead"), rows)
    max_slowdown = max(max(result.get_speedup("Underflow"), result.get_speedup("Denormal")) for result in results)
    print(f"Underflowing or denormal inputs take any kernel at most {max_slowdown:.2f}× its usual time.")


def report_beyond_cache(libraries: Libraries, kernels: list[Kernel]) -> None:
    rows = []
    for kernel in kernels:
        inputs, benchmark = create_inputs(kernel, BEYOND_CACHE_ITEM_COUNT), Benchmark(kernel)
        benchmark.variants["Ours"] = [call_ours(libraries, kernel, inputs)]
        benchmark.variants["Floor"] = [call_floor(libraries, kernel, inputs)]
        (result,) = run_benchmarks([benchmark], 12)
        rows.append([*format_times(result, "Ours", "Floor"), f"{1 / result.get_speedup('Floor') - 1:+.0%}"])
    print_table((f"ns per item, of {BEYOND_CACHE_ITEM_COUNT:,}", "Ours", "Floor", "Distance"), rows)


def report_chi_square(build: Path) -> None:
    alpha = 0.3
    overrides = [f"--set={value}" for value in (f"alpha_x={alpha}", f"alpha_y={alpha}", "r0=1")]
    command = [str(build / "shadecheck"), "check", "ggx", *overrides, "--jobs=1", "--json=-"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    (views,) = (c["cases"] for c in result["subjects"][0]["checks"] if c["id"] == "sample-density")
    print(
        f"On GGX at alpha {alpha}, Mitsuba's chi-square test takes "
        f"{mitsuba_peer.time_chi_square_test(alpha) * 1e3:.0f} ms of CPU for one view.\n"
        f"`shadecheck check` takes {seconds * 1e3:.0f} ms for all its checks at {views} views."
    )


def main(build: Path, names: list[str]) -> None:
    if unknown := set(names) - {kernel.name for kernel in KERNELS}:
        raise SystemExit(f"no such kernel: {', '.join(sorted(unknown))}")
    kernels = [kernel for kernel in KERNELS if kernel.name in names or not names]
    results = run_in_processes(build, kernels)
    if textbook := [result for result in results if "ISPC" in result.best]:
        report_textbook(textbook)
    report_all(results)
    if not names:
        report_beyond_cache(Libraries(build), [item for item in kernels if item.name in CHEAP_KERNELS])
        report_chi_square(build)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
