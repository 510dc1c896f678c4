//! `[network]`: a population on a lattice or a graph.

use std::sync::Arc;

use super::field::Field;
use super::import::edge_list;
use super::population::{FITNESS_KEY, INVASION, USUAL_MAX_STEPS, read_burn_in, read_fitness, read_invasions};
use super::schema::{Key, NUMBERS, Shape, key};
use super::source::Inputs;
use crate::error::{Error, Result};
use crate::game::{Game, MatrixGame};
use crate::math::Q;
use crate::math::rational::ratio;
use crate::population::invasion::Invasions;
use crate::population::network::graphs::{Family, Lattice, undirected};
use crate::population::network::{MAX_STRATEGIES, Rules, Structure, Update};

const MAX_NODES: usize = 25_000_000;
const MAX_EDGES: u64 = 50_000_000;

pub const UPDATES: [&str; 4] = ["imitate-best", "death-birth", "birth-death", "fermi"];
const GRAPHS: [&str; 4] = ["cycle", "complete", "random-regular", "barabasi-albert"];

pub const KEYS: &[Key] = &[
    key("lattice", NUMBERS, "its width and height, as in [100, 100]"),
    key("neighbours", Shape::Number, "on a lattice, 4 or 8; 8 by default"),
    key("wrap", Shape::Flag, "whether the lattice's edges join; true by default"),
    key("graph", Shape::Choice(&GRAPHS), "a generated graph"),
    key("size", Shape::Number, "the nodes of a generated graph"),
    key("degree", Shape::Number, "its mean number of neighbours"),
    key("file", Shape::Text, "an edge list"),
    edge_list::HEADER_KEY,
    key("update", Shape::Choice(&UPDATES), "how strategies spread"),
    key("selection", Shape::Number, "the strength of selection, w"),
    FITNESS_KEY,
    key("self_play", Shape::Flag, "whether each node also plays itself; false by default"),
    key("initial", NUMBERS, "the chance that a node starts with each strategy; uniform by default"),
    key("centre", Shape::Text, "a strategy to put in the middle of a lattice"),
    key("generations", Shape::Number, "how long to run, with the burn-in; 100 by default"),
    key("burn_in", Shape::Number, "the first generations, which are left out of the mean; 0 by default"),
    key("invasion", Shape::Table(INVASION), "sampled invasions"),
];

pub enum Habitat {
    Given(Structure),
    /// Drawn from the run's seed.
    Generated {
        family: Family,
        size: u32,
        degree: u32,
    },
}

pub struct Evolution {
    pub initial: Vec<Q>,
    pub centre: Option<usize>,
    pub generations: u64,
    pub burn_in: u64,
}

pub struct NetworkRequest {
    pub game: MatrixGame,
    pub habitat: Habitat,
    pub rules: Rules,
    pub evolution: Option<Evolution>,
    pub invasions: Option<Invasions>,
}

pub fn read(
    table: Field,
    game: &Game,
    inputs: &Inputs,
    warnings: &mut Vec<String>,
) -> Result<NetworkRequest> {
    let Game::Matrix(game) = game else {
        return Err(table.error(
            "[network] needs a symmetric two-player game",
            "give a [game] by `strategies` and `payoffs`",
        ));
    };
    let (names, n) = (&game.strategies, game.strategies.len());
    if n > MAX_STRATEGIES {
        return Err(table.locate(Error::limit("the number of strategies on a network", MAX_STRATEGIES)));
    }
    let update = [Update::ImitateBest, Update::DeathBirth, Update::BirthDeath, Update::Fermi]
        [table.require("update", "\"death-birth\"")?.choice("rule", &UPDATES)?];
    let selection = match update {
        Update::ImitateBest => table
            .forbid(&["selection", "fitness"], "has no part in imitate-best, which always takes the best")
            .map(|()| Q::ONE)?,
        _ => table.require("selection", "0.1")?.not_negative()?,
    };
    let self_play = table.optional("self_play", Field::flag)?.unwrap_or(false);
    let rules =
        Rules { update, fitness: read_fitness(table, update == Update::Fermi)?, selection, self_play };
    let habitat = read_habitat(table, inputs, warnings)?;
    // A step of imitate-best is a whole generation.
    let max_steps = if update == Update::ImitateBest { 10_000 } else { USUAL_MAX_STEPS };
    let invasions = table.optional("invasion", |table| read_invasions(table, names, max_steps))?;
    let mut evolution = None;
    if invasions.is_none()
        || ["initial", "centre", "generations", "burn_in"].iter().any(|key| table.get(key).is_some())
    {
        let generations =
            table.optional("generations", |count| count.count(0..=1_000_000_000))?.unwrap_or(100);
        evolution = Some(Evolution {
            initial: table
                .optional("initial", |shares| shares.weights(n, warnings))?
                .unwrap_or_else(|| vec![ratio(1, n as u64); n]),
            centre: table.optional("centre", |name| name.choice("strategy", names))?,
            burn_in: read_burn_in(table, generations, "generations")?,
            generations,
        });
    }
    Ok(NetworkRequest { game: game.clone(), habitat, rules, evolution, invasions })
}

