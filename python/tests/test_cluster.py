import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time

import egtlab
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

SWEEP = {
    "parameters": {"R": 1, "P": 1, "w": 1},
    "game": {"file": "game.csv"},
    "population": {
        "size": 20,
        "process": "fermi",
        "selection": "w",
        "mutation": 0.01,
        "simulation": {"runs": 2},
    },
    "sweep": {"grid": {"R": {"from": 1, "to": 2, "count": 30}, "P": {"from": 1, "to": 3, "count": 20}}},
}


def killer(marker):
    # A local class travels to the workers by value.
    class KillMidway(WorkerPlugin):
        """Kills the first worker that finishes five tasks."""

        def __init__(self, marker):
            self.marker, self.finished = marker, 0

        def transition(self, key, start, finish, **_):
            self.finished += start == "executing"
            if self.finished == 5:
                try:
                    self.marker.touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    return KillMidway(marker)


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(processes=True, **settings) as cluster, Client(cluster) as connected:
        yield connected


def test_a_killed_worker_loses_and_doubles_nothing(client, tmp_path, monkeypatch):
    # The workers stand in another folder, so they can only know the file from the scenario.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.csv").write_text(",Hawk,Dove\nHawk,(R-P)/2,R\nDove,0,R/2\n")
    client.register_plugin(killer(tmp_path / "killed"))
    spread = egtlab.run(SWEEP, parameters={"w": 0.5}, client=client)
    assert (tmp_path / "killed").exists() and len(spread.table("sweep")) == 600
    assert spread.files == egtlab.run(SWEEP, parameters={"w": 0.5}, seed=spread["seed"]).files


def test_faults_are_those_of_one_machine(client):
    with pytest.raises(egtlab.ScenarioError, match="sweep"):
        egtlab.run("hawk-dove", client=client)
    faulty = {**SWEEP, "game": {"strategies": ["a", "b"], "payoffs": [["R", "Q"], [0, 0]]}}
    with pytest.raises(egtlab.ScenarioError, match="`Q`"):
        egtlab.run(faulty, client=client)


LINE = {
    "seed": 1,
    "parameters": {"R": 1},
    "game": {"strategies": ["Hawk", "Dove"], "payoffs": [["(R-5)/2", "R"], [0, "R/2"]]},
    "sweep": {"grid": {"R": {"from": 1, "to": 2, "count": 600}}},
}


def until(is_reached):
    deadline = time.monotonic() + 60
    while not is_reached():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def interrupt_when(is_reached):
    def watch():
        until(is_reached)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=watch, daemon=True).start()


def running(client):
    return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())


def replace_ranges(monkeypatch, before):
    """Calls `before` with each range's ends, on its worker."""

    remote = egtlab._cluster._remote
    original = remote("run_range")

    def run_range(sweep, packed, start, stop):
        before(start, stop)
        return original(sweep, packed, start, stop)

    monkeypatch.setattr(
        egtlab._cluster, "_remote", lambda name: run_range if name == "run_range" else remote(name)
    )


def test_ctrl_c_stops_the_workers(client):
    endless = {**LINE, "board": {"game": "connect-four", "width": 8, "height": 7}}
    interrupt_when(lambda: running(client) == 2)
    with pytest.raises(KeyboardInterrupt):
        egtlab.run(endless, client=client)
    until(lambda: running(client) == 0)


@pytest.mark.parametrize("goes_on_there", [True, False])
def test_a_stopped_sweep_resumes(client, goes_on_there, tmp_path, monkeypatch, capsys):
    def fail_midway(start, stop):
        if start >= 300:
            raise OSError("the disk is full")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk"):
        replace_ranges(patch, fail_midway)
        egtlab.run(LINE, client=client, out=tmp_path)
    lines = (tmp_path / "scenario" / "sweep.checkpoint").read_text().splitlines()
    saved = sum(json.loads(line)["count"] for line in lines[1:])
    assert saved > 0
    capsys.readouterr()
    report = egtlab.run(LINE, client=client if goes_on_there else None, out=tmp_path, resume=True)
    assert (
        report.files == egtlab.run(LINE).files and not (tmp_path / "scenario" / "sweep.checkpoint").exists()
    )
    shown = capsys.readouterr().err
    assert not goes_on_there or f" {saved} of 600" in shown and "600 of 600" in shown


def test_a_point_that_kills_its_worker_costs_only_itself(monkeypatch):
    def die(start, stop):
        if start <= 200 < stop:
            os.kill(os.getpid(), signal.SIGKILL)

    replace_ranges(monkeypatch, die)
    # With one worker, other points always die with it. Dask would let each task outlive three deaths.
    settings = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(processes=True, **settings) as cluster, Client(cluster) as lone:
        lone.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0))
        with pytest.warns(UserWarning, match="1 of the points"):
            table = egtlab.run(LINE, client=lone).table("sweep")
    assert list(table.index[table.status != "ok"]) == [200] and "died" in table.reason[200]


def test_late_workers_share_many_ranges_and_unpack_once():
    class Counter(WorkerPlugin):
        def setup(self, worker):
            egtlab.unpacked, unpack = [], egtlab._native.Scenario.unpack
            egtlab._native.Scenario.unpack = lambda packed: egtlab.unpacked.append(1) or unpack(packed)

    settings = {"n_workers": 0, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(processes=True, **settings) as cluster, Client(cluster) as late:
        late.register_plugin(Counter())
        threading.Timer(0.5, cluster.scale, [1]).start()
        assert egtlab.run(LINE, client=late).files == egtlab.run(LINE).files
        assert list(late.run(lambda: len(egtlab.unpacked)).values()) == [1]
        assert min(late.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 256


def test_another_version_is_refused(client):
    client.run(lambda: setattr(egtlab, "__version__", "0.0.1"))
    try:
        with pytest.raises(RuntimeError, match="has egtlab 0.0.1"):
            egtlab.run(LINE, client=client)
    finally:
        client.run(lambda version: setattr(egtlab, "__version__", version), egtlab.__version__)


def test_only_the_workers_need_egtlab(tmp_path):
    # This module shadows the package, in the scheduler and in the second worker.
    (tmp_path / "egtlab.py").write_text("raise ImportError")
    without = {**os.environ, "PYTHONPATH": str(tmp_path)}
    address = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", tmp_path / "scheduler.json"]

    def start(stack, role, options, environment):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *address, *options]
        process = stack.enter_context(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
        return process

    with contextlib.ExitStack() as stack:
        start(stack, "scheduler", ["--port", "0", "--dashboard-address", "127.0.0.1:0"], without)
        good = start(stack, "worker", ["--no-nanny"], None)
        own = stack.enter_context(Client(scheduler_file=tmp_path / "scheduler.json", set_as_default=False))
        assert egtlab.run(LINE, client=own)["complete"]
        good.kill()
        start(stack, "worker", ["--no-nanny"], without)
        with pytest.raises(RuntimeError, match="does not have egtlab"):
            egtlab.run(LINE, client=own)
