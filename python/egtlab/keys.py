"""The keys of a scenario, for `help` and for an editor's completion.

`Scenario` lists the tables, and each table has a class of its own, such as `Dynamics`. They describe plain
dicts. A number may also be an expression in a string, and a list may also be an array, a series or a frame.
"""

# This file is written by python/write_keys.py, from the JSON Schema.

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, SupportsFloat, TypedDict

# The others would each repeat the methods of a dict in this module's help.
__all__ = ["Scenario"]

Number = SupportsFloat | str


class Analysis(TypedDict, total=False):
    """The exact analysis, which runs by default.

    Keys:
        assume: comparisons that the parameters satisfy, as in ["R > 0", "P > 0"].
        compute: the results to compute; left out, all that are quick.
        test: mixed strategies to judge, as in [[0.5, 0.5]].
    """

    assume: Any
    compute: Any
    test: Any


class Arena(TypedDict, total=False):
    """A reachability game on a graph.

    Keys:
        columns: the two columns of the edge list that hold the ends, by name or by number from 1; with
            `weighted`, a third may name the weights.
        edges: the moves, as in [["a", "b"], ["b", "a"]]; or a NetworkX graph.
        file: an arena in PGSolver's syntax, or with player0 or player1 an edge list.
        header: whether the edge list's first row names its columns, where that is not plain.
        layout: what a row of the file holds: one edge (the default), or a node and all its neighbours; one of
            edges, adjacency.
        player0: the positions of the player who wants to reach the target.
        player1: the positions of the player who wants to avoid it.
        start: the position whose winner is reported.
        target: the positions that player 0 wants to reach.
        target_priority: the priority of the target vertices in a PGSolver file.
    """

    columns: Any
    edges: Any
    file: str
    header: bool
    layout: Literal["edges", "adjacency"]
    player0: Any
    player1: Any
    start: Number
    target: Any
    target_priority: Number


class Board(TypedDict, total=False):
    """A board game to solve.

    Keys:
        depth: limits minimax, which then uses a heuristic.
        each_move: whether minimax values every move; by default, as far as that is quick.
        game: which game; one of tic-tac-toe, nim, chomp, connect-four.
        heaps: the heaps of Nim.
        height: of Chomp, or of Connect Four if it is not the standard board.
        method: how the game is solved; minimax by default; one of minimax, attractor.
        positions: the moves that lead to each position, as in ["4453"]; the opening by default.
        width: of Chomp, or of Connect Four if it is not the standard board.
    """

    depth: Number
    each_move: bool
    game: Literal["tic-tac-toe", "nim", "chomp", "connect-four"]
    heaps: Any
    height: Number
    method: Literal["minimax", "attractor"]
    positions: Any
    width: Number


class Charts(TypedDict, total=False):
    """The look of the charts.

    Keys:
        colors: a colour for each strategy in turn, as in ["#d55e00", "navy"].
        font_size: of tick labels and legends, in points; left out, it suits the chart's size.
        formats: the files to write for each chart; ["svg", "png"] by default.
        height: in points, of two pixels each in the PNG; 560 by default.
        log_x: whether the first chart's horizontal axis is logarithmic; false by default.
        log_y: whether the first chart's vertical axis is logarithmic; false by default.
        width: in points, of two pixels each in the PNG; 900 by default.
        words: phrases to replace in every chart, as in "stable" = "stabil".
        x_label: the label of the first chart's horizontal axis.
        y_label: the label of the first chart's vertical axis.
    """

    colors: Any
    font_size: Number
    formats: Any
    height: Number
    log_x: bool
    log_y: bool
    width: Number
    words: Mapping[str, Any]
    x_label: str
    y_label: str


class Coup(TypedDict, total=False):
    """The endgame of the card game Coup.

    Keys:
        bluffing: whether the cards are hidden; false by default.
        coins: of the first and the second player; [0, 0] by default.
        dead: the cards that lie face up.
        exchange: whether an ambassador may exchange; by default, only with open cards.
        exchanges: with bluffing and `exchange = true`, the most that each player may make; 1 by default.
        gap: with bluffing, how close the bounds must come; 0.01 by default.
        histories: with bluffing, lists of moves after which to give advice.
        matchup: with open cards, the two whose best line of play is shown.
        memory: with bluffing, the MiB that the tree may take; 800 by default.
        turns: with bluffing, a cap on the turns of both players together.
    """

    bluffing: bool
    coins: Any
    dead: Any
    exchange: bool
    exchanges: Number
    gap: Number
    histories: Any
    matchup: Any
    memory: Number
    turns: Number


