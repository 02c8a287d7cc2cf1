"""Usage: main.py BUILD [--building | PAGE...]

Tests the manual against the program in BUILD, as `make install` installs it. A page that adds source files
needs its own build, so --building runs those pages, and only those.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import layers
import references
from pages import Page, read_manual
from run_page import OutdatedPageError, PageRunner

SOURCES = ["bench", "models", "reference", "reports", "suite", "tools"]


def install_program(build: Path, prefix: Path):
    environment = {"PATH": os.environ["PATH"], "PREFIX": str(prefix)}
    subprocess.run(["tools/install", "install", build], env=environment, stdout=subprocess.DEVNULL, check=True)
    os.environ["PATH"] = f"{prefix}/bin:{os.environ['PATH']}"
    os.environ["PKG_CONFIG_PATH"] = f"{prefix}/lib/pkgconfig:{os.environ.get('PKG_CONFIG_PATH', '')}"


def create_user_directory(directory: Path, build: Path):
    shutil.copytree("suite/tests/docs/reader", directory)
    shutil.copytree("suite/examples/engine", directory / "engine", dirs_exist_ok=True)
    shutil.copy("build/tables/ggx_ltc_1.dds", directory / "engine/ltc_1.dds")
    shutil.copy("build/tables/ggx_ltc_2.dds", directory / "engine/ltc_2.dds")
    (directory / "materials").mkdir()
    for name in ("chalk.c", "clay.c"):
        shutil.copy(directory / "my_brdf.c", directory / "materials" / name)
    for name in SOURCES:
        (directory / name).symlink_to(Path(name).resolve())
    (directory / "build").mkdir()
    (directory / "build/kernels").symlink_to(".")
    for artifact in [build / "shadecheck", *build.glob("*.a")]:
        (directory / "build" / artifact.name).symlink_to(artifact.resolve())


def copy_tree(directory: Path):
    for name in SOURCES:
        shutil.copytree(name, directory / name)
    for name in ("Makefile", "VERSION"):
        shutil.copy(name, directory)
    # The copies are newer than their sources, so the unoptimized build does not fit them again.
    shutil.copytree("build/tables", directory / "build/tables", copy_function=shutil.copy)


def adds_to_source(page: Page) -> bool:
    return any(block.path.split("/")[0] in SOURCES for block in page.blocks)


def run_page_blocks(page: Page, build: Path, directory: Path) -> Iterator[str]:
    if adds_to_source(page):
        copy_tree(directory)
    else:
        create_user_directory(directory, build)
    runner = PageRunner(directory, adds_to_source(page))
    for block in page.blocks:
        try:
            if block.should_run:
                runner.run_block(block)
        except OutdatedPageError as error:
            yield f"{page.path}:{block.line}: {error}"


def find_errors(build: Path, arguments: list[str], work_directory: Path) -> Iterator[str]:
    should_build = arguments == ["--building"]
    install_program(build, work_directory / "prefix")
    pages = [Page(Path(name)) for name in arguments] if arguments and not should_build else read_manual()
    if not arguments:
        yield from references.find_omissions(pages)
        yield from layers.find_include_errors()
        yield from layers.find_call_cycles(build)
    for page in pages:
        if not should_build:
            yield from (f"{page.path}: {error}" for error in references.find_page_errors(page))
        if page.blocks and adds_to_source(page) == should_build:
            print("running", page.path, flush=True)
            yield from run_page_blocks(page, build, work_directory / page.path.stem)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work_directory:
        errors = list(find_errors(Path(sys.argv[1]), sys.argv[2:], Path(work_directory)))
    sys.exit("\n".join(errors) or 0)
