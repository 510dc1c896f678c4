"""A laboratory for evolutionary game theory.

>>> import egtlab
>>> egtlab.run("hawk-dove")["analysis"]["ess"]
[[Fraction(2, 5), Fraction(3, 5)]]
"""

from importlib.metadata import version as _version

from egtlab._native import ScenarioError
from egtlab._report import Chart, Report
from egtlab._run import ess, export, load, run

__all__ = ["Chart", "Report", "ScenarioError", "ess", "export", "load", "run"]
__version__ = _version("egtlab")
