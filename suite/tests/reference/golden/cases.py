"""A quantity with its two independent implementations, and the arguments of its rows."""

import random
from itertools import product
from typing import NamedTuple

from basics import Case, Fn


class Quantity(NamedTuple):
    name: str
    arguments: str
    value: Fn
    check: Fn
    cases: list[Case]


class Variation:
    """Perturbs arguments to nearby values. Variant 0 leaves them unchanged."""

    def __init__(self, variant: int) -> None:
        self.is_active = variant != 0
        self.random = random.Random(variant).random

    def perturb_number(self, x: float) -> float:
        """Shrink by up to 5%, keeping the special values 0, 1 and -1."""
        if not self.is_active or abs(x) in (0, 1):
            return x
        return float(f"{x * (0.995 - 0.045 * self.random()):.5g}")

    def __call__(self, *cases: Case) -> list[Case]:
        return [tuple(map(self.perturb_number, case)) for case in cases]

    def grid(self, *axes: Case) -> list[Case]:
        return self(*product(*axes))

    def shape(self, xyz: Case) -> Case:
        """Stretch along the axes by exact binary fractions, so that a planar polygon stays exactly planar."""
        factors = [1 + self.is_active * (1 + int(12 * self.random())) / 64 for _ in range(3)]
        return tuple(x * factors[k % 3] for k, x in enumerate(xyz))
