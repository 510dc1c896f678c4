from fractions import Fraction

import egtlab
import numpy as np
import pandas as pd
import pytest

DILEMMA = pd.DataFrame([[3, 0], [5, 1]], index=["C", "D"], columns=["C", "D"])
GAME = {"strategies": ["C", "D"], "payoffs": [[3, 0], [5, 1]]}
BACKWARDS = pd.Series({"D": 0.25, "C": 0.75})


def results(scenario):
    return dict(egtlab.run(scenario, seed=1))


@pytest.mark.parametrize(
    "payoffs",
    [
        DILEMMA.iloc[::-1, ::-1],
        DILEMMA.iloc[::-1],
        DILEMMA.iloc[:, ::-1],
        DILEMMA.iloc[::-1, ::-1].reset_index(drop=True),
        pd.DataFrame(DILEMMA.to_numpy()),
        [row[::-1] for _, row in DILEMMA.iterrows()],
        [DILEMMA.loc["D"], DILEMMA.loc["C"]],
        (row[::-1] for _, row in DILEMMA.iterrows()),
        pd.Series({"D": [5, 1], "C": [3, 0]}),
    ],
)
def test_a_frame_is_matched_by_label(payoffs):
    assert results({"game": {**GAME, "payoffs": payoffs}}) == results({"game": GAME})


def test_a_frame_gives_the_names():
    report = egtlab.run({"game": {"payoffs": DILEMMA.iloc[::-1]}})
    assert report["game"]["strategies"] == ["D", "C"] and report["analysis"]["ess"] == [[1, 0]]
    assert egtlab.ess(DILEMMA.iloc[:, ::-1]) == [(0, 1)]

    rows = pd.DataFrame([[1, 2, 3], [4, 5, 6]], index=["u", "d"], columns=["l", "m", "r"])
    game = egtlab.run({"game": {"payoffs": rows, "column_payoffs": -rows.iloc[::-1, ::-1]}})["game"]
    assert (game["rows"], game["columns"]) == (["u", "d"], ["l", "m", "r"])
    assert game["column_payoffs"] == [[-1, -2, -3], [-4, -5, -6]]


@pytest.mark.parametrize(
    "table, key, labelled, plain",
    [
        ("dynamics", "initial", BACKWARDS, [0.75, 0.25]),
        ("dynamics", "initial", dict(BACKWARDS), [0.75, 0.25]),
        ("dynamics", "initial", egtlab.Vector([0.25, 0.75], ["D", "C"]), [0.75, 0.25]),
        ("dynamics", "initial", egtlab.Vector([0.25, 0.75], ["X", "Y"]), [0.25, 0.75]),
        ("dynamics", "initial", pd.Series([0.25, 0.75], index=[3, 7]), [0.25, 0.75]),
        ("dynamics", "initial", pd.DataFrame([BACKWARDS, 1 - BACKWARDS]), [[0.75, 0.25], [0.25, 0.75]]),
        ("dynamics", "initial", {1: BACKWARDS}.values(), [[0.75, 0.25]]),
        ("dynamics", "initial", pd.DataFrame([BACKWARDS]).itertuples(index=False), [[0.75, 0.25]]),
        ("dynamics", "initial", pd.DataFrame([BACKWARDS]).to_records(index=False), [[0.75, 0.25]]),
        ("dynamics", "column_initial", BACKWARDS, [0.75, 0.25]),
        ("analysis", "test", [BACKWARDS], [[0.75, 0.25]]),
        ("game", "mixed", {"M": BACKWARDS}, {"M": [0.75, 0.25]}),
        ("game", "mixed", pd.DataFrame({"M": BACKWARDS}).T, {"M": [0.75, 0.25]}),
        ("network", "initial", BACKWARDS, [0.75, 0.25]),
        ("population", "simulation", {"initial_counts": BACKWARDS * 8}, {"initial_counts": [6, 2]}),
        (
            "population",
            "mutation",
            pd.DataFrame({"D": BACKWARDS, "C": 1 - BACKWARDS}),
            [[0.25, 0.75], [0.75, 0.25]],
        ),
    ],
)
def test_all_that_has_an_entry_for_each_strategy_is_matched(table, key, labelled, plain):
    others = {
        "game": GAME,
        "network": {"lattice": [4, 4], "update": "imitate-best", "generations": 1},
        "population": {"size": 8, "process": "fermi", "selection": 1},
    }
    given, wanted = (
        {"game": GAME, table: {**others.get(table, {}), key: value}} for value in (labelled, plain)
    )
    assert results(given) == results(wanted)