fn read_habitat(table: Field, inputs: &Inputs, warnings: &mut Vec<String>) -> Result<Habitat> {
    let kinds: [&[&str]; 3] =
        [&["lattice", "neighbours", "wrap", "centre"], &["graph", "size", "degree"], &["file", "header"]];
    let Some((keys, field)) = kinds.iter().find_map(|keys| Some((keys, table.get(keys[0])?))) else {
        return Err(table.error(
            "the network has no nodes",
            "add `lattice = [50, 50]`, a `graph`, or the `file` of an edge list",
        ));
    };
    kinds
        .iter()
        .filter(|other| *other != keys)
        .try_for_each(|other| table.forbid(other, &format!("cannot stand beside `{}`", keys[0])))?;
    match keys[0] {
        "lattice" => read_lattice(table, field).map(|lattice| Habitat::Given(Structure::Lattice(lattice))),
        "graph" => read_family(table, field),
        _ => {
            let list = edge_list::read(table, field, inputs, warnings)?;
            let mut edges: Vec<(u32, u32)> =
                list.edges.iter().filter(|(u, v)| u != v).map(|&(u, v)| (u.min(v), u.max(v))).collect();
            if edges.len() < list.edges.len() {
                warnings.push("edges from a node to itself are left out; `self_play = true` lets every node play itself".to_owned());
            }
            edges.sort_unstable();
            edges.dedup();
            let graph = undirected(list.names.len(), &edges);
            if let Some(node) = (0..graph.len()).find(|&node| graph.of(node).is_empty()) {
                let error = Error::input(format!(
                    "the node `{}` is isolated, and has nobody to play",
                    list.names[node]
                ))
                .help("join it to another, or remove it");
                return Err(list.locate(node, &inputs.shown(field.text()?), error));
            }
            if graph.len() < 2 {
                return Err(
                    field.error("this edge list has no edge", "write the two ends of an edge on each line")
                );
            }
            Ok(Habitat::Given(Structure::Graph(Arc::new(graph))))
        }
    }
}

fn read_lattice(table: Field, field: Field) -> Result<Lattice> {
    let sides = field.exactly(2, "of width and height", |side| side.size(1..=MAX_NODES))?;
    let (width, height, wraps) = (sides[0], sides[1], table.optional("wrap", Field::flag)?.unwrap_or(true));
    if width * height > MAX_NODES {
        return Err(field.locate(Error::limit("the size of this lattice", format!("{MAX_NODES} cells"))));
    }
    if width * height < 2 || wraps && width.min(height) < 3 {
        return Err(field.error(
            "this lattice is too small",
            "it needs at least 2 cells, and 3 each way to wrap; for a ring, use `graph = \"cycle\"`",
        ));
    }
    let has_diagonals = table.optional("neighbours", |count| match count.count(0..=u64::MAX)? {
        neighbours @ (4 | 8) => Ok(neighbours == 8),
        _ => Err(count.error("a cell has 4 or 8 neighbours", "choose one of the two")),
    })?;
    Ok(Lattice { width, height, wraps, has_diagonals: has_diagonals.unwrap_or(true) })
}

fn read_family(table: Field, field: Field) -> Result<Habitat> {
    let (name, size) = (field.text()?, table.require("size", "100")?.count(2..=MAX_NODES as u64)?);
    let (family, usual) = match name {
        "cycle" => (Family::Ring, Some(2.min(size - 1))),
        "complete" => (Family::Ring, Some(size - 1)),
        "random-regular" => (Family::RandomRegular, None),
        _ => (Family::BarabasiAlbert, None),
    };
    let degree = match usual.filter(|_| table.get("degree").is_none()) {
        Some(degree) => degree,
        None => table.require("degree", "4")?.count(0..=u64::MAX)?,
    };
    let fault = match name {
        _ if degree == 0 => Some("every node would be isolated; make it at least 1"),
        _ if degree >= size => Some("a node has at most `size` - 1 neighbours"),
        "complete" if degree != size - 1 => Some("in a complete graph it is `size` - 1; leave it out"),
        "cycle" | "barabasi-albert" if degree % 2 == 1 && Some(degree) != usual => {
            Some("for this graph it must be even")
        }
        _ if size * degree % 2 == 1 => Some("`size` times `degree` must be even"),
        _ => None,
    };
    let place = table.get("degree").unwrap_or(field);
    if let Some(help) = fault {
        return Err(place.error(format!("there is no such graph of degree {degree}"), help));
    }
    if size * degree / 2 > MAX_EDGES {
        return Err(place.locate(
            Error::limit("the size of this graph", format!("{MAX_EDGES} edges"))
                .help("for a well-mixed population, use [population]"),
        ));
    }
    Ok(Habitat::Generated { family, size: size as u32, degree: degree as u32 })
}
