"""Small jobs as a notebook does them: one call from Python, with nothing to spread its overhead over."""

import statistics
from collections.abc import Callable

import egtlab
import numpy as np
from harness import matrix_game, stopwatch

# The work, the peer, its seconds and ours.
Timing = tuple[str, str, float, float]


def _median_seconds(work: Callable[[], object]) -> float:
    return statistics.median(stopwatch(work)[0] for _ in range(21))


def trajectory() -> Timing:
    import nashpy

    cycle, start = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]], [0.5, 0.3, 0.2]
    game, times = nashpy.Game(np.array(cycle)), np.linspace(0, 100, 501)
    scenario = {"game": matrix_game(cycle), "dynamics": {"initial": start, "time": 100}}
    return (
        "a rock-paper-scissors trajectory to t = 100",
        "Nashpy",
        _median_seconds(lambda: game.replicator_dynamics(np.array(start), times)),
        _median_seconds(lambda: egtlab.run(scenario)),
    )


CALLS = [trajectory]
