"""A laboratory for evolutionary game theory.

>>> import egtlab
>>> report = egtlab.run("hawk-dove")
>>> report["analysis"]["ess"]
[[Fraction(2, 5), Fraction(3, 5)]]
>>> report["analysis"]["ess"][0]["Hawk"]
Fraction(2, 5)

`help(egtlab.run)` explains the call, and `help(egtlab.keys)` lists all that a scenario can say.
"""

from importlib.metadata import version as _version

from egtlab import keys
from egtlab._chart import Chart
from egtlab._native import ScenarioError
from egtlab._report import Report
from egtlab._run import ess, export, load, run
from egtlab._vector import Vector

__all__ = ["Chart", "Report", "ScenarioError", "Vector", "ess", "export", "keys", "load", "run"]
__version__ = _version("egtlab")