def test_names_that_only_the_engine_knows_are_matched(tmp_path):
    DILEMMA.to_csv(tmp_path / "game.csv")
    start = pd.Series({"Half": 0.5, "ALLD": 0.125, "TFT": 0.375})
    repeated = {"rounds": 2, "strategies": ["TFT", "ALLD"], "costs": pd.Series({"ALLD": 0, "TFT": 1})}
    game = {"file": tmp_path / "game.csv", "mixed": {"Half": [0.5, 0.5]}}
    report = egtlab.run({"game": game, "repeated": repeated, "dynamics": {"initial": start, "time": 0}})
    assert report["dynamics"]["final"].to_dict() == pytest.approx(dict(start))
    assert report["game"]["payoffs"]["TFT"]["TFT"] == 3 - 1

    roles = {"roles": {"A": ["a", "b"], "B": ["c", "d"]}, "outcomes": np.zeros((2, 2, 2))}
    start = pd.Series({("B", "d"): 1, ("B", "c"): 0, ("A", "a"): 1, ("A", "b"): 0})
    assert egtlab.run({"game": roles, "dynamics": {"initial": start}})["dynamics"]["final"] == [1, 0, 0, 1]


def test_expectations_and_parameters_go_by_label():
    expect = {"analysis": {"ess": [pd.Series({"D": 1, "C": 0})]}, "game": {"payoffs": DILEMMA.iloc[::-1]}}
    assert egtlab.run({"game": GAME, "expect": expect}).expectations_hold
    report = egtlab.run("hawk-dove", parameters=pd.Series({"P": 4, "R": 1}))
    assert report["analysis"]["ess"][0]["Hawk"] == Fraction(1, 4)


@pytest.mark.parametrize(
    "game, initial, words",
    [
        (
            {**GAME, "payoffs": DILEMMA.rename(index={"D": "X"})},
            None,
            "labels `C`, `X`, where it needs `C`, `D`",
        ),
        ({**GAME, "payoffs": DILEMMA.to_dict()}, None, "rows or columns"),
        ({**GAME, "payoffs": np.ma.masked_equal(DILEMMA.to_numpy(), 5)}, None, "masked"),
        (GAME, {"X": 0.5, "Y": 0.5}, "keys `X`, `Y`"),
        ({"payoffs": DILEMMA.reset_index()}, None, "set_index"),
        (GAME, pd.Series({"C": 1}), "`dynamics.initial`"),
        (GAME, pd.Series([0.5, 0.5], index=["C", "C"]), "labels `C`, `C`"),
        (GAME, pd.DataFrame({0: BACKWARDS, 1: BACKWARDS}), "each row"),
    ],
)
def test_labels_that_do_not_fit_are_refused(game, initial, words):
    with pytest.raises(egtlab.ScenarioError, match=words):
        egtlab.run({"game": game, "dynamics": {"initial": initial}})


@pytest.mark.parametrize(
    "game, initial",
    [
        ({**GAME, "payoffs": DILEMMA.iloc[:, ::-1].rename(index=str.lower, columns=str.lower)}, [0.75, 0.25]),
        (GAME, pd.Series([0.75, 0.25], index=[1, 0])),
        (GAME, egtlab.Vector([0.75, 0.25], ["X", "C"])),
    ],
)
def test_unrelated_labels_go_by_position_with_a_warning(game, initial):
    with pytest.warns(UserWarning, match="by position"):
        given = results({"game": game, "dynamics": {"initial": initial}})
    assert given == results({"game": GAME, "dynamics": {"initial": [0.75, 0.25]}})


@pytest.mark.filterwarnings("ignore:the population stopped")
def test_numbers_are_labels_if_they_name_the_strategies():
    numbered = pd.DataFrame(DILEMMA.to_numpy())
    assert egtlab.ess(numbered.iloc[::-1]) == [(1, 0)] and egtlab.ess(numbered.iloc[:, ::-1]) == [(0, 1)]
    game = {"payoffs": numbered.iloc[::-1], "mixed": pd.DataFrame({0: [1], 1: [0]}, index=["M"])}
    report = egtlab.run({"game": game, "dynamics": {"initial": pd.Series({0: 1, 1: 0, "M": 0}), "time": 0}})
    assert report["dynamics"]["final"]["0"] == 1 and report["game"]["payoffs"]["M"]["M"] == 3


def test_stated_names_need_no_game_at_the_default_values():
    game = {**GAME, "payoffs": [["1/R", 0], [0, 1]]}
    scenario = {"parameters": {"R": 0}, "game": game, "dynamics": {"initial": BACKWARDS}}
    assert egtlab.run({**scenario, "sweep": {"grid": {"R": [1, 2]}}})["complete"]


def test_the_users_scenario_is_left_as_it_was():
    scenario = {"game": {"payoffs": DILEMMA, "mixed": {"M": BACKWARDS}}}
    egtlab.run(scenario)
    assert list(scenario["game"]) == ["payoffs", "mixed"] and scenario["game"]["mixed"]["M"] is BACKWARDS


def test_what_the_first_release_took_by_position_still_runs():
    group = {"size": 3, "strategies": ["C", "D"], "payoffs": ["C", 1]}
    assert results({"group": {**group, "strategies": iter("CD")}}) == results({"group": group})
    assert results({"game": {"strategies": iter("CD"), "payoffs": DILEMMA}}) == results({"game": GAME})
    assert egtlab.run({"tree": {"leaves": [1, 2]}, "charts": {"colors": pd.Series(["red"])}})["complete"]
