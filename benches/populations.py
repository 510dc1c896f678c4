"""Well-mixed finite populations, against EGTtools and against a compiled loop for each model."""

from collections.abc import Callable
from typing import Any

import numpy as np
from contest import Contest, Peer, compiled
from harness import Tables, matrix_game, stopwatch

SELECTION, MUTATION = 0.1, 0.01
_DILEMMA = [[30, 0, 30], [50, 10, 14], [30, 9, 30]]


def _egttools(payoffs: Any, size: int, work: Callable[[Any], Any]) -> tuple[float, Any]:
    import egttools

    game = egttools.games.Matrix2PlayerGameHolder(len(payoffs), np.array(payoffs, dtype=float))
    return stopwatch(lambda: work(egttools.numerical.PairwiseComparisonNumerical(size, game, 100_000)))


def imitation(payoffs: Any, size: int, **sampled: Any) -> Tables:
    population = {
        "size": size,
        "process": "fermi",
        "selection": SELECTION,
        "mutation": MUTATION,
        "compute": [],
        **sampled,
    }
    return {"game": matrix_game(payoffs), "analysis": {"compute": []}, "population": population}


def _fermi_loop(a: Any, size: int, steps: int) -> Any:
    """The mean frequencies. Each strategy's payoff is kept up to date, and xorshift gives the random bits."""
    n, bits = len(a), np.uint64(88172645463325252)
    members = np.arange(size) % n
    counts = np.bincount(members)
    effects = a.T.copy() * (SELECTION / (size - 1))
    scores, visits = (effects.T * counts).sum(axis=1) - np.diag(effects), np.zeros(n)
    for step in range(steps):
        if step % 100 == 0:
            visits += counts
        bits ^= bits << np.uint64(13)
        bits ^= bits >> np.uint64(7)
        bits ^= bits << np.uint64(17)
        draw = np.int64(bits >> np.uint64(11)) * (size / 2.0**53)
        focal = int(draw)
        draw, old = draw - focal, members[focal]
        if draw < MUTATION:
            new = int(draw * ((n - 1) / MUTATION))
            new += new >= old
        else:
            draw = (draw - MUTATION) * ((size - 1) / (1 - MUTATION))
            new = members[int(draw) + (int(draw) >= focal)]
            if new == old or (draw - int(draw)) * (1 + np.exp(scores[old] - scores[new])) >= 1:
                continue
        members[focal] = new
        counts[old] -= 1
        counts[new] += 1
        for i in range(n):
            scores[i] += effects[new, i] - effects[old, i]
    return visits / visits.sum()


def _steps(payoffs: Any, size: int) -> Contest:
    import numba

    def peer(name: str, steps: int, seconds: float, mean: Any) -> Peer:
        return Peer(
            name,
            seconds / steps,
            lambda report: np.allclose(report["population"]["simulation"]["mean"], mean, atol=0.1),
        )

    def estimate(population: Any) -> Any:
        return population.estimate_strategy_distribution(2, 10**6, 10**5, SELECTION, MUTATION)

    loop, a = numba.njit(_fermi_loop, fastmath=True), np.array(payoffs, dtype=float)
    return Contest(
        f"a Fermi step, {len(payoffs)} strategies, size {size:,}",
        imitation(payoffs, size, simulation={"runs": 10, "steps": 10**7, "burn_in": 10**5}),
        peer("EGTtools", 2 * 10**6, *_egttools(payoffs, size, estimate)),
        peer("a numba loop", 10**7, *compiled(lambda: loop(a, size, 10**7))),
        1e8,
    )


def fermi() -> Contest:
    return _steps(_DILEMMA, 100)


def fermi_wide() -> Contest:
    # Crowding keeps all ten strategies present, which leaves few idle steps to jump over.
    return _steps(
        (np.random.default_rng(1).integers(0, 4, (10, 10)) - 20 * np.eye(10, dtype=int)).tolist(), 1000
    )


def _invasion_loop(chances: Any, runs: int) -> float:
    """The share of invaders that take over, from the `chances` that their next change is a rise."""
    thresholds, bits, wins = (chances * 2.0**63).astype(np.uint64), np.uint64(88172645463325252), 0
    for _ in range(runs):
        invaders = 1
        while 0 < invaders < len(chances):
            bits ^= bits << np.uint64(13)
            bits ^= bits >> np.uint64(7)
            bits ^= bits << np.uint64(17)
            invaders += 2 * ((bits >> np.uint64(1)) < thresholds[invaders]) - 1
        wins += invaders > 0
    return wins / runs


def invasion() -> Contest:
    import numba

    def peer(name: str, runs: int, seconds: float, chance: float) -> Peer:
        return Peer(
            name,
            seconds / runs,
            lambda report: abs(report["population"]["invasion"]["probability"] - chance) < runs**-0.5,
        )

    def estimate(population: Any) -> Any:
        return population.estimate_fixation_probability(2, 1, 10_000, 10**7, SELECTION)

    size, a, loop = 100, np.array(_DILEMMA), numba.njit(_invasion_loop)
    invaders = np.arange(size)
    own = a[2, 2] * (invaders - 1) + a[2, 1] * (size - invaders)
    other = a[1, 2] * invaders + a[1, 1] * (size - invaders - 1)
    chances = 1 / (1 + np.exp(SELECTION * (other - own) / (size - 1)))
    return Contest(
        "an invasion at size 100",
        imitation(_DILEMMA, size, invasion={"invader": "s2", "resident": "s1", "runs": 10**7}),
        peer("EGTtools", 10_000, *_egttools(_DILEMMA, size, estimate)),
        peer("a numba loop", 10**6, *compiled(lambda: loop(chances, 10**6))),
        1e7,
    )


CONTESTS = [fermi, fermi_wide, invasion]
