import os
import signal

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
