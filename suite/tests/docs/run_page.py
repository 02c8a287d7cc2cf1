"""Runs a page's blocks in order, in a directory that holds the source tree and example user files."""

import math
import os
import re
import subprocess
from pathlib import Path

from pages import Block

NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")
ADAPTERS = {"c": ".c", "cpp": ".cpp", "glsl": ".glsl", "hlsl": ".hlsl", "python": ".py"}
# The statuses 1 and 3 of shadecheck are verdicts. Any other failure is an error in the page.
PRELUDE = """trap 'case $?:$BASH_COMMAND in [13]:shadecheck\\ * | [13]:build/shadecheck\\ *) ;;
    *) echo "failed: $BASH_COMMAND"; exit 1 ;; esac' ERR
"""
DISABLED_COMMANDS = "make() { :; }; sudo() { :; }; git() { :; }\n"


class OutdatedPageError(Exception):
    pass


def is_equivalent_line(shown: str, printed: str) -> bool:
    """Compares numbers with a tolerance, since they differ between instruction sets."""
    shown_parts, printed_parts = NUMBER.split(shown.rstrip()), NUMBER.split(printed.rstrip())
    return shown_parts[::2] == printed_parts[::2] and all(
        math.isclose(float(a), float(b), rel_tol=0.02, abs_tol=1e-3)
        for a, b in zip(shown_parts[1::2], printed_parts[1::2], strict=True)
    )


class PageRunner:
    def __init__(self, directory: Path, should_build: bool):
        self.directory = directory
        self.prelude = PRELUDE + ("" if should_build else DISABLED_COMMANDS)

    def run_shell(self, script: str) -> str:
        run = subprocess.run(
            ["bash", "-c", self.prelude + script + "\ntrue"],
            cwd=self.directory,
            env={**os.environ, "HOME": str(self.directory)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if run.returncode != 0:
            raise OutdatedPageError(run.stdout[-3000:])
        return run.stdout

    def run_console_block(self, text: str):
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            printed = self.run_shell(command)
            remaining_lines = iter(printed.splitlines())
            for line in shown.splitlines():
                if line.strip(" .…") and not any(is_equivalent_line(line, other) for other in remaining_lines):
                    raise OutdatedPageError(f"'{command}' does not print\n{line}\nbut\n{printed}")

    def add_line(self, block: Block):
        """Applies a block that holds an existing line and the line to insert after it."""
        existing_line, new_line = block.text.splitlines()
        lines = (self.directory / block.path).read_text().split("\n")
        index = [line.split() for line in lines].index(existing_line.split())
        lines.insert(index + 1, new_line.removeprefix("+"))
        (self.directory / block.path).write_text("\n".join(lines))

    def compile_block(self, block: Block):
        name = "block" + ADAPTERS[block.language]
        (self.directory / name).write_text(block.text)
        declarations = re.findall(r"^(?://|#) shadecheck: (.*)\n", block.text, re.M)
        if re.search(r"^\w+ sc_\w+\(", block.text, re.M):
            self.run_shell(f"shadecheck eval {name} --wo 0,0,1 || false")
        elif len(declarations) == block.text.count("\n"):
            (self.directory / "block.c").write_text((self.directory / "my_brdf.c").read_text() + block.text)
            self.run_shell("shadecheck eval block.c --wo 0,0,1 --wi 0,0,1 || false")
        elif block.language in ("c", "cpp"):
            self.run_shell(f"cc -fsyntax-only -Werror $(pkg-config --cflags shadecheck shadecheck-reference) {name}")
        else:
            raise OutdatedPageError(
                "the block is not an adapter; if it is a fragment, write <!-- not run: REASON --> before it"
            )

    def run_block(self, block: Block):
        if block.language == "diff" and block.path:
            self.add_line(block)
        elif block.path:
            (self.directory / block.path).write_text(block.text)
        elif block.language == "sh":
            self.run_shell(block.text)
        elif block.text.startswith("$ "):
            self.run_console_block(block.text)
        elif block.language in ADAPTERS:
            self.compile_block(block)
