import copy
import dataclasses
import doctest
import json
import os
import pickle
import runpy
import shutil
import signal
import subprocess
import sys
import threading
from fractions import Fraction
from pathlib import Path

import egtlab
import jsonschema
import numpy as np
import pytest
import tomllib

ROOT = Path(__file__).parents[2]
COMMAND = str(Path(sys.executable).with_name("egtlab"))


def test_docstrings_are_true():
    results = [doctest.testmod(module) for module in (egtlab, egtlab._run, egtlab._vector)]
    assert all(result.attempted and not result.failed for result in results)


def test_a_dict_takes_arrays_fractions_and_shortest_decimals():
    payoffs = [np.array([0.1, 1e-30], dtype=np.float32), [Fraction(1, 3), np.int64(7)]]
    game = {"strategies": np.array(["=a", 'é"']), "payoffs": payoffs, "file": None}
    report = egtlab.run({"game": game, "dynamics": {"time": 1, "samples": 3}, "charts": {"log_y": np.True_}})
    assert report["game"]["payoffs"] == [[Fraction(1, 10), Fraction(1, 10**30)], [Fraction(1, 3), 7]]
    assert list(report.table("frequencies").columns) == ["run", "time", "=a", 'é"']
    assert report.table("frequencies").iloc[-1, 2] == report["dynamics"]["final"][0]


def test_a_stored_report_loads_whole(tmp_path):
    report = egtlab.run("hawk-dove", out=tmp_path)
    loaded = egtlab.load(tmp_path / "hawk-dove")
    assert dict(loaded) == dict(report) == dict(egtlab.load(tmp_path / "hawk-dove" / "report.json"))
    assert loaded.charts == report.charts and loaded.files == report.files
    with pytest.raises(egtlab.ScenarioError, match="cannot read the report"):
        egtlab.load(tmp_path)


def test_huge_integers_travel_both_ways():
    assert egtlab.ess([[0, 10**5000], [1, 0]]) == [
        (Fraction(10**5000, 10**5000 + 1), Fraction(1, 10**5000 + 1))
    ]


def test_files_are_written_only_on_request(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = egtlab.run("hawk-dove", parameters={"R": 0.5}, seed=np.int64(3))
    assert (report["analysis"]["ess"], report["seed"]) == ([[Fraction(1, 10), Fraction(9, 10)]], 3)
    assert not list(tmp_path.iterdir())
    assert report.charts["frequencies"]._repr_png_().startswith(b"\x89PNG") and "<svg" in report._repr_html_()
    assert pickle.loads(pickle.dumps(report)) == report
    egtlab.run("hawk-dove", out=tmp_path)
    assert (tmp_path / "hawk-dove" / "report.json").exists()


def test_only_the_files_that_are_looked_at_are_fetched(monkeypatch):
    fetched, fetch = [], egtlab._native.Report.file
    monkeypatch.setattr(
        egtlab._native.Report, "file", lambda native, name: fetched.append(name) or fetch(native, name)
    )
    report = egtlab.run("hawk-dove")
    assert list(report.charts)[:2] == ["frequencies", "payoffs"] and repr(report.charts) and not fetched
    report.table("frequencies")
    report._repr_html_()
    assert report.charts["payoffs"].png is report.charts["payoffs"].png
    assert fetched == ["frequencies.csv", *(f"{name}.svg" for name in report.charts), "payoffs.png"]


@pytest.mark.parametrize(
    "clone", [lambda x: x, copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_undrawn_charts_behave_as_plain_values(clone, tmp_path):
    written = egtlab.run("hawk-dove", seed=1, out=tmp_path)
    shutil.rmtree(tmp_path / "hawk-dove")
    report = clone(egtlab.run("hawk-dove", seed=1))
    assert report.table("frequencies").equals(written.table("frequencies"))
    assert report.charts == written.charts
    assert type(report.files) is dict and list(report.files.items()) == list(written.files.items())

    plain = egtlab.Chart("payoffs", written.files["payoffs.svg"].decode(), written.files["payoffs.png"])
    chart = clone(egtlab.run("hawk-dove", seed=1).charts["payoffs"])
    assert dataclasses.asdict(chart) == vars(plain) and {chart} == {plain} and not hasattr(chart, "gif")
    with pytest.raises(dataclasses.FrozenInstanceError):
        chart.svg = ""


@pytest.mark.parametrize("has_folder", [False, True])
def test_a_chart_displays_though_only_a_pdf_is_written(has_folder, tmp_path):
    game = {"strategies": ["A", "B"], "payoffs": [[0, 3], [1, 2]]}
    report = egtlab.run({"game": game, "charts": {"formats": ["pdf"]}}, out=tmp_path if has_folder else None)
    chart = next(iter(report.charts.values()))
    assert chart._repr_svg_().startswith("<svg") and chart._repr_png_() is None
    assert report.files[f"{chart.name}.pdf"].startswith(b"%PDF-") and f"{chart.name}.svg" not in report.files
    assert chart.svg in report._repr_html_() and pickle.loads(pickle.dumps(chart)) == chart
    assert not has_folder or egtlab.load(tmp_path / "scenario").charts == report.charts


def test_a_game_is_exported():
    assert r"$\frac{3}{5}$ Hawk" in egtlab.export("hawk-dove", "latex", parameters={"R": 3})
    assert egtlab.export("hawk-dove", "csv").startswith(",Hawk,Dove")
    with pytest.raises(egtlab.ScenarioError, match="nfg, csv or latex"):
        egtlab.export("hawk-dove", "tex")


def test_bad_input_raises_the_command_lines_message(tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text("[game]\nstrategys = []")
    with pytest.raises(ValueError) as caught:
        egtlab.run(path)
    done = subprocess.run([COMMAND, "run", path], capture_output=True, text=True)
    assert (caught.type, done.returncode, done.stderr) == (
        egtlab.ScenarioError,
        2,
        f"error: {caught.value}\n",
    )


@pytest.mark.parametrize("matrix", [[], [[1, 2]], [[float("nan")]], [[None]], [1], "12", [[1j]]])
def test_a_bad_matrix_is_refused(matrix):
    with pytest.raises(egtlab.ScenarioError):
        egtlab.ess(matrix)


def test_warnings_are_issued():
    with pytest.warns(UserWarning, match="scaled"):
        egtlab.run({"game": {"strategies": ["a"], "payoffs": [[0]]}, "dynamics": {"initial": [2]}})


def test_ctrl_c_stops_endless_work():
    # The timer's thread can only run if the work has let go of the GIL.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        egtlab.run({"board": {"game": "connect-four", "width": 8, "height": 7}})


def test_the_schema_admits_every_lesson_and_no_slip():
    schema = json.loads(subprocess.run([COMMAND, "schema"], capture_output=True, check=True).stdout)
    lessons = sorted((ROOT / "scenarios").glob("*.toml"))
    assert len(lessons) > 40
    for lesson in lessons:
        jsonschema.validate(tomllib.loads(lesson.read_text()), schema)
    for slip in ({"dynamics": {"intial": [1]}}, {"dynamics": {"kind": "logistic"}}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(slip, schema)


def test_the_tour_runs(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "docs" / "tour.py"))
    assert "2/5" in capsys.readouterr().out
    assert (tmp_path / "outputs" / "scenario" / "sweep.pdf").read_bytes().startswith(b"%PDF-")
