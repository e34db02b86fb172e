"""Solve a shop or a project with CP-SAT: shops.py SECONDS WORKERS FILE.

Prints, as JSON, the machine, start and finish of each task, and the lower bound. Times must be whole.
"""

import json
import sys
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model


def solve(problem: Any, seconds: float, workers: int) -> tuple[list[tuple[int, int, int]], float]:
    """Give CP-SAT the usual model: an interval for each task, and an optional one for each of its machines."""
    tasks, machines = problem["tasks"], problem["machines"]
    names = [machine["name"] for machine in machines]
    times = [task.get("runtimes") or dict.fromkeys(names, task["runtime"]) for task in tasks]
    horizon = sum(max(own.values()) for own in times)
    model = cp_model.CpModel()
    starts = [model.new_int_var(0, horizon, "") for _ in tasks]
    ends = [model.new_int_var(0, horizon, "") for _ in tasks]
    chosen: list[dict[str, Any]] = [{} for _ in tasks]
    guests: dict[str, list[tuple[Any, Any]]] = {name: [] for name in names}
    for task, own, start, end, literals in zip(tasks, times, starts, ends, chosen):
        length = model.new_int_var_from_domain(cp_model.Domain.from_values(sorted(set(own.values()))), "")
        whole = model.new_interval_var(start, length, end, "")
        for name, time in own.items():
            literals[name] = model.new_bool_var("")
            model.add(length == time).only_enforce_if(literals[name])
            if len(own) == 1:
                guests[name].append((task, whole))
            else:
                guests[name].append((task, model.new_optional_interval_var(start, time, end, literals[name], "")))
        model.add_exactly_one(literals.values())

    for machine in machines:
        intervals = [interval for _, interval in guests[machine["name"]]]
        if "cores" not in machine:
            model.add_no_overlap(intervals)
        elif machine["cores"] < len(intervals):
            model.add_cumulative(intervals, [1] * len(intervals), machine["cores"])
        for resource, capacity in machine.get("resources", {}).items():
            demands = [task.get("resources", {}).get(resource, 0) for task, _ in guests[machine["name"]]]
            model.add_cumulative(intervals, demands, capacity)
    index = {task["id"]: at for at, task in enumerate(tasks)}
    for edge in problem["edges"]:
        model.add(ends[index[edge["from"]]] <= starts[index[edge["to"]]])
    makespan = model.new_int_var(0, horizon, "")
    model.add_max_equality(makespan, ends)
    model.minimize(makespan)

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = workers
    status = solver.solve(model)
    if status == cp_model.UNKNOWN:
        # Probing can take all the time, so it gets the time again without.
        solver.parameters.cp_model_probing_level = 0
        status = solver.solve(model)
    runs = []
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        for start, end, literals in zip(starts, ends, chosen):
            name = next(name for name, literal in literals.items() if solver.value(literal))
            runs.append((names.index(name), solver.value(start), solver.value(end)))
    return runs, solver.best_objective_bound


if __name__ == "__main__":
    print(json.dumps(solve(json.loads(Path(sys.argv[3]).read_text()), float(sys.argv[1]), int(sys.argv[2]))))
