//! A game and its equilibria as LaTeX tables.

mod math;
mod names;
pub mod roles;
mod table;
mod text;

use crate::engines::analysis::classify::{Classified, ClassifiedPoint};
use crate::engines::analysis::nash::Equilibrium;
use crate::engines::analysis::zero_sum::ZeroSum;
use crate::game::{Game, Names, TwoRoleGame};
use crate::math::rational::dot;
use crate::math::{Matrix, Q};
use crate::named::Named;
use crate::report::notation::Notation;
use crate::report::prose;
use crate::sorting::Sorting;
use names::{Labels, number};
use roles::RoleResults;
use table::{Cell, Table};
use text::comment;

/// So many fit in a caption.
const MOST_PARAMETERS: usize = 60;

/// A matrix for each player whose payoffs are shown. Its cells are expressions.
pub struct Payoffs {
    /// Which game these are the payoffs of, if there are several, as in " in each round".
    pub scope: &'static str,
    pub rows: Names,
    pub columns: Names,
    pub cells: Vec<Matrix<String>>,
    pub are_formulas: bool,
}

/// A result is `None` if it does not apply, or was skipped.
#[derive(Default)]
pub struct Equilibria {
    pub ess: Option<Vec<Vec<Q>>>,
    pub rest_points: Option<Classified>,
    pub nash: Option<Vec<Equilibrium>>,
    pub zero_sum: Option<ZeroSum>,
    pub roles: Option<RoleResults>,
}

pub struct Contents<'a> {
    pub title: &'a str,
    pub game: &'a Game,
    pub notation: Notation,
    /// The names of the parameters, with their values.
    pub parameters: Vec<(String, String)>,
    pub payoffs: Vec<Payoffs>,
    pub equilibria: Equilibria,
    /// Sentences for whoever pastes the tables: what is left out, and what to be wary of.
    pub notes: Vec<String>,
}

pub fn render(contents: &Contents) -> String {
    let Contents { game, equilibria, notation, .. } = contents;
    let sides =
        [game.strategies(), game.columns().unwrap_or(game.strategies())].map(|names| Labels::new(names));
    let mut parts: Vec<Result<Table, &str>> =
        contents.payoffs.iter().map(|payoffs| Ok(matrix(payoffs, contents))).collect();
    if let Game::Matrix(game) = game {
        parts.extend(equilibria.ess.as_ref().map(|ess| ess_table(ess, &game.payoffs, &sides[0], *notation)));
        parts.extend(
            equilibria.rest_points.as_ref().map(|found| Ok(rest_points(found, &sides[0], *notation))),
        );
    }
    if let (Game::TwoRoles(game), Some(nash)) = (game, &equilibria.nash) {
        parts.push(Ok(nash_table(nash, game, &sides, *notation)));
    }
    parts.extend(equilibria.zero_sum.as_ref().map(|found| Ok(zero_sum(found, &sides, *notation))));

    parts.extend(equilibria.roles.iter().flat_map(|found| found.tables(*notation)).map(Ok));

    let needs = match parts.iter().flatten().any(Table::is_wide) {
        true => "They need only \\usepackage{graphicx}, which scales a wide table to fit.",
        false => "They need no package.",
    };
    let mut tex = comment(&crate::error::shorten(contents.title, 200));
    tex +=
        &comment(&format!("Tables by egtlab {}, to paste or to \\input. {needs}", env!("CARGO_PKG_VERSION")));
    let distinct_sides = &sides[..1 + usize::from(game.columns().is_some())];
    let changed = prose::joined(distinct_sides.iter().flat_map(Labels::transliterations), "; ");
    if !changed.is_empty() {
        tex += &comment(&format!("Plain LaTeX lacks letters of some names, so it prints {changed}."));
    }
    tex.extend(contents.notes.iter().map(|note| comment(note)));
    for part in parts {
        tex += &format!("\n{}", part.map_or_else(|sentence| format!("{sentence}\n"), |table| table.tex()));
    }
    tex
}

fn matrix(payoffs: &Payoffs, contents: &Contents) -> Table {
    let Payoffs { scope, cells, are_formulas, .. } = payoffs;
    let whose = match (contents.game, cells.len()) {
        (Game::Roles(_), _) => "what each role earns in each outcome",
        (Game::TwoRoles(_), 1) => "what the column player pays the row player",
        (Game::TwoRoles(_), _) => "first the row player's, and then the column player's",
        _ => "what the strategy of the row earns against that of the column",
    };
    let setting = |(name, value): &(String, String)| {
        let value = math::inline(value);
        format!("{} = {value}", math::inline(name))
            .replace("$ = ${\\approx}", " \\approx ")
            .replace("$ = $", " = ")
    };
    let mut caption = format!("Payoffs{scope}: {whose}");
    if !are_formulas && !contents.parameters.is_empty() {
        let mut settings: Vec<String> =
            contents.parameters.iter().take(MOST_PARAMETERS).map(setting).collect();
        settings.extend((contents.parameters.len() > MOST_PARAMETERS).then(|| "and more".to_owned()));
        caption += &format!(", with {}", settings.join(", "));
    }
    let cell = |i: usize, j: usize| {
        let entry = |matrix: &Matrix<String>| match &matrix[(i, j)] {
            text if *are_formulas => Cell { tex: math::display(text), ..number(text) },
            text => number(text),
        };
        Cell::joined(&cells.iter().map(entry).collect::<Vec<_>>(), ", ")
    };
    let label = if matches!(contents.game, Game::Roles(_)) { prose::dotted } else { prose::name };
    let (rows, columns) =
        (Labels::shortened(&payoffs.rows, label).cells, Labels::new(&payoffs.columns).cells);
    let width = columns.len();
    let row =
        |(i, label): (usize, Cell)| std::iter::once(label).chain((0..width).map(|j| cell(i, j))).collect();
    let header = std::iter::once(Cell::default()).chain(columns).collect();
    Table {
        caption: caption + ".",
        columns: format!("l|{}", "c".repeat(width)),
        rows: std::iter::once(header).chain(rows.into_iter().enumerate().map(row)).collect(),
    }
}

