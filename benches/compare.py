"""Prints the tables of docs/performance.md.

Arguments choose rows by their function's name; `calls`, `charts`, `sizes` and `coup` name whole tables,
and `networks` the rows of `sizes` that are about those.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import calls
import dynamics
import equilibria
import graphs
import imitation
import lattice
import numpy as np
import populations
from contest import Contest
from harness import Tables, duration, matrix_game, measure


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def outcomes(payoffs: Any) -> Any:
    """Nested tables from an array with an axis for each role's choice, and a last one for the payoffs."""
    return payoffs.tolist() if payoffs.ndim == 1 else {"a": outcomes(payoffs[0]), "b": outcomes(payoffs[1])}


def network_scenarios() -> Iterator[tuple[str, Tables]]:
    game = matrix_game([[4, -1], [5, 0]])
    fermi = {"update": "fermi", "selection": 1, "generations": 10}
    hubs = {"graph": "barabasi-albert", "degree": 4}
    births = {"update": "death-birth", "payoff": "mean", "selection": 0.1}
    ratio = {**births, "compute": ["critical_ratio"]}
    for work, network in [
        ("10 generations on a graph of 1e6 nodes", {**hubs, "size": 10**6, **fermi}),
        ("the same on a lattice with 8 neighbours", {"lattice": [1000, 1000], **fermi}),
        (
            "the chances of fixation on 20 nodes with hubs",
            {**hubs, "size": 20, **births, "compute": ["fixation"]},
        ),
        ("the critical ratio of 1,000 nodes with hubs", {**hubs, "size": 1000, **ratio}),
        ("the same of 5,000 nodes", {**hubs, "size": 5000, **ratio}),
    ]:
        yield work, {"game": game, "network": network}


def large_scenarios() -> Iterator[tuple[str, Tables]]:
    yield (
        "all ESS of 100 random strategies",
        {"game": matrix_game(equilibria.random_symmetric(100)), "analysis": {"compute": ["ess"]}},
    )
    yield "a 500x500 zero-sum game", equilibria.random_zero_sum(500)
    yield "an arena of 1e6 positions", graphs.random_arena(10**6)
    yield "an arena of 1e7 positions", graphs.random_arena(10**7)
    yield "a sweep of 1e5 points", dynamics.hawk_dove_sweep(317)
    yield "a sweep of 1e6 points", dynamics.hawk_dove_sweep(1000)
    chain = populations.imitation([[3, 0, 1], [1, 2, 0], [0, 1, 3]], 400, compute=["stationary_mean"])
    yield "the stationary distribution of 3 strategies at size 400", chain
    yield from network_scenarios()
    roles = {
        "roles": {f"R{k}": ["a", "b"] for k in range(12)},
        "outcomes": outcomes(np.random.default_rng(1).integers(-99, 100, (2,) * 12 + (12,))),
    }
    yield "the corners and ESS of 12 roles with 2 strategies each", {"game": roles}
    yield "the same with a run to t = 1", {"game": roles, "dynamics": {"time": 1}}
    yield "the same with a run that has no `time`", {"game": roles, "dynamics": {}}
    yield (
        "the same with alpha-Rank",
        {"game": roles, "population": {"size": 50, "process": "fermi", "selection": 0.01}},
    )


def everyday_scenarios() -> Iterator[tuple[str, Tables]]:
    generator = np.random.default_rng(1)
    starts = generator.integers(1, 100, (1000, 3)).tolist()
    cycle = matrix_game([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
    yield "1,000 listed starts to t = 100", {"game": cycle, "dynamics": {"time": 100, "initial": starts}}
    payoffs = ["(S - P)/1000", "(R - S)/1000", "(P - R)/1000"]
    yield (
        "a cycle of three strategies in groups of 1,000, to t = 50",
        {
            "group": {"size": 1000, "strategies": ["R", "P", "S"], "payoffs": payoffs},
            "dynamics": {"time": 50, "initial": [0.5, 0.3, 0.2]},
        },
    )
    chances = (generator.integers(101, size=(50, 4)) / 100).tolist()
    players = [{"name": f"m{k}", "first": 1, "after": after} for k, after in enumerate(chances)]
    yield (
        "the small-mutation limit of 50 memory-one strategies at size 1,000",
        {
            "game": matrix_game([[3, 0], [5, 1]]),
            "repeated": {"strategies": players, "continuation": 0.99, "noise": 0.01},
            "analysis": {"compute": []},
            "population": {
                "size": 1000,
                "process": "fermi",
                "selection": 1,
                "compute": ["small_mutation_limit"],
            },
        },
    )


def compare(contest: Contest) -> bool:
    """Prints a row, and tells whether all answers agree."""
    one, two = measure(contest.tables, 1), measure(contest.tables, 2)
    ours, cells, agreed = one.seconds / contest.items, [], True
    for peer in (contest.usual, contest.fastest):
        if peer is None:
            cells += ["", ""]
            continue
        agrees, ratio = bool(peer.agrees(one.report)), float(f"{peer.seconds / ours:.2g}")
        cells += [
            f"{peer.name}: {duration(peer.seconds)}",
            f"{ratio:,g}x" if agrees else "THE ANSWERS DIFFER",
        ]
        agreed &= agrees
    row(contest.work, duration(ours), *cells, f"{one.seconds / two.seconds:.1f}x")
    return agreed


def main(chosen: list[str]) -> int:
    header("Work", "egtlab", "Usual peer", "Ratio", "Fastest peer", "Ratio", "Gain from 2 threads")
    topics = [dynamics, equilibria, graphs, populations, lattice, imitation]
    makers = [make for topic in topics for make in topic.CONTESTS if not chosen or make.__name__ in chosen]
    agreements = [compare(make()) for make in makers]
    if not chosen or "calls" in chosen:
        header("One call from Python", "Peer", "Its time", "egtlab")
        for call in calls.CALLS:
            work, peer, peer_seconds, seconds = call()
            row(work, peer, duration(peer_seconds), duration(seconds))
    if not chosen or "charts" in chosen:
        header("Work with its charts, on one thread", "Time")
        for work, tables in everyday_scenarios():
            row(work, duration(measure(tables, with_charts=True).seconds))
    if not chosen or {"sizes", "networks"} & set(chosen):
        header("Work, on one thread", "Time", "Peak memory")
        for work, tables in network_scenarios() if "networks" in chosen else large_scenarios():
            found = measure(tables, repeats=1, weighs=True)
            row(work, duration(found.seconds), f"{found.megabytes:.0f} MB")
    if not chosen or "coup" in chosen:
        header("Exchanges each", "Gap", "Bounds", "Nodes", "Time on 2 threads", "Peak memory")
        for exchanges, gap in ((0, 0.01), (0, 0.001), (1, 0.03), (1, 0.01), (2, 0.03), (2, 0.015)):
            game = {"bluffing": True, "exchange": True, "exchanges": exchanges, "gap": gap, "memory": 8000}
            found = measure({"coup": game}, threads=2, repeats=1, weighs=True)
            coup = found.report["coup"]
            bounds = f"[{coup['lower']:.5f}, {coup['upper']:.5f}]"
            row(
                exchanges,
                gap,
                bounds,
                f"{coup['nodes']:,}",
                duration(found.seconds),
                f"{found.megabytes:.0f} MB",
            )
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main(sys.argv[1:]))
