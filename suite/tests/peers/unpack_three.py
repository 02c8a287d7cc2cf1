"""Usage: unpack_three.py three.module.js OUTPUT_DIRECTORY

Extracts the shaders that three.js embeds as string literals, each to a file named after its variable.
"""

import json
import re
import sys
from pathlib import Path

script, output_directory = map(Path, sys.argv[1:])
output_directory.mkdir(parents=True, exist_ok=True)
for name, literal in re.findall(r'^(?:var|const) (\w+) = ("(?:[^"\\]|\\.)*");$', script.read_text(), re.M):
    (output_directory / name).write_text(json.loads(literal, strict=False))
