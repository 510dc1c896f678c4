"""Small jobs as a notebook does them: one call from Python, with nothing to spread its overhead over."""

import statistics
from collections.abc import Callable
from functools import partial

import egtlab
import numpy as np
from harness import matrix_game, stopwatch

# The work, the peer, its seconds and ours.
Timing = tuple[str, str, float, float]

HAWK_DOVE: list[list[float]] = [[-1.5, 2], [0, 1]]
CYCLE: list[list[float]] = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]


def _compared(work: str, peer: str, theirs: Callable[[], float], ours: Callable[[], float]) -> Timing:
    """The two take turns, so that a slow spell of the machine falls on both."""
    if abs(theirs() - ours()) > 1e-4:
        raise AssertionError(f"{peer} and egtlab disagree on {work}")
    rounds = [[stopwatch(call)[0] for call in (theirs, ours)] for _ in range(301)]
    return (
        work,
        peer,
        statistics.median(row[0] for row in rounds),
        statistics.median(row[1] for row in rounds),
    )


def fixation() -> Timing:
    import egttools

    def theirs() -> float:
        game = egttools.games.Matrix2PlayerGameHolder(2, np.array(HAWK_DOVE))
        return float(
            egttools.analytical.PairwiseComparison(100, game).calculate_fixation_probability(0, 1, 0.1)
        )

    def ours() -> float:
        population = {"size": 100, "process": "fermi", "selection": 0.1}
        report = egtlab.run({"game": matrix_game(HAWK_DOVE), "population": population})
        return float(report["population"]["fixation"][0]["probability"])

    return _compared("a chance of fixation at size 100", "EGTtools", theirs, ours)


def trajectory(name: str, payoffs: list[list[float]], start: list[float], time: int) -> Timing:
    import nashpy

    def theirs() -> float:
        return float(
            nashpy.Game(np.array(payoffs)).replicator_dynamics(np.array(start), np.linspace(0, time, 501))[
                -1, 0
            ]
        )

    def ours() -> float:
        report = egtlab.run({"game": matrix_game(payoffs), "dynamics": {"initial": start, "time": time}})
        return float(report["dynamics"]["final"][0])

    return _compared(f"a {name} trajectory to t = {time}", "Nashpy", theirs, ours)


CALLS: list[Callable[[], Timing]] = [
    fixation,
    *(
        partial(trajectory, name, payoffs, start, time)
        for name, payoffs, start in (
            ("hawk-dove", HAWK_DOVE, [0.1, 0.9]),
            ("rock-paper-scissors", CYCLE, [0.5, 0.3, 0.2]),
        )
        for time in (10, 100)
    ),
]
