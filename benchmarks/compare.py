"""`compare_methods` with all its defaults, on a small, a tall and a wide table."""

import time

import numpy as np
from timing import duration

import course_utils as cu

SHAPES = [(500, 20), (50_000, 50), (100, 5_000)]


def main() -> None:
    print("| target | rows x columns | time | methods | left out |")
    print("| --- | --- | --- | --- | --- |")
    for target, (n, p) in [*(("numbers", shape) for shape in SHAPES), ("classes", SHAPES[0])]:
        coef = np.r_[3, -2, 2, 1, -1, np.zeros(p - 5)]
        data = cu.simulate_linear(n, coef, rho=0.5, structure="chain", noise_sd=2)
        y = data.y if target == "numbers" else data.y > 0
        start = time.perf_counter()
        found = cu.compare_methods(data.X, y)
        taken = duration(time.perf_counter() - start)
        left_out = [n.split(":")[0][9:] for n in found.notes if n.startswith("Left out")]
        cells = [target, f"{n:,} x {p:,}", taken, str(len(found.fitted)), ", ".join(left_out)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
