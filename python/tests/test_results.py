import json
import multiprocessing
import pickle
import pydoc
import re
import runpy
import shutil
from fractions import Fraction
from pathlib import Path

import egtlab
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
HAWK_DOVE = {
    "parameters": {"R": 2, "P": 5},
    "game": {"strategies": ["Hawk", "Dove"], "payoffs": [["(R-P)/2", "R"], [0, "R/2"]]},
}


def test_a_vector_is_a_list_that_knows_its_names(tmp_path):
    egtlab.run("hawk-dove", out=tmp_path)
    fresh = egtlab.run("hawk-dove")
    for report in (fresh, egtlab.load(tmp_path / "hawk-dove"), pickle.loads(pickle.dumps(fresh))):
        ess = report["analysis"]["ess"][0]
        assert isinstance(ess, list) and ess == [ess["Hawk"], ess["Dove"]] == [Fraction(2, 5), ess[-1]]
        assert report["game"]["payoffs"]["Hawk"]["Dove"] == 2
    final = fresh["dynamics"]["final"]
    assert json.loads(json.dumps(final)) == np.array(final).tolist() == final[:]
    with pytest.raises(KeyError, match="Dove"):
        final["dove"]
    final += [final.pop(0)]
    with pytest.raises(KeyError, match="rearranged"):
        final["Dove"]


@pytest.mark.parametrize(
    "names", [["007", "7"], ["1e5", "1.10"], ["TRUE", "False"], ["inf", "+1"], ["NA", "nan"]]
)
def test_names_stay_text_in_tables(names):
    game = {**HAWK_DOVE["game"], "strategies": names}
    population = {"size": 5, "process": "fermi", "selection": 1e-20}
    report = egtlab.run(
        {**HAWK_DOVE, "game": game, "population": population, "sweep": {"grid": {"R": [1e-20, 1e20]}}}
    )
    table = report.table("sweep-population-fixation")
    assert list(table["population.fixation.invader"]) == names * 2
    assert (
        table.drop(columns=table.filter(regex="invader|resident"))
        .dtypes.map(lambda kind: kind.kind)
        .isin(["i", "f"])
        .all()
    )


def test_a_chart_gives_its_data():
    grid = {"R": [1, 2], "P": {"from": 2, "to": 200, "count": 7, "scale": "log"}}
    report = egtlab.run({**HAWK_DOVE, "sweep": {"grid": grid}})
    lines = report.charts["sweep"].frames["lines"]
    assert list(lines.series.unique()) == ["R = 1", "R = 2"]
    assert list(lines.x * lines.y) == pytest.approx([1] * 7 + [2] * 7)
    assert list(report.charts["sweep"].frames["axes"].scale) == ["log", "linear"]

    cells = pickle.loads(pickle.dumps(report.charts["heatmap"])).frames["cells"]
    assert len(cells) == 14 and list(cells.value * cells.y) == pytest.approx(list(cells.x_name.astype(float)))
    assert set(report.charts["regimes"].frames["cells"].series) == {"Hawk", "Hawk + Dove"}


@pytest.mark.parametrize(
    "lesson", ["bourgeois", "one-third-law", "minimax-tree", "kaleidoscope", "sex-ratio"]
)
def test_every_chart_has_frames(lesson, tmp_path):
    for chart in egtlab.run(lesson, out=tmp_path).charts.values():
        assert any({"x", "y"} <= set(frame) and len(frame) for frame in chart.frames.values()), chart.name
    with pytest.raises(LookupError, match="stored chart"):
        next(iter(egtlab.load(tmp_path / lesson).charts.values())).frames  # noqa: B018


def test_a_large_table_is_read_only_when_it_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(egtlab._files, "_LARGE_BYTES", 100)
    report = egtlab.run("hawk-dove", out=tmp_path)
    assert not isinstance(report._source._taken["frequencies.csv"], bytes)
    shutil.rmtree(tmp_path / "hawk-dove")
    assert report.table("frequencies").equals(egtlab.run("hawk-dove").table("frequencies"))


def test_no_result_depends_on_the_threads():
    assert egtlab.run("zeeman-basins", seed=1, threads=1) == egtlab.run("zeeman-basins", seed=1, threads=3)
    for threads in (-1, 1.5, 10**6):
        with pytest.raises(egtlab.ScenarioError, match="threads"):
            egtlab.run("hawk-dove", threads=threads)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    wanted = egtlab.ess([[0, 1], [1, 0]])
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(egtlab.ess, [[[0, 1], [1, 0]]]).get(60) == wanted


def test_help_leads_to_every_key():
    written = runpy.run_path(str(ROOT / "python" / "write_keys.py"))["text"]()
    assert written == (ROOT / "python" / "egtlab" / "keys.py").read_text(), "run python/write_keys.py"
    assert "egtlab.keys" in pydoc.render_doc(egtlab.run)
    assert "initial:" in pydoc.render_doc(egtlab.keys.Dynamics)


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
    exec("\n".join(block for block in blocks if "SLURM" not in block), {})
    assert (tmp_path / "hawks.pdf").exists()


def test_a_tree_takes_infinite_leaves_and_coup_takes_the_exchange():
    inf = float("inf")
    tree = egtlab.run({"tree": {"leaves": [[inf, -inf], [inf]], "pruning": False}})["tree"]
    assert (float(tree["value"]), tree["leaves_visited"], tree["attractor"]["agrees"]) == (inf, 3, True)
    coup = egtlab.run({"coup": {"bluffing": True, "exchange": True, "turns": 2, "coins": [3, 3]}})["coup"]
    assert coup["lower"] <= 0.5453984 <= coup["upper"] and coup["exchanges"] == 1
