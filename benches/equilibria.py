"""ESS, Nash equilibria and zero-sum games, against exact programs and against those that work in floats."""

import subprocess
from fractions import Fraction
from typing import Any

import numpy as np
from contest import Contest, Peer, compiled
from harness import Tables, matrix_game, stopwatch


def _exact(vectors: Any) -> list[list[Fraction]]:
    return sorted([Fraction(share) for share in x] for x in vectors)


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
    peer = Peer("FracESSA, exact", seconds, lambda report: _exact(report["analysis"]["ess"]) == theirs)
    return Contest(work, tables, None, peer)


def random_symmetric(n: int) -> Any:
    upper = np.triu(np.random.default_rng(n).integers(-100, 101, (n, n)))
    return (upper + np.triu(upper, 1).T).tolist()


def ess_random() -> Contest:
    return _against_fracessa("all ESS of 24 random strategies", random_symmetric(24))


def ess_cyclic() -> Contest:
    by_distance = [0, 15, 15, 7, 15, 15, 7, 7, 15, 7, 15]
    a = [[by_distance[min(abs(i - j), 21 - abs(i - j))] for j in range(21)] for i in range(21)]
    return _against_fracessa("the 4,410 ESS of a cyclic game", a)


def _two_roles(payoffs: Any, part: str, **keys: Any) -> Tables:
    names = [f"s{k}" for k in range(len(payoffs))]
    game = {"rows": names, "columns": names, "payoffs": payoffs.tolist(), **keys}
    return {"game": game, "analysis": {"compute": [part]}}


def nash() -> Contest:
    from quantecon import game_theory

    both = np.random.default_rng(1).integers(-1000, 1001, (28, 14))
    np.savetxt("game.txt", both, fmt="%d", header="14 14", comments="")
    slow, text = stopwatch(lambda: subprocess.check_output(["lrsnash", "game.txt"], text=True))
    exact = _exact(line.split()[1:15] for line in text.splitlines() if line.startswith("1 "))
    game = game_theory.NormalFormGame(np.stack([both[:14], both[14:]], axis=-1).astype(float))
    quick, pairs = compiled(lambda: game_theory.vertex_enumeration(game))

    def ours(report: Any) -> list[list[Fraction]]:
        return _exact(found["row"] for found in report["analysis"]["nash"])

    def are_near(report: Any) -> bool:
        rows = np.array(ours(report), dtype=float)
        return len(rows) == len(pairs) and all(
            np.abs(rows - row).max(axis=1).min() < 1e-7 for row, _ in pairs
        )

    return Contest(
        "all Nash equilibria of a random 14x14 game",
        _two_roles(both[:14], "nash", column_payoffs=both[14:].tolist()),
        Peer("lrsnash, exact", slow, lambda report: ours(report) == exact),
        Peer("QuantEcon, in floats", quick, are_near),
    )


def random_zero_sum(size: int) -> Tables:
    return _two_roles(np.random.default_rng(1).integers(-100, 101, (size, size)), "zero_sum", zero_sum=True)


def zero_sum() -> Contest:
    import nashpy
    from scipy import optimize

    tables = random_zero_sum(200)
    a, lift = np.array(tables["game"]["payoffs"], dtype=float), 101
    slow, (row, column) = compiled(nashpy.Game(a).linear_program)
    quick, optimum = compiled(lambda: optimize.linprog(np.full(len(a), -1), a + lift, np.ones(len(a))))

    def peer(name: str, seconds: float, value: float) -> Peer:
        return Peer(
            name,
            seconds,
            lambda report: abs(Fraction(report["analysis"]["zero_sum"]["value"]) - value) < 1e-6,
        )

    return Contest(
        "a random 200x200 zero-sum game",
        tables,
        peer("Nashpy, in floats", slow, row @ a @ column),
        peer("HiGHS, in floats", quick, -1 / optimum.fun - lift),
    )


CONTESTS = [ess_random, ess_cyclic, nash, zero_sum]
