"""Reads the manual's pages."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^( *<!-- not run: [^\n]+ -->\n)? *```(\w*) ?(\S*)\n(.*?)^ *```$", re.M | re.S)


@dataclass
class Block:
    line: int
    should_run: bool
    language: str
    path: str  # of the file that it writes or changes, if it names one
    text: str


class Page:
    def __init__(self, path: Path):
        self.path = path
        text = path.read_text(encoding="utf-8")
        self.blocks = [
            Block(text.count("\n", 0, match.start(4)), not match[1], match[2], match[3], textwrap.dedent(match[4]))
            for match in FENCE.finditer(text)
        ]
        prose = FENCE.sub("", text)
        self.spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose)]
        self.option_cells = re.findall(r"^\| (`-.*?) \|", prose, re.M)
        self.links = re.findall(r'(?:\]\(|<img src=")([^)"]+)', re.sub(r"`[^`]+`", "", prose))
        # The anchors that GitHub generates.
        headings = re.findall(r"^#+ (.*)", prose, re.M)
        self.anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def read_manual() -> list[Page]:
    return [Page(path) for path in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]]