class Dynamics(TypedDict, total=False):
    """An infinite population over time.

    Keys:
        accuracy: the integrator's tolerance; 1e-10 by default.
        baseline: added to every payoff to make a fitness; 0 by default.
        column_initial: the same for the second of two roles.
        initial: the starting frequencies, or a list of several starts; uniform by default.
        introduce: newcomers, each with time, strategy and share; its tables have the keys role, share,
            strategy, time.
        kind: the rule; replicator by default; one of replicator, discrete, replicator-mutator, logit, smith,
            bnn, best-response.
        mutation: the chance of mutating, or a matrix of chances.
        samples: the rows of frequencies.csv for each run; 501 by default.
        starts: how many more starts to draw, uniform on the simplex; 0 by default.
        temperature: the noise of the logit rule.
        time: how long to run; left out, until the population settles.
    """

    accuracy: Number
    baseline: Number
    column_initial: Any
    initial: Any
    introduce: Any
    kind: Literal["replicator", "discrete", "replicator-mutator", "logit", "smith", "bnn", "best-response"]
    mutation: Any
    samples: Number
    starts: Number
    temperature: Number
    time: Number


class Field(TypedDict, total=False):
    """Payoffs as any expressions, in place of [game].

    Keys:
        payoffs: an expression for each strategy, in the frequencies, the variables and the time t.
        strategies: the names of the strategies, which stand for their frequencies in the payoffs.
        variables: a name for an expression, or { initial, rate } for a quantity that changes at a rate of its
            own; its tables have the keys initial, rate.
    """

    payoffs: Any
    strategies: Any
    variables: Mapping[str, Any]


class Game(TypedDict, total=False):
    """A game of two players, or of several roles.

    Keys:
        assortment: the chance of meeting one's own type, and not a random partner.
        column_payoffs: what the column earns, indexed by row and then column too.
        columns: the strategies of the second of two roles.
        file: a CSV matrix or Gambit's .nfg, relative to the scenario.
        mixed: heritable mixed strategies, as in Half = [0.5, 0.5]; or a frame with a row for each.
        outcomes: a payoff for each role in each outcome, as in Faithful.Coy = [2, 2]; or an array with an
            axis for each role, and a last axis for their payoffs.
        payoff: in place of `payoffs`: what the value x earns against the value y.
        payoffs: what the row earns against the column, as in [[-1, 2], [0, 1]].
        roles: two or more roles with their strategies, as in Female = ["Coy", "Fast"].
        rows: the strategies of the first of two roles.
        strategies: the names of the strategies, as in ["Hawk", "Dove"].
        values: the value of each strategy, as a list or { from, to, count }; its tables have the keys count,
            from, to.
        zero_sum: whether the column pays the row's payoffs; false by default.
    """

    assortment: Number
    column_payoffs: Any
    columns: Any
    file: str
    mixed: Any
    outcomes: Any
    payoff: Number
    payoffs: Any
    roles: Mapping[str, Any]
    rows: Any
    strategies: Any
    values: Any
    zero_sum: bool


class Group(TypedDict, total=False):
    """A game of many players, in place of [game].

    Keys:
        payoffs: for each strategy, an expression in the head counts, which include the player, or a list by
            the counts of the others; or an array, or a function of the head counts.
        size: the players in a group; on a [network] it can be left out.
        strategies: the names of the strategies, which stand for their head counts in the payoffs.
    """

    payoffs: Any
    size: Number
    strategies: Any


class NetworkInvasion(TypedDict, total=False):
    """Sampled invasions.

    Keys:
        invader: the strategy of the one newcomer.
        max_steps: the steps after which a run counts as unfinished.
        resident: the strategy of everyone else.
        runs: how many invasions to sample; 10000 by default.
    """

    invader: str
    max_steps: Number
    resident: str
    runs: Number


