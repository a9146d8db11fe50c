"""Takes figures in new processes, and prints them."""

import json
import os
import statistics
import sys

ROUNDS, CALLS = 100, 20_000


def measured(code, set_up="", gauge="time.perf_counter() * 1e3"):
    report = "import json; print(json.dumps([amount, answer]))"
    return f"import time\n{set_up}\nstart = {gauge}\n{code}\namount = {gauge} - start\n{report}"


def per_call(environment, set_up, *contenders):
    """Each is a call, and the expression for its answer. Gives the time of each call in ns.

    They take turns in one process: a shared machine's speed can halve from one process to the next.
    """
    calls, answers = zip(*contenders, strict=True)
    code = f"""import json, timeit\n{set_up}
answers = [{", ".join(answers)}]
timers = [timeit.Timer(call, globals=globals()) for call in {calls!r}]
print(json.dumps([[[timer.timeit({CALLS}) for timer in timers] for _ in range({ROUNDS})], answers]))"""
    rounds, answers = json.loads(environment.run(code).stdout)
    _require_agreement(answers)
    return [statistics.median(times) / CALLS * 1e9 for times in zip(*rounds, strict=True)]


def medians(runs, *contenders):
    """Each is (environment, code, *options). They take turns, and must all give one answer."""
    results = [
        [json.loads(place.run(code, options=options).stdout) for place, code, *options in contenders]
        for _ in range(runs + 1)
    ]
    _require_agreement([answer for _, answer in results[0]])
    return [statistics.median(run[index][0] for run in results[1:]) for index in range(len(contenders))]


def _require_agreement(answers):
    if any(_comparable(answer) != _comparable(answers[0]) for answer in answers):
        sys.exit(f"the contenders disagree, so their times mean nothing: {answers}")


def _comparable(answer):
    return [os.path.realpath(path) for path in answer] if isinstance(answer, list) else answer


def show(work, unit, ours, other, other_name="cuda-pathfinder"):
    print(f"{work:<52}{ours:9.2f} {unit:<6}{other_name:>16}{other:9.2f}{other / ours:8.2f}x", flush=True)
