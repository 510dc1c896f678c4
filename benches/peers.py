"""The same work for a peer and for egtlab. Each function times the peer, and says how to check our answer."""

import subprocess
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from harness import Tables, matrix_game, stopwatch


@dataclass
class Contest:
    work: str
    peer: str
    peer_seconds: float
    tables: Tables
    agrees: Callable[[Any], Any]
    # egtlab's time is divided by this; the peer's is per item already.
    items: float = 1


def _table(name: str) -> Any:
    return np.genfromtxt(f"outputs/bench/{name}.csv", delimiter=",", names=True, deletechars="")


def _exact(vectors: Any) -> list[list[Fraction]]:
    return sorted([Fraction(share) for share in x] for x in vectors)


def trajectories() -> Contest:
    import nashpy

    cycle, times = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]], np.linspace(0, 100, 11)
    game, starts = nashpy.Game(np.array(cycle)), np.random.default_rng(1).dirichlet(np.ones(3), 200)
    seconds, _ = stopwatch(lambda: [game.replicator_dynamics(start, times) for start in starts])

    def agrees(_: Any) -> bool:
        rows = np.array(_table("starts").tolist())[::500]
        ends = [game.replicator_dynamics(row[:3], np.linspace(0, 100, 1001))[-1] for row in rows]
        return np.allclose(ends, rows[:, 3:], atol=5e-3)

    tables = {"game": matrix_game(cycle), "dynamics": {"time": 100, "accuracy": 1e-8, "starts": 20_000}}
    return Contest(
        "one of 20,000 rock-paper-scissors trajectories to t = 100",
        "Nashpy",
        seconds / 200,
        tables,
        agrees,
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
    import nashpy

    def hawks(r: float, p: float) -> Any:
        game = nashpy.Game(np.array([[(r - p) / 2, r], [0, r / 2]]))
        return game.replicator_dynamics(np.array([0.1, 0.9]), np.linspace(0, 10, 11))[-1, 0]

    def agrees(_: Any) -> bool:
        return all(
            abs(hawks(row["R"], row["P"]) - row["dynamics.final.s0"]) < 1e-4 for row in _table("sweep")[::999]
        )

    seconds, _ = stopwatch(
        lambda: [hawks(r, p) for r in np.linspace(1, 5, 20) for p in np.linspace(1, 5, 20)]
    )
    work = "a point of a hawk-dove sweep (ours with its exact ESS)"
    return Contest(work, "Nashpy", seconds / 400, hawk_dove_sweep(200), agrees, 40_000)


def _against_fracessa(work: str, a: list[list[int]]) -> Contest:
    import pyfracessa

    triangle = ",".join(str(a[i][j]) for i in range(len(a)) for j in range(i, len(a)))
    matrix, settings = (
        pyfracessa.Matrix(0, f"{len(a)}#{triangle}"),
        pyfracessa.RunConfig(include_candidates=True),
    )
    seconds, result = stopwatch(lambda: pyfracessa.run("safe", matrix, settings))
    theirs = _exact(found["vector"].split(",") for found in result["candidates"] if found["is_ess"])
    tables = {"game": matrix_game(a), "analysis": {"compute": ["ess"]}}
    return Contest(
        work, "FracESSA, exact", seconds, tables, lambda report: _exact(report["analysis"]["ess"]) == theirs
    )


def random_symmetric(n: int) -> Any:
    upper = np.triu(np.random.default_rng(n).integers(-100, 101, (n, n)))
    return (upper + np.triu(upper, 1).T).tolist()


def ess_random() -> Contest:
    return _against_fracessa("all ESS of 24 random strategies", random_symmetric(24))


def ess_cyclic() -> Contest:
    by_distance = [0, 15, 15, 7, 15, 15, 7, 7, 15, 7, 15]
    a = [[by_distance[min(abs(i - j), 21 - abs(i - j))] for j in range(21)] for i in range(21)]
    return _against_fracessa("the 4,410 ESS of a cyclic game", a)


def nash() -> Contest:
    both = np.random.default_rng(1).integers(-1000, 1001, (28, 14))
    np.savetxt("game.txt", both, fmt="%d", header="14 14", comments="")
    seconds, text = stopwatch(lambda: subprocess.check_output(["lrsnash", "game.txt"], text=True))
    theirs = _exact(line.split()[1:15] for line in text.splitlines() if line.startswith("1 "))
    names = [f"s{k}" for k in range(14)]
    game = {
        "rows": names,
        "columns": names,
        "payoffs": both[:14].tolist(),
        "column_payoffs": both[14:].tolist(),
    }

    def agrees(report: Any) -> bool:
        return _exact(found["row"] for found in report["analysis"]["nash"]) == theirs

    tables = {"game": game, "analysis": {"compute": ["nash"]}}
    return Contest("all Nash equilibria of a random 14x14 game", "lrsnash", seconds, tables, agrees)


def random_arena(size: int) -> Tables:
    """Four moves from each position to the other player's, and a tenth of the positions as the target."""
    generator = np.random.default_rng(1)
    with open("arena.pg", "w") as file:
        for first in range(0, size, 100_000):
            for v, draws in enumerate(generator.integers(size // 2, size=(100_000, 4)).tolist(), first):
                successors = ",".join(str(2 * k + 1 - v % 2) for k in draws)
                file.write(f"{v} {2 if v % 20 < 2 else 1} {v % 2} {successors};\n")
    return {"arena": {"file": "arena.pg", "target_priority": 2}}


def _attractor_size(size: int) -> int:
    senders: list[list[int]] = [[] for _ in range(size)]
    missing = []
    for v, line in enumerate(Path("arena.pg").read_text().splitlines()):
        _, priority, owner, moves = line.rstrip(";").split()
        for successor in moves.split(","):
            senders[int(successor)].append(v)
        missing.append(0 if priority == "2" else 1 if owner == "0" else moves.count(",") + 1)
    queue, count = deque(v for v in range(size) if missing[v] == 0), 0
    while queue:
        count += 1
        for sender in senders[queue.popleft()]:
            missing[sender] -= 1
            if missing[sender] == 0:
                queue.append(sender)
    return count


def attractor() -> Contest:
    tables = random_arena(1_000_000)
    seconds, size = stopwatch(lambda: _attractor_size(1_000_000))
    work = "reading and solving an arena of 1e6 positions"
    return Contest(
        work, "plain Python", seconds, tables, lambda report: report["arena"]["attractor_size"] == size
    )


def connect_four() -> Contest:
    from bitbully import bitbully_core

    generator = np.random.default_rng(1)
    boards: dict[str, Any] = {}
    while len(boards) < 30:
        board, columns = bitbully_core.BoardCore(), generator.integers(7, size=10).tolist()
        if all(board.play(column) and not board.canWin() for column in columns):
            boards["".join(str(column + 1) for column in columns)] = board
    solver = bitbully_core.BitBullyCore()
    seconds, scores = stopwatch(lambda: [solver.mtdf(board, 0) for board in boards.values()])

    def agrees(report: Any) -> bool:
        return [result["score"] for result in report["board"]["results"]] == scores

    tables = {"board": {"game": "connect-four", "positions": list(boards)}}
    return Contest("30 Connect Four scores after 10 moves", "BitBully, no book", seconds, tables, agrees)


_DILEMMA = [[30, 0, 30], [50, 10, 14], [30, 9, 30]]


def _egttools(payoffs: Any, size: int, work: Callable[[Any], Any]) -> tuple[float, Any]:
    import egttools

    game = egttools.games.Matrix2PlayerGameHolder(len(payoffs), np.array(payoffs, dtype=float))
    return stopwatch(lambda: work(egttools.numerical.PairwiseComparisonNumerical(size, game, 100_000)))


def imitation(payoffs: Any, size: int, **sampled: Any) -> Tables:
    population = {
        "size": size,
        "process": "fermi",
        "selection": 0.1,
        "mutation": 0.01,
        "compute": [],
        **sampled,
    }
    return {"game": matrix_game(payoffs), "analysis": {"compute": []}, "population": population}


def _steps(payoffs: Any, size: int) -> Contest:
    seconds, theirs = _egttools(
        payoffs, size, lambda peer: peer.estimate_strategy_distribution(2, 10**6, 10**5, 0.1, 0.01)
    )
    tables = imitation(payoffs, size, simulation={"runs": 20, "steps": 10**7, "burn_in": 10**5})

    def agrees(report: Any) -> bool:
        return np.allclose(report["population"]["simulation"]["mean"], theirs, atol=0.1)

    return Contest(
        f"a Fermi step, {len(payoffs)} strategies, size {size}",
        "EGTtools",
        seconds / 2e6,
        tables,
        agrees,
        2e8,
    )


def fermi() -> Contest:
    return _steps(_DILEMMA, 100)


def fermi_wide() -> Contest:
    # Crowding keeps all ten strategies present, which leaves few idle steps to jump over.
    return _steps(
        (np.random.default_rng(1).integers(0, 4, (10, 10)) - 20 * np.eye(10, dtype=int)).tolist(), 1000
    )


def invasion() -> Contest:
    seconds, theirs = _egttools(
        _DILEMMA, 100, lambda peer: peer.estimate_fixation_probability(2, 1, 10_000, 10**7, 0.1)
    )
    tables = imitation(_DILEMMA, 100, invasion={"invader": "s2", "resident": "s1", "runs": 10**7})

    def agrees(report: Any) -> Any:
        return abs(report["population"]["invasion"]["probability"] - theirs) < 0.01

    return Contest("an invasion at size 100", "EGTtools", seconds / 10_000, tables, agrees, 1e7)


def lattice() -> Contest:
    from scipy import ndimage

    def generations(cooperates: Any) -> None:
        for _ in range(30):
            around = ndimage.convolve(cooperates.astype(np.float32), np.ones((3, 3)), mode="wrap")
            earned = around * np.where(cooperates, np.float32(1), np.float32(1.85))
            best = [
                ndimage.maximum_filter(np.where(side, earned, -1), 3, mode="wrap")
                for side in (cooperates, ~cooperates)
            ]
            cooperates = np.where(best[0] == best[1], cooperates, best[0] > best[1])

    seconds, _ = stopwatch(lambda: generations(np.random.default_rng(1).random((1000, 1000)) < 0.9))
    network = {"lattice": [1000, 1000], "self_play": True, "update": "imitate-best", "initial": [0.9, 0.1]}
    tables = {
        "game": matrix_game([[1, 0], [1.85, 0]]),
        "network": {**network, "generations": 1000, "burn_in": 400},
    }

    def agrees(report: Any) -> Any:
        return abs(report["network"]["mean"][0] - 0.318) < 0.01

    return Contest("a generation on a 1000x1000 lattice", "SciPy", seconds / 30, tables, agrees, 1000)


CONTESTS = [
    trajectories,
    sweep,
    ess_random,
    ess_cyclic,
    nash,
    attractor,
    connect_four,
    fermi,
    fermi_wide,
    invasion,
    lattice,
]
