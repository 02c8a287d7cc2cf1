"""Truncates the result on standard input to argv[1] cases, so that the fuzzer reads it quickly."""

import json
import sys

MAX_CASE_COUNT = int(sys.argv[1])

result = json.load(sys.stdin)
for subject in result["subjects"]:
    subject["cases"] = subject["cases"][:MAX_CASE_COUNT]
    subject["lit"] = subject["furnace"] = "iVBORw0K"
    for check in subject["checks"]:
        check["series"] = [point for point in check["series"] if point["case"] < MAX_CASE_COUNT]
    for grid in subject.get("grids", []):
        for axis in "xy":
            grid[axis]["stops"] = grid[axis]["stops"][:3]
        grid["values"] = grid["values"][: len(grid["x"]["stops"]) * len(grid["y"]["stops"])]
json.dump(result, sys.stdout)
