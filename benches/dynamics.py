"""Replicator dynamics, against Nashpy and against heyoka, which compiles a Taylor method."""

from typing import Any

import numpy as np
from contest import Contest, Peer, compiled, written_table
from harness import Tables, matrix_game, stopwatch

LANES = 16


def _heyoka(
    equations: Any, starts: Any, time: float, accuracy: float, values: Any = None
) -> tuple[float, Any]:
    """The time that the starts take, and their ends. Each start may have `values` of parameters."""
    import heyoka

    heyoka.set_nthreads(1)
    solver = heyoka.taylor_adaptive_batch(equations, np.zeros((len(equations), LANES)), tol=accuracy)

    def follow(rows: Any) -> Any:
        solver.set_time(0.0)
        solver.state[:] = starts[rows].T
        if values is not None:
            solver.pars[:] = values[rows].T
        solver.propagate_until(time)
        return solver.state.T.copy()

    batches = [slice(first, first + LANES) for first in range(0, len(starts), LANES)]
    return compiled(lambda: np.concatenate([follow(rows) for rows in batches]))


def trajectories() -> Contest:
    import heyoka
    import nashpy

    cycle, starts = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]], np.random.default_rng(1).dirichlet(np.ones(3), 4000)
    game, shares = nashpy.Game(np.array(cycle)), heyoka.make_vars("r", "p", "s")
    earned = [shares[(i + 2) % 3] - shares[(i + 1) % 3] for i in range(3)]
    mean = heyoka.sum([share * payoff for share, payoff in zip(shares, earned, strict=True)])
    equations = [(share, share * (payoff - mean)) for share, payoff in zip(shares, earned, strict=True)]

    def nashpy_ends(starts: Any, samples: int) -> Any:
        return [game.replicator_dynamics(start, np.linspace(0, 100, samples))[-1] for start in starts]

    def agrees(ends_of: Any) -> bool:
        rows = np.array(written_table("starts").tolist())[:: 20_000 // (2 * LANES)]
        return np.allclose(ends_of(rows[:, :3]), rows[:, 3:], atol=5e-3)

    return Contest(
        "one of 20,000 rock-paper-scissors trajectories to t = 100",
        {"game": matrix_game(cycle), "dynamics": {"time": 100, "accuracy": 1e-8, "starts": 20_000}},
        Peer(
            "Nashpy",
            stopwatch(lambda: nashpy_ends(starts[:200], 11))[0] / 200,
            lambda _: agrees(lambda own: nashpy_ends(own, 1001)),
        ),
        Peer(
            "heyoka",
            _heyoka(equations, starts, 100.0, 1e-8)[0] / len(starts),
            lambda _: agrees(lambda own: _heyoka(equations, own, 100.0, 1e-13)[1]),
        ),
        20_000,
    )


def hawk_dove_sweep(side: int) -> Tables:
    axis = {"from": 1, "to": 5, "count": side}
    return {
        "parameters": {"R": 1, "P": 1},
        "game": matrix_game([["(R-P)/2", "R"], [0, "R/2"]]),
        "analysis": {"compute": ["ess"]},
        "dynamics": {"initial": [0.1, 0.9], "time": 10},
        "sweep": {"grid": {"R": axis, "P": axis}},
        "expect": {"analysis": {"ess": [["min(R/P, 1)", "1 - min(R/P, 1)"]]}},
    }


def sweep() -> Contest:
    import heyoka
    import nashpy

    def hawks(r: float, p: float) -> Any:
        game = nashpy.Game(np.array([[(r - p) / 2, r], [0, r / 2]]))
        return game.replicator_dynamics(np.array([0.1, 0.9]), np.linspace(0, 10, 11))[-1, 0]

    axis, share = np.linspace(1, 5, 200), heyoka.make_vars("hawks")
    grid = np.stack(np.meshgrid(axis, axis, indexing="ij"), axis=-1).reshape(-1, 2)
    slow, some_ends = stopwatch(lambda: [hawks(*point) for point in grid[::100]])
    equation = (share, share * (1 - share) * (heyoka.par[0] - share * heyoka.par[1]) / 2)
    quick, ends = _heyoka([equation], np.full((len(grid), 1), 0.1), 10.0, 1e-10, grid)

    def ours() -> Any:
        return written_table("sweep")["dynamics.final.s0"]

    return Contest(
        "a point of a hawk-dove sweep",
        hawk_dove_sweep(len(axis)),
        Peer("Nashpy", slow / len(some_ends), lambda _: np.allclose(ours()[::100], some_ends, atol=1e-4)),
        Peer("heyoka", quick / len(grid), lambda _: np.allclose(ours(), ends[:, 0], atol=1e-7)),
        len(grid),
    )


CONTESTS = [trajectories, sweep]
