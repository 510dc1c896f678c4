# A short study: how large must a population be before it has as many hawks as the ESS predicts?
# Run it as a script, or cell by cell in Jupyter or an editor.

# %% The game is a labelled table, so it brings the names of its strategies.
import egtlab
import pandas as pd

names = ["Hawk", "Dove"]
payoffs = pd.DataFrame([["(R-P)/2", "R"], [0, "R/2"]], index=names, columns=names)
model: dict[str, object] = {"parameters": {"R": 2, "P": 5, "N": 10, "beta": 1}, "game": {"payoffs": payoffs}}

# In a notebook, a report alone on the last line of a cell shows its summary and its charts.
ess = egtlab.run(model)["analysis"]["ess"][0]
print("An infinite population settles where the share of hawks is", ess["Hawk"])

# %% A first loop. Individuals imitate each other with the strength beta, and sometimes mutate.
model["population"] = {"size": "N", "process": "fermi", "selection": "beta", "mutation": 0.001}
for size in (5, 20, 100):
    mean = egtlab.run(model, parameters={"N": size})["population"]["stationary_mean"]
    print(f"Among {size} individuals, the long-run share of hawks is {mean['Hawk']:.3f}")

# %% The loop becomes a sweep, with a curve for each beta and the ESS as a dashed line.
study = {
    **model,
    "title": "Hawks in a finite population",
    "sweep": {
        "grid": {"beta": [0.3, 1, 10], "N": {"from": 3, "to": 1000, "count": 40, "scale": "log"}},
        "lines": "beta",
        "plot": {"long-run share of hawks": "population.stationary_mean.Hawk", "ESS": "R/P"},
    },
    "charts": {"formats": ["pdf", "png"], "x_label": "population size", "words": {"beta": "β"}},
}
report = egtlab.run(study, out="outputs")

# %% The answer: for each beta, the largest size at which the share is more than 0.02 from the ESS.
table = report.table("sweep")
is_far = (table["population.stationary_mean.Hawk"] - float(ess["Hawk"])).abs() > 0.02
print(table[is_far].groupby("beta")["N"].max())

# %% The figure. `figure.frames["lines"]` has its curves, for drawing them anew.
figure = report.charts["sweep"]
print("The figure is in outputs/scenario/sweep.pdf")
figure  # noqa: B018
