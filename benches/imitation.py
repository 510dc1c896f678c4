"""Imitation on graphs, against the compiled loop that a researcher would write for each model."""

from collections.abc import Callable
from typing import Any

import numpy as np
from contest import Contest, Peer, compiled
from harness import Tables, matrix_game

GENERATIONS, BURN_IN = 1500, 1000
FERMI, PUBLIC_GOOD, PROPORTIONAL = range(3)


def _loop(model: int, starts: Any, ends: Any, a: Any, w: float, generations: int) -> float:
    """The mean share of cooperators. Each node keeps its count of cooperating neighbours."""
    size, bits, total = len(starts) - 1, np.uint64(88172645463325252), 0
    helps = (np.random.random(size) < 0.5).astype(np.int8)
    helpers = np.array([helps[ends[starts[v] : starts[v + 1]]].sum() for v in range(size)], dtype=np.int32)
    spread = a.max() - a.min()

    def earned(v: int) -> Any:
        degree = starts[v + 1] - starts[v]
        if model != PUBLIC_GOOD:
            return a[1 - helps[v], 0] * helpers[v] + a[1 - helps[v], 1] * (degree - helpers[v])
        paid = helpers[v] + helps[v]
        for place in range(starts[v], starts[v + 1]):
            paid += helpers[ends[place]] + helps[ends[place]]
        return a[0, 0] * paid / (degree + 1) - helps[v] * (degree + 1)

    for generation in range(generations):
        for _ in range(size):
            # One step of xorshift gives the node, its neighbour and the chance.
            bits ^= bits << np.uint64(13)
            bits ^= bits >> np.uint64(7)
            bits ^= bits << np.uint64(17)
            draw = np.int64(bits >> np.uint64(11)) * (size / 2.0**53)
            focal = int(draw)
            degree = starts[focal + 1] - starts[focal]
            draw = (draw - focal) * degree
            other = ends[starts[focal] + int(draw)]
            if helps[focal] == helps[other]:
                continue
            lead, draw = earned(other) - earned(focal), draw - int(draw)
            if model == PROPORTIONAL:
                copies = draw * spread * max(degree, starts[other + 1] - starts[other]) < lead
            else:
                copies = draw * (1 + np.exp(-w * lead)) < 1
            if copies:
                helps[focal] = helps[other]
                for place in range(starts[focal], starts[focal + 1]):
                    helpers[ends[place]] += 2 * helps[focal] - 1
        if generation >= BURN_IN:
            total += helps.sum()
    return total / size / max(generations - BURN_IN, 1)


def _contest(work: str, model: int, graph: Any, a: Any, w: float, tables: Tables) -> Contest:
    import networkx
    import numba

    links, loop = networkx.to_scipy_sparse_array(graph, format="csr"), numba.njit(_loop, fastmath=True)
    arguments = (model, links.indptr.astype(np.int32), links.indices.astype(np.int32), np.array(a, float), w)
    seconds, share = compiled(lambda: loop(*arguments, GENERATIONS))
    tables["network"] |= {"generations": GENERATIONS, "burn_in": BURN_IN}
    # Runs on a graph with hubs differ far more than those on a lattice.
    within, updates = 0.1 if model == PROPORTIONAL else 0.03, GENERATIONS * len(graph)

    def agrees(report: Any) -> Any:
        return abs(report["network"]["mean"][0] - share) < within

    return Contest(work, tables, None, Peer("a numba loop", seconds / updates, agrees), updates)


def _on_lattice(work: str, model: int, a: Any, w: float, game: Tables) -> Contest:
    import networkx

    network = {"lattice": [200, 200], "neighbours": 4, "update": "fermi", "selection": w}
    graph = networkx.grid_2d_graph(200, 200, periodic=True)
    return _contest(work, model, graph, a, w, {**game, "network": network})


def lattice_fermi() -> Contest:
    a = [[1, 0], [1.02, 0]]
    return _on_lattice("a Fermi update on a 200x200 lattice", FERMI, a, 3.0, {"game": matrix_game(a)})


def public_goods() -> Contest:
    group = {"size": 5, "strategies": ["C", "D"], "payoffs": ["4.4*C/5 - 1", "4.4*C/5"]}
    return _on_lattice(
        "the same with a public good in each group", PUBLIC_GOOD, [[4.4]], 2.0, {"group": group}
    )


def scale_free() -> Contest:
    import networkx

    a, graph = [[1, 0.3], [4, 0]], networkx.barabasi_albert_graph(30_000, 2, seed=1)
    networkx.write_edgelist(graph, "hubs.edges", data=False)
    tables = {"game": matrix_game(a), "network": {"file": "hubs.edges", "update": "proportional"}}
    return _contest("a proportional update on 30,000 nodes with hubs", PROPORTIONAL, graph, a, 0.0, tables)


CONTESTS: list[Callable[[], Contest]] = [lattice_fermi, public_goods, scale_free]
