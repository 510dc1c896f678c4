# A tour of egtlab from Python. Run it as a script, or cell by cell in Jupyter or an editor.

# %% A built-in lesson. In a notebook, `report` alone shows the summary and the charts.
from fractions import Fraction

import egtlab
import numpy as np

report = egtlab.run("hawk-dove")
print("ESS:", *report["analysis"]["ess"][0])
print(report.table("frequencies").tail(3))

# %% The ESS of any matrix, exactly.
print(egtlab.ess(np.array([[0, -1, 2], [2, 0, -1], [-1, 2, 0]])))

# %% A scenario as a dict: the chance that one hawk takes over, as the population grows.
scenario = {
    "parameters": {"R": 2, "P": 5, "N": 10},
    "game": {"strategies": ["Hawk", "Dove"], "payoffs": [["(R-P)/2", "R"], [0, "R/2"]]},
    "population": {"size": "N", "process": "fermi", "selection": Fraction(1, 10)},
    "sweep": {"grid": {"N": np.arange(10, 101, 10)}},
}
sweep = egtlab.run(scenario)
chances = sweep.table("sweep-population-fixation")
print(chances[chances["population.fixation.invader"] == "Hawk"][["N", "population.fixation.probability"]])

# %% A chart displays in a notebook, and its `png` and `svg` can be saved.
chart = sweep.charts["sweep"]
print(chart.name, len(chart.png), "bytes")
