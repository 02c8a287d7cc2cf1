"""Write the table of reference values that golden.md defines.

    main.py            writes golden.tsv
    main.py N [FILE]   the same quantities at other arguments, chosen by the
                       integer N; writes FILE (default golden-variant.tsv)

Every value is computed twice in 30-digit arithmetic: by `name` and, with a
different method, by `name_check`. A row on which the two differ by more than
1e-12 (relative) is left out, and the exit status is then 1.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from albedos import list_albedo_quantities
from basics import ZERO, Case, Real
from brdfs import list_brdf_quantities, list_transmission_quantities
from cases import Quantity, Variation
from interfaces import list_interface_quantities
from layered import list_layer_quantities
from lights import list_light_quantities
from ltc import list_ltc_quantities
from microfacets import list_microfacet_quantities
from mpmath import inf, mpf, nstr

TOLERANCE = 1e-12


def list_quantities(variant: int) -> Iterator[Quantity]:
    vary = Variation(variant)
    for family in (list_interface_quantities, list_light_quantities, list_ltc_quantities, list_microfacet_quantities,
                   list_brdf_quantities, list_transmission_quantities, list_albedo_quantities, list_layer_quantities):
        yield from family(vary)


def evaluate(quantity: Quantity, case: Case) -> tuple[Real, Real]:
    """Return the value at exactly the doubles of `case`, and its relative difference from the cross-check."""
    numbers = [mpf(x) for x in case]
    try:
        value, check = quantity.value(*numbers), quantity.check(*numbers)
    except ArithmeticError:
        return ZERO, inf
    return value, ZERO if value == check else abs(value - check) / max(abs(value), abs(check))


def format_row(quantity: Quantity, case: Case, value: Real) -> str:
    named_values = zip(quantity.arguments.split(), case, strict=False)  # a polygon may leave vertices out
    arguments = " ".join(f"{k}={x!r}".removesuffix(".0") for k, x in named_values)
    digits = nstr(value, 17, strip_zeros=False, min_fixed=0, max_fixed=0) if value else "0"
    return f"{quantity.name}\t{arguments}\t{digits}\n"


def verify_rows(quantity: Quantity) -> list[str]:
    results = [(case, *evaluate(quantity, case)) for case in quantity.cases]
    rows = [format_row(quantity, case, value) for case, value, error in results if error <= TOLERANCE]
    max_error = max(error for _, _, error in results)
    print(f"{quantity.name:28}{len(rows):3} of {len(results):2}  worst {float(max_error):.0e}", file=sys.stderr)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("variant", nargs="?", type=int, default=0, metavar="N")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE")
    options = parser.parse_args()
    table = list(list_quantities(options.variant))
    rows = [row for quantity in table for row in verify_rows(quantity)]
    path = options.file or Path("golden-variant.tsv" if options.variant else "golden.tsv")
    path.write_text("quantity\targuments\tvalue\n" + "".join(rows), encoding="ascii")
    dropped_count = sum(len(quantity.cases) for quantity in table) - len(rows)
    print(f"{path}: {len(rows)} rows, {dropped_count} left out", file=sys.stderr)
    return 1 if dropped_count else 0


if __name__ == "__main__":
    sys.exit(main())