class Network(TypedDict, total=False):
    """A population on a lattice or a graph.

    Keys:
        burn_in: the first generations, which are left out of the mean; 0 by default.
        centre: a strategy to put in the middle of a lattice.
        columns: the two columns of the edge list that hold the ends, by name or by number from 1; with
            `weighted`, a third may name the weights.
        compute: the results to compute without sampling.
        degree: its mean number of neighbours.
        directed: whether a strategy passes only from an edge's first end to its second; false by default.
        file: an edge list.
        fitness: 1 - w + w*payoff, or exp(w*payoff); linear by default; one of linear, exponential.
        generations: how long to run, with the burn-in; 100 by default.
        graph: a generated graph; one of cycle, complete, star, random-regular, barabasi-albert, erdos-renyi,
            small-world; or a NetworkX graph, with its directions and weights.
        graphs: how many random graphs to draw; 1 by default.
        header: whether the edge list's first row names its columns, where that is not plain.
        initial: the chance that a node starts with each strategy; uniform by default.
        invasion: sampled invasions; see `NetworkInvasion`.
        lattice: its width and height, as in [100, 100].
        layout: what a row of the file holds: one edge (the default), or a node and all its neighbours; one of
            edges, adjacency.
        mutation: the chance of becoming one of the other strategies, or a matrix of chances from the row to
            the column; 0 by default.
        neighbours: on a lattice, 4, 6 or 8; 8 by default.
        payoff: what a node makes of the payoffs of its games; sum by default; one of sum, mean.
        rewiring: in a small world, the chance that an edge is moved; 0.1 by default.
        runs: how many runs to make on each graph; 1 by default.
        selection: the strength of selection, w.
        self_play: whether each node also plays itself; false by default.
        size: the nodes of a generated graph.
        synchronous: whether all nodes update at once; by default only under imitate-best.
        update: how strategies spread; one of imitate-best, death-birth, birth-death, fermi, proportional.
        weighted: whether the edge list's third column is a weight; false by default.
        wrap: whether the lattice's edges join; true by default.
        write_graph: whether to write the edges and the final state; by default only for up to 100,000 nodes.
    """

    burn_in: Number
    centre: str
    columns: Any
    compute: Any
    degree: Number
    directed: bool
    file: str
    fitness: Literal["linear", "exponential"]
    generations: Number
    graph: Any
    graphs: Number
    header: bool
    initial: Any
    invasion: NetworkInvasion
    lattice: Any
    layout: Literal["edges", "adjacency"]
    mutation: Any
    neighbours: Number
    payoff: Literal["sum", "mean"]
    rewiring: Number
    runs: Number
    selection: Number
    self_play: bool
    size: Number
    synchronous: bool
    update: Literal["imitate-best", "death-birth", "birth-death", "fermi", "proportional"]
    weighted: bool
    wrap: bool
    write_graph: bool


class PopulationInvasion(TypedDict, total=False):
    """Sampled invasions.

    Keys:
        invader: the strategy of the one newcomer.
        max_steps: the steps after which a run counts as unfinished.
        resident: the strategy of everyone else.
        runs: how many invasions to sample; 10000 by default.
    """

    invader: str
    max_steps: Number
    resident: str
    runs: Number


class PopulationSimulation(TypedDict, total=False):
    """Sampled time series.

    Keys:
        burn_in: the first steps, which are left out of the mean; 0 by default.
        initial_counts: how many play each strategy at first; by default as even as can be.
        runs: how many independent runs; 10 by default.
        steps: the length of each, with the burn-in; 1000 generations by default.
    """

    burn_in: Number
    initial_counts: Any
    runs: Number
    steps: Number


class Population(TypedDict, total=False):
    """A finite, well-mixed population.

    Keys:
        compute: left out, all that are quick, except the gradient.
        fitness: 1 - w + w*payoff, or exp(w*payoff); linear by default; one of linear, exponential.
        invasion: sampled invasions; see `PopulationInvasion`.
        mutation: the chance of becoming one of the other strategies, or a matrix of chances from the row to
            the column; 0 by default.
        process: how they are replaced; one of fermi, moran, wright-fisher.
        selection: the strength of selection, w.
        simulation: sampled time series; see `PopulationSimulation`.
        size: the number of individuals.
    """

    compute: Any
    fitness: Literal["linear", "exponential"]
    invasion: PopulationInvasion
    mutation: Any
    process: Literal["fermi", "moran", "wright-fisher"]
    selection: Number
    simulation: PopulationSimulation
    size: Number


