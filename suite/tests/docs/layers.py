"""Checks the source tree's dependencies against the table in docs/architecture.md, and for cycles."""

import graphlib
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

PAGE = Path("docs/architecture.md")
ALL_DIRECTORIES = "any"


def read_listed_dependencies() -> dict[str, set[str]]:
    rows = re.findall(r"^\| `(\S+/)` \|.*\| (.*) \|$", PAGE.read_text(encoding="utf-8"), re.M)
    directory_by_name = {Path(directory).name: directory for directory, _ in rows}
    return {
        directory: {ALL_DIRECTORIES}
        if cell == ALL_DIRECTORIES
        else {directory_by_name.get(name, name) for name in cell.split(", ") if name != "none"}
        for directory, cell in rows
    }


def find_cycle(graph: dict[str, set[str]]) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter({node: edges - {node} for node, edges in graph.items()}).prepare()
    except graphlib.CycleError as error:
        yield "dependency cycle: " + " <- ".join(error.args[1])


def find_include_errors() -> Iterator[str]:
    """Reports each include that the table does not list, and each listed dependency that is unused."""
    listed = read_listed_dependencies()

    def find_row(path: str) -> str | None:
        return max((directory for directory in listed if path.startswith(directory)), key=len, default=None)

    used = defaultdict(set)
    for top_directory in sorted({directory.split("/")[0] for directory in listed}):
        for source in sorted(Path(top_directory).rglob("*.[ch]")):
            row = find_row(str(source))
            if not row:
                yield f"{PAGE}: no row for {source}"
                continue
            text = source.read_text(encoding="utf-8").replace("<shadecheck.h>", '"suite/include/shadecheck.h"')
            for header in re.findall(r'^#include "(.*)"', text, re.M):
                dependency = find_row(header) if Path(header).exists() else row
                used[row].add(dependency)
                if not listed[row] & {dependency, ALL_DIRECTORIES} and dependency != row:
                    yield f"{source}: by {PAGE}, {row} may not include {header}"
    for row, dependencies in listed.items():
        for dependency in sorted(dependencies - used[row] - {ALL_DIRECTORIES}):
            yield f"{PAGE}: {row} lists {dependency}, but includes nothing from it"
    yield from find_cycle(listed)


def find_call_cycles(build: Path) -> Iterator[str]:
    """Reports source files that call each other's functions. A registry of descriptors is data, and is exempt."""
    source_by_object = {}
    for object_file in (build / "obj").rglob("*.o"):
        source = object_file.relative_to(build / "obj").with_name(object_file.name.split(".")[0] + ".c")
        if source.exists() and not source.is_relative_to("suite/tests"):
            source_by_object[str(object_file)] = str(source)
    symbols = subprocess.check_output(["nm", "--portability", "--print-file-name", *source_by_object], text=True)
    definitions, references = {}, defaultdict(set)
    for object_file, name, kind in re.findall(r"^(.*): (\S+) ([TU]) ", symbols, re.M):
        if kind == "T":
            definitions[name] = source_by_object[object_file]
        else:
            references[source_by_object[object_file]].add(name)
    yield from find_cycle(
        {source: {definitions[name] for name in names if name in definitions} for source, names in references.items()}
    )
