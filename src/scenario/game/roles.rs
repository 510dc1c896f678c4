//! `[game.roles]` and `[game.outcomes]`: named roles, and what each earns in each outcome.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result, shorten};
use crate::game::{Names, Outcomes, RoleGame};
use crate::math::Matrix;
use crate::scenario::field::Field;
use crate::scenario::node::Node;
use crate::scenario::role_limits::check_size;

pub fn read(table: Field) -> Result<RoleGame> {
    let (roles, strategies) = read_roles(table)?;
    let payoffs = table.scope.numbers(&cells(table)?)?;
    let game = RoleGame::new(roles, strategies, payoffs);
    let mut seen = FxHashSet::default();
    match game.labels.iter().find(|label| !seen.insert(*label)) {
        Some(label) => Err(table.require("roles", "{}")?.error(
            format!("two strategies of different roles are both called `{}`", shorten(label, 60)),
            "remove the dot from the name of the role",
        )),
        None => Ok(game),
    }
}

fn read_roles(table: Field) -> Result<(Names, Vec<Names>)> {
    let list =
        table.require("roles", "{ Male = [\"Faithful\", \"Philanderer\"], Female = [\"Coy\", \"Fast\"] }")?;
    if list.entries().count() < 2 {
        return Err(list.error(
            "a game of roles needs at least two",
            "add a role, or give a symmetric game by `strategies` and `payoffs`",
        ));
    }
    if let Some((_, field)) = list.entries().find(|(role, _)| role.trim().is_empty()) {
        return Err(field.error("a role has no name", "give it one"));
    }
    let strategies = list.entries().map(|(_, names)| names.names()).collect::<Result<Vec<_>>>()?;
    check_size(strategies.iter().map(|names| names.len())).map_err(|error| list.locate(error))?;
    Ok((list.entries().map(|(role, _)| role.to_owned()).collect(), strategies))
}

/// The payoffs as they are written: a row for each outcome, and a column for each role.
pub fn cells<'a>(table: Field<'a>) -> Result<Matrix<&'a Node>> {
    let (roles, strategies) = read_roles(table)?;
    let count = Outcomes::new(strategies.iter().map(|names| names.len())).count();
    let mut walk = Walk { roles: &roles, strategies: &strategies, path: Vec::new(), cells: Vec::new() };
    let example = format!("{{ {} }}", walk.example());
    walk.descend(table.require("outcomes", &example)?)?;
    Ok(Matrix::new(count, roles.len(), walk.cells))
}

/// Goes through the nested tables of `[game.outcomes]` in the order of the outcomes.
struct Walk<'a, 'n> {
    roles: &'n [String],
    strategies: &'n [Names],
    /// The strategies of the roles so far.
    path: Vec<&'n str>,
    cells: Vec<&'a Node>,
}

impl<'a> Walk<'a, '_> {
    /// The first outcome that begins with the path, as a key.
    fn key(&self) -> String {
        let rest = self.strategies[self.path.len()..].iter().map(|names| &*names[0]);
        let written = |name: &str| match name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
            true => name.to_owned(),
            false => format!("{name:?}"),
        };
        shorten(&self.path.iter().copied().chain(rest).map(written).collect::<Vec<_>>().join("."), 200)
    }

    fn example(&self) -> String {
        format!("{} = [{}]", self.key(), vec!["0"; self.roles.len()].join(", "))
    }

    fn descend(&mut self, field: Field<'a>) -> Result<()> {
        let order = || format!("in the order {}", shorten(&self.roles.join(", "), 200));
        let cure = || format!("name one strategy for each role, {}, as in `{}`", order(), self.example());
        let Some(names) = self.strategies.get(self.path.len()) else {
            if field.node.is_table() {
                return Err(field.error("this outcome names more strategies than there are roles", cure()));
            }
            let payoffs = field.exactly(self.roles.len(), &format!("role, {}", order()), Ok)?;
            self.cells.extend(payoffs.into_iter().map(|payoff| payoff.node));
            return Ok(());
        };
        if !field.node.is_table() {
            return Err(field.error("this outcome names fewer strategies than there are roles", cure()));
        }
        if let Some(entry) = field.node.entries().iter().find(|entry| !names.contains(&entry.key)) {
            if entry.key.split_once('.').is_some_and(|(first, _)| names.iter().any(|name| name == first)) {
                let error = Error::input("quotes around a whole outcome make it the name of one strategy");
                return Err(entry.locate(error.help(format!("leave them out, as in `{}`", self.example()))));
            }
            let what = format!("strategy of the role {}:", shorten(&self.roles[self.path.len()], 60));
            return Err(entry.locate(Error::unknown(&what, &entry.key, names.iter()).also(&cure())));
        }
        for name in names.iter() {
            self.path.push(name);
            let Some(inner) = field.get(name) else {
                return Err(field.error(
                    format!("the outcome `{}` has no payoffs", self.key()),
                    format!("add `{}` under [game.outcomes], with a payoff for each role", self.example()),
                ));
            };
            self.descend(inner)?;
            self.path.pop();
        }
        Ok(())
    }
}
