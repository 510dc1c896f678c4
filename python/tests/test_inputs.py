import warnings

import egtlab
import networkx as nx
import numpy as np
import pandas as pd
import pytest

# A mutant of constant fitness 2.
FITNESS = {"strategies": ["A", "B"], "payoffs": [[2, 2], [1, 1]]}
MORAN = {"update": "birth-death", "payoff": "mean", "selection": 1, "compute": ["fixation"]}


def fixation(graph, **keys):
    report = egtlab.run({"game": FITNESS, "network": {**MORAN, "graph": graph, **keys}})
    return next(pair["probability"] for pair in report["network"]["fixation"] if pair["invader"] == "A")


def test_a_graph_keeps_its_directions_and_weights(tmp_path):
    assert fixation(nx.cycle_graph(5)) == pytest.approx((1 - 1 / 2) / (1 - 1 / 2**5))
    # On a one-way path, only a mutant at its start can take over.
    assert fixation(nx.path_graph(4, nx.DiGraph)) == pytest.approx(1 / 4)

    graph = nx.path_graph(4)
    graph[0][1]["weight"] = np.float64(5)
    (tmp_path / "edges.csv").write_text("from,to,weight\n0,1,5\n1,2,1\n2,3,1\n")
    assert fixation(graph) == fixation(None, file=tmp_path / "edges.csv", weighted=True)
    assert fixation(graph, weighted=False) == fixation(nx.path_graph(4)) != fixation(graph)


@pytest.mark.parametrize(
    "names",
    [
        [(0, 1), (1, 0), (1, 1)],
        ["#a", "%b", "c"],
        ["a,b", 'say "c"', "d;e"],
        ["source", "target", "weight"],
        ["é", "=1", "a -> b"],
        [0.5, -1, 1.5],
        ["1_0", "10", "1_00"],
        ["1.1", "1.10", "x"],
        ["{}", "a'", "x y"],
    ],
)
def test_nodes_may_have_any_names(names):
    network = {
        "graph": nx.cycle_graph(names),
        "update": "imitate-best",
        "generations": 1,
        "write_graph": True,
    }
    report = egtlab.run({"game": FITNESS, "network": {**network, "payoff": "mean"}})
    assert (report["network"]["edge_list"]["nodes"], report["network"]["edge_list"]["edges"]) == (3, 3)
    assert list(map(str, report.table("nodes").iloc[:, 0])) == list(map(str, names))


@pytest.mark.parametrize(
    "graph, keys, words",
    [
        (nx.Graph({0: [1], 2: []}), {}, "no edge"),
        (nx.Graph([(1, "1")]), {}, "same name"),
        (nx.Graph([("7", "7.0")]), {}, "same name"),
        (nx.Graph([("=a", "'=a")]), {}, "same name"),
        (nx.Graph([("", "a")]), {}, "no name"),
        (nx.MultiGraph([(0, 1), (0, 1)]), {}, "parallel"),
        (nx.Graph([(0, 1, {"weight": -1})]), {}, "negative"),
        (nx.path_graph(3), {"directed": True}, "no directions"),
        (nx.path_graph(3), {"weighted": True}, "no edge has a weight"),
        (nx.Graph(), {}, "edge"),
    ],
)
def test_a_graph_that_cannot_be_used_is_refused(graph, keys, words):
    with pytest.raises(egtlab.ScenarioError, match=words):
        fixation(graph, **keys)


def test_a_graph_is_an_arena():
    graph = nx.DiGraph([((0, 0), (0, 1)), ((0, 1), (1, 1)), ((0, 1), (2, 2)), ((2, 2), (2, 2))])
    for owned, winner in (({(0, 0), (0, 1)}, 0), ({(0, 0)}, 1)):
        arena = {"edges": graph, "player0": owned, "target": [(1, 1)], "start": (0, 0)}
        assert egtlab.run({"arena": arena})["arena"]["winner"] == winner


def test_an_array_gives_the_outcomes():
    outcomes = np.arange(36).reshape(2, 3, 2, 3)
    roles = {"A": ["a", "b"], "B": ["c", "d", "e"], "C": ["f", "g"]}
    written = {
        x: {y: {z: list(outcomes[i, j, k]) for k, z in enumerate("fg")} for j, y in enumerate("cde")}
        for i, x in enumerate("ab")
    }
    games = [egtlab.export({"game": {"roles": roles, "outcomes": own}}, "nfg") for own in (outcomes, written)]
    assert games[0] == games[1]
    assert egtlab.run({"game": {"outcomes": outcomes}})["game"]["strategies"][-1] == "Player 3.2"
    for wrong, words in ((outcomes.T, "shape"), (list(outcomes), "stack")):
        with pytest.raises(egtlab.ScenarioError, match=words):
            egtlab.run({"game": {"roles": roles, "outcomes": wrong}})


def group(payoffs, strategies=("C", "D"), size=4):
    return egtlab.run({"group": {"size": size, "strategies": strategies, "payoffs": payoffs}})["analysis"]


@pytest.mark.parametrize(
    "payoffs",
    [
        lambda heads: [5 * (heads[0] >= 3) - 1, 5 * (heads[0] >= 3)],
        lambda heads: {"D": 5 * (heads["C"] >= 3), "C": 5 * (heads["C"] >= 3) - 1},
        [lambda heads: np.where(heads["C"] >= 3, 4, -1), "if(C >= 3, 5, 0)"],
        {"D": lambda heads: 5 * (heads["C"] >= 3), "C": [-1, -1, 4, 4]},
        np.array([[-1, -1, 4, 4], [0, 0, 0, 5]]),
        pd.DataFrame({"D": [0, 0, 0, 5], "C": [-1, -1, 4, 4]}).iloc[::-1],
    ],
)
def test_a_groups_payoffs_may_be_functions_or_arrays(payoffs):
    assert group(payoffs) == group(["if(C >= 3, 5, 0) - 1", "if(C >= 3, 5, 0)"])


def test_three_strategies_have_an_axis_for_each_but_the_last():
    a, b = np.indices((4, 4))
    wanted = group(["A + 5*B", "A*A - C", 2], ["A", "B", "C"])
    assert group(np.array([a + 1 + 5 * b, a * a - (3 - a - b), 2 + 0 * a]), ["A", "B", "C"]) == wanted
    assert group(lambda n: [n[0] + 5 * n[1], n[0] ** 2 - n[2], 2], ["A", "B", "C"]) == wanted


@pytest.mark.parametrize(
    "payoffs, size, words",
    [
        (lambda heads: [1 / heads["C"], 0], 4, "ZeroDivisionError"),
        (lambda strategy, heads: 0, 4, "one argument"),
        (lambda heads: 0, 4, "2 payoffs"),
        (lambda heads: [float("nan"), 0], 4, "is nan"),
        (lambda heads: [0, 0], "N", "must be an int"),
        (lambda heads: [0, 0], 10**9, "limit"),
        (np.zeros((2, 5)), 4, "other members"),
    ],
)
def test_bad_payoffs_of_a_group_are_refused(payoffs, size, words):
    with pytest.raises(egtlab.ScenarioError, match=words):
        group(payoffs, size=size)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_weights_that_are_only_rounded_draw_no_warning(kind):
    game = {"strategies": list("abc"), "payoffs": np.zeros((3, 3))}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        report = egtlab.run({"game": game, "dynamics": {"initial": np.ones(3, kind) / 3}})
    assert report["dynamics"]["final"] == pytest.approx([1 / 3] * 3, abs=1e-15)