/// A sentence stands in place of an empty table.
fn ess_table(
    ess: &[Vec<Q>],
    a: &Matrix<Q>,
    labels: &Labels,
    notation: Notation,
) -> Result<Table, &'static str> {
    if ess.is_empty() {
        return Err("The game has no evolutionarily stable strategy (ESS).");
    }
    let row = |x: &Vec<Q>| vec![labels.mix(x, notation), number(&notation.show(&dot(x, &a.times(x))))];
    let caption = "The evolutionarily stable strategies (ESS).".to_owned();
    Ok(Table::listing(caption, &[("ESS", 'l'), ("Mean payoff", 'c')], ess.iter().map(row)))
}

fn rest_points(found: &Classified, labels: &Labels, notation: Notation) -> Table {
    let mut caption = "The rest points of the replicator equation.".to_owned();
    let mut header =
        vec![("Rest point", 'l'), ("Mean payoff", 'c'), ("Nash", 'c'), ("ESS", 'c'), ("Stability", 'l')];
    let has_sets = !found.continua.is_empty();
    if has_sets {
        header.push(("Set", 'c'));
        caption += " The points of a set are the corners of one continuum of rest points, along which stability may vary.";
    }
    let yes_or_no = |holds: bool| Cell::plain(if holds { "yes" } else { "no" });
    let row = |ClassifiedPoint { point, verdict, linearisation }: &ClassifiedPoint| {
        let mut cells = vec![
            labels.mix(&point.x, notation),
            number(&notation.show(&verdict.mean_payoff)),
            yes_or_no(verdict.is_nash),
            yes_or_no(verdict.is_ess()),
            Cell::plain(linearisation.stability.name()),
        ];
        cells.extend(
            has_sets.then(|| if point.is_isolated { Cell::default() } else { Cell::plain(point.component) }),
        );
        cells
    };
    // If not all fit, the equilibria matter most.
    let mut points: Vec<&ClassifiedPoint> = found.points.iter().collect();
    points.order_by_key(|point| (!point.verdict.is_ess(), !point.verdict.is_nash));
    Table::listing(caption, &header, points.into_iter().map(row))
}

fn nash_table(
    nash: &[Equilibrium],
    game: &TwoRoleGame,
    [rows, columns]: &[Labels; 2],
    notation: Notation,
) -> Table {
    let mut sorted: Vec<&Equilibrium> = nash.iter().collect();
    sorted.order_by_key(|found| found.component);
    let sets: Vec<usize> = sorted
        .chunk_by(|a, b| a.component == b.component)
        .filter(|set| set.len() > 1)
        .map(|set| set[0].component)
        .collect();
    let mut caption = "The Nash equilibria.".to_owned();
    let mut header = vec![("Row player", 'l'), ("Column player", 'l'), ("Payoffs", 'c')];
    if !sets.is_empty() {
        header.push(("Set", 'c'));
        caption += " Those of a set are the extreme points of one connected set of equilibria.";
    }
    let row = |found: &Equilibrium| {
        let earned = found.payoffs(game).map(|payoff| number(&notation.show(&payoff)));
        let mut cells = vec![
            rows.mix(&found.row, notation),
            columns.mix(&found.column, notation),
            Cell::joined(&earned, ", "),
        ];
        let set = sets.iter().position(|&component| component == found.component);
        cells.extend((!sets.is_empty()).then(|| set.map(|index| Cell::plain(index + 1)).unwrap_or_default()));
        cells
    };
    Table::listing(caption, &header, sorted.into_iter().map(row))
}

fn zero_sum(found: &ZeroSum, [rows, columns]: &[Labels; 2], notation: Notation) -> Table {
    let value = |value: &Q| number(&notation.show(value));
    let lines = [
        ("Maximin: the best of the rows' minima", value(&found.maximin)),
        ("Minimax: the least of the columns' maxima", value(&found.minimax)),
        ("Value of the game", value(&found.value)),
        ("An optimal strategy of the row player", rows.mix(&found.row_strategy, notation)),
        ("An optimal strategy of the column player", columns.mix(&found.column_strategy, notation)),
    ];
    let caption =
        "The minimax solution, in the row player's payoffs: what one player gains, the other loses."
            .to_owned();
    let lines = lines.into_iter().map(|(label, cell)| vec![Cell::plain(label), cell]);
    Table::listing(caption, &[("Quantity", 'l'), ("Result", 'l')], lines)
}
