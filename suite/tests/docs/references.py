"""Verifies that the commands, options, targets, paths and links on a page exist, using shell completion."""

import functools
import glob
import itertools
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from pages import Page

OPTION = re.compile(r"(?<![\w-])(--[a-z][a-z-]*)(?:[ =]([a-z][a-z,|\\-]*)(?!\S))?")
SOURCE_PATH = re.compile(r"(?<![\w/.-])(?:bench|docs|models|reference|reports|suite|tools)/[\w/.*-]*")


@functools.cache
def get_completions(*tokens: str) -> list[str]:
    run = subprocess.run(["shadecheck", "--complete", *tokens], capture_output=True, text=True)
    return [line.split("\t")[0] for line in run.stdout.splitlines()]


@functools.cache
def get_commands() -> list[tuple[str, ...]]:
    usage = subprocess.check_output(["shadecheck", "--help"], text=True)
    return [tuple(name.split()) for name in re.findall(r"^  (\w+(?: [a-z]+)?) ", usage, re.M)]


def find_command_errors(arguments: str) -> Iterator[str]:
    tokens = tuple(arguments.split())
    command = tokens[:2] if tokens[:2] in get_commands() else tokens[:1]
    if command not in get_commands():
        if tokens[0] not in [*get_completions("--"), "--manual", "--complete"]:
            yield f"no command '{tokens[0]}'"
        return
    for option, value in OPTION.findall(re.sub(r"'[^']*'", "''", arguments)):
        if option not in get_completions(*command, "--"):
            yield f"{' '.join(command)} has no option {option}"
        elif value and (choices := get_completions(*command, option, "")) and option not in get_flags(command):
            yield from (
                f"{option} does not take '{item}'" for item in re.split(r"[,|\\]+", value) if item not in choices
            )


def get_flags(command: tuple[str, ...]) -> list[str]:
    """Returns the options that take no value."""
    return [option for option in get_completions(*command, "--") if get_completions(*command, option, "--")]


def find_line_errors(line: str) -> Iterator[str]:
    for arguments in re.findall(r"(?:^|[\s/])shadecheck +([a-z-](?:(?! [|;&>#])[^;])*)", line):
        yield from find_command_errors(arguments)
    for arguments in re.findall(r"(?:^|[:&;$] |sudo )make((?: +-C \S+| +[a-z][\w-]*(?![\w=]))+)", line):
        for target in re.sub(r"-C \S+", "", arguments).split():
            if not re.search(rf"^([\w-]+ )*{target}( [\w-]+)*:", Path("Makefile").read_text(), re.M):
                yield f"no target 'make {target}'"
    yield from (f"no file {path}" for path in SOURCE_PATH.findall(line) if not glob.glob(path) and path.islower())


def find_link_errors(page: Page, link: str) -> Iterator[str]:
    name, _, anchor = link.partition("#")
    target = page.path.parent / name if name else page.path
    if not target.exists() or (anchor and anchor not in Page(target).anchors):
        yield f"the link {link} has no target"


def find_page_errors(page: Page) -> Iterator[str]:
    # Blocks after a source addition may depend on it, so only the rebuilt program tests them.
    for block in itertools.takewhile(lambda block: block.language != "diff", page.blocks):
        if block.language in ("sh", "yaml", "crontab", "cmake", "console", ""):
            # An option that opens a line continues the one before.
            for line in re.sub(r"\\\n|\n(?= *--)", " ", block.text).splitlines():
                if block.language != "console" or line.startswith("$ "):
                    yield from find_line_errors(re.sub(r"(^| )#.*", "", line))
    for span in page.spans:
        yield from find_line_errors(f"shadecheck {span}" if (span.split()[0],) in get_commands() else span)
    every_option = {option for command in get_commands() for option in get_completions(*command, "--")}
    for option, _ in OPTION.findall(" ".join(page.option_cells)):
        if option not in every_option:
            yield f"no command has the option {option}"
    for link in page.links:
        if "://" not in link:
            yield from find_link_errors(page, link)


def find_omissions(pages: list[Page]) -> Iterator[str]:
    text = "".join(page.path.read_text(encoding="utf-8") for page in pages)
    mentioned = {option for option, _ in OPTION.findall(text)}
    for command in get_commands():
        yield from (
            f"no page has {' '.join(command)} {item}"
            for item in get_completions(*command, "--")
            if item not in mentioned
        )
    for page in pages[1:]:
        if str(page.path) not in pages[0].links:
            yield f"the README does not list {page.path}"