class Repeated(TypedDict, total=False):
    """Repeated play of a 2x2 game.

    Keys:
        continuation: the chance of another round.
        cooperate: the cooperative move; by default the one that earns more against itself.
        costs: what each strategy pays in every round, such as for its complexity; 0 by default.
        noise: the chance that a move comes out as its opposite; 0 by default.
        rounds: the length of a match.
        strategies: built-in names such as "TFT", or tables; its tables have the keys after, first, name,
            states.
    """

    continuation: Number
    cooperate: str
    costs: Any
    noise: Number
    rounds: Number
    strategies: Any


class Sweep(TypedDict, total=False):
    """Runs the whole scenario over a grid of parameters.

    Keys:
        grid: for each swept parameter, a list or { from, to, count }; its tables have the keys count, from,
            scale, to.
        lines: the parameter that gets a curve for each of its values, or false for only the maps.
        panels: a chart to draw for each point, or the parameter that gets a panel for each value.
        plot: what to chart: a column of sweep.csv or an expression, a list of such, or a table that names
            each.
        repeats: how often each point is run, with new random numbers; 1 by default.
    """

    grid: Mapping[str, Any]
    lines: Any
    panels: str
    plot: Any
    repeats: Number


class TraitSimulation(TypedDict, total=False):
    """A population that evolves by small mutations.

    Keys:
        generations: how long the population evolves; 1000 by default.
        initial: everyone's first trait; a tenth of the way up the range by default.
        mutation: the chance that a copy mutates; 0.05 by default.
        size: the number of individuals; 200 by default.
        step: the standard deviation of a mutation; a hundredth of the range by default.
    """

    generations: Number
    initial: Number
    mutation: Number
    size: Number
    step: Number


class Trait(TypedDict, total=False):
    """A continuous strategy.

    Keys:
        payoff: what a mutant x earns among residents y.
        range: the lowest and highest trait, as in [0, 1].
        simulation: a population that evolves by small mutations; see `TraitSimulation`.
    """

    payoff: Number
    range: Any
    simulation: TraitSimulation


class Tree(TypedDict, total=False):
    """A game tree for minimax.

    Keys:
        leaves: nested lists of values, which may be inf or -inf, with MAX to move at the root.
        pruning: whether the search skips branches by alpha-beta pruning; true by default.
    """

    leaves: Any
    pruning: bool


class Scenario(TypedDict, total=False):
    """All that a scenario can say.

    Keys:
        analysis: the exact analysis, which runs by default; see `Analysis`.
        arena: a reachability game on a graph; see `Arena`.
        board: a board game to solve; see `Board`.
        charts: the look of the charts; see `Charts`.
        coup: the endgame of the card game Coup; see `Coup`.
        description: a paragraph under the title.
        dynamics: an infinite population over time; see `Dynamics`.
        expect: values that the report must have.
        field: payoffs as any expressions, in place of [game]; see `Field`.
        format: the version of the scenario format: 1.
        game: a game of two players, or of several roles; see `Game`.
        group: a game of many players, in place of [game]; see `Group`.
        network: a population on a lattice or a graph; see `Network`.
        parameters: named numbers and expressions, as in R = 2.
        population: a finite, well-mixed population; see `Population`.
        repeated: repeated play of a 2x2 game; see `Repeated`.
        seed: makes random results repeatable; left out, one is drawn and reported.
        sliders: for the live laboratory, a parameter's range, as in R = { from = 0, to = 10 }; its tables
            have the keys from, step, to.
        sweep: runs the whole scenario over a grid of parameters; see `Sweep`.
        title: the heading of the summary, the page and the charts.
        trait: a continuous strategy; see `Trait`.
        tree: a game tree for minimax; see `Tree`.
    """

    analysis: Analysis
    arena: Arena
    board: Board
    charts: Charts
    coup: Coup
    description: str
    dynamics: Dynamics
    expect: Mapping[str, Any]
    field: Field
    format: Number
    game: Game
    group: Group
    network: Network
    parameters: Mapping[str, Any]
    population: Population
    repeated: Repeated
    seed: Number
    sliders: Mapping[str, Any]
    sweep: Sweep
    title: str
    trait: Trait
    tree: Tree
