"""Nowak and May's spatial dilemma, in which all cells copy their best neighbour at once."""

from typing import Any

import numpy as np
from contest import Contest, Peer, compiled
from harness import matrix_game, stopwatch

SIDE = 1000


def _with_scipy(cooperates: Any, generations: int) -> Any:
    from scipy import ndimage

    for _ in range(generations):
        around = ndimage.convolve(cooperates.astype(np.float32), np.ones((3, 3)), mode="wrap")
        earned = around * np.where(cooperates, np.float32(1), np.float32(1.85))
        best = [
            ndimage.maximum_filter(np.where(side, earned, -1), 3, mode="wrap")
            for side in (cooperates, ~cooperates)
        ]
        cooperates = np.where(best[0] == best[1], cooperates, best[0] > best[1])
    return cooperates.mean()


def _loop(start: Any, generations: int) -> Any:
    """Only for a temptation of 1.85, which ranks as 13/7 does. The last bit of a score is the strategy."""
    cells, scores, strip = start.copy(), np.empty_like(start), np.empty(SIDE + 2, np.uint8)
    inside = strip[1:]
    for _ in range(generations):
        for y in range(SIDE):
            up, own, down, score = cells[y - 1], cells[y], cells[(y + 1) % SIDE], scores[y]
            for x in range(SIDE):
                inside[x] = up[x] + own[x] + down[x]
            strip[0], strip[SIDE + 1] = strip[SIDE], strip[1]
            for x in range(SIDE):
                count = np.uint8(strip[x] + strip[x + 1] + strip[x + 2])
                score[x] = np.uint8(14 * count + 1) if own[x] else np.uint8(26 * count)
        for y in range(SIDE):
            up, own, down, cell = scores[y - 1], scores[y], scores[(y + 1) % SIDE], cells[y]
            for x in range(SIDE):
                inside[x] = max(up[x], own[x], down[x])
            strip[0], strip[SIDE + 1] = strip[SIDE], strip[1]
            for x in range(SIDE):
                cell[x] = max(strip[x], strip[x + 1], strip[x + 2]) & np.uint8(1)
    return cells.mean()


def lattice() -> Contest:
    import numba

    def peer(name: str, generations: int, seconds: float, share: float) -> Peer:
        return Peer(
            name, seconds / generations, lambda report: abs(report["network"]["mean"][0] - share) < 0.02
        )

    start, loop = np.random.default_rng(1).random((SIDE, SIDE)) < 0.9, numba.njit(_loop)
    network = {"lattice": [SIDE, SIDE], "self_play": True, "update": "imitate-best", "initial": [0.9, 0.1]}
    return Contest(
        "a generation on a 1000x1000 lattice",
        {
            "game": matrix_game([[1, 0], [1.85, 0]]),
            "network": {**network, "generations": 1000, "burn_in": 400},
        },
        peer("SciPy", 200, *stopwatch(lambda: _with_scipy(start, 200))),
        peer("a numba loop", 1000, *compiled(lambda: loop(start.astype(np.uint8), 1000))),
        1000,
    )


CONTESTS = [lattice]
