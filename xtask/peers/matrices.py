"""Solve a time matrix with another tool: matrices.py ga|pso|highs SECONDS FILE.

Prints, as JSON, the machine of each task and the evaluations a second.
"""

import json
import sys
import time
from pathlib import Path

import highspy
import numpy as np
from mealpy import GA, PSO, FloatVar
from numpy.typing import NDArray

Times = NDArray[np.float64]


def search(name: str, times: Times, seconds: float) -> tuple[list[int], float]:
    """Run mealpy with the population and the encoding of our own searches."""
    tasks, machines = times.shape
    rows = np.arange(tasks)
    evaluations = 0

    def decode(genes: Times) -> NDArray[np.int64]:
        return np.asarray(np.minimum(genes, machines - 1), dtype=np.int64)

    def makespan(genes: Times) -> float:
        nonlocal evaluations
        evaluations += 1
        chosen = decode(genes)
        return float(np.bincount(chosen, weights=times[rows, chosen]).max())

    bounds = FloatVar(lb=[0.0] * tasks, ub=[float(machines)] * tasks)
    problem = {"obj_func": makespan, "bounds": bounds, "minmax": "min", "log_to": None}
    model = (GA.BaseGA if name == "ga" else PSO.OriginalPSO)(epoch=100_000, pop_size=30)
    began = time.perf_counter()
    best = model.solve(problem, termination={"max_time": seconds}, seed=0)
    return decode(best.solution).tolist(), evaluations / (time.perf_counter() - began)


def solve(times: Times, seconds: float) -> tuple[list[int], float]:
    """Give HiGHS the usual assignment model, on one thread."""
    tasks, machines = times.shape
    scaled = times / times.min(axis=1).mean()
    highs = highspy.Highs()
    for option, value in (("output_flag", False), ("threads", 1), ("time_limit", seconds)):
        highs.setOptionValue(option, value)
    runs = [[highs.addBinary() for _ in range(machines)] for _ in range(tasks)]
    makespan = highs.addVariable()
    for choices in runs:
        highs.addConstr(highs.qsum(choices) == 1)
    for machine in range(machines):
        highs.addConstr(highs.qsum(scaled[task, machine] * runs[task][machine] for task in range(tasks)) <= makespan)
    highs.minimize(makespan)
    values = np.array(highs.getSolution().col_value[: tasks * machines])
    return values.reshape(tasks, machines).argmax(axis=1).tolist(), 0.0


def main(name: str, seconds: float, path: Path) -> None:
    header, body = path.read_text().split("\n", 1)
    tasks, machines = map(int, header.split()[:2])
    times = np.array(body.split(), dtype=np.float64).reshape(tasks, machines)
    print(json.dumps(solve(times, seconds) if name == "highs" else search(name, times, seconds)))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3]))
