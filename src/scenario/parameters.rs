//! `[parameters]`: definitions in any order, and their values at one point.

use std::borrow::Borrow;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::node::{Kind, Node};
use super::schema::{self, Key};
use super::source::Source;
use crate::control::Control;
use crate::error::{Error, Result, shorten};
use crate::expr::{Exact, Expr, is_name};
use crate::game::Names;
use crate::math::{Matrix, Q};
use crate::slips;

pub const MAX_PARAMETERS: usize = 10_000;
const QUICK_CELLS: usize = 1000;

#[derive(Clone)]
pub struct Parameters {
    pub names: Names,
    index: FxHashMap<String, usize>,
    root: Arc<Node>,
    /// The scenario's top-level keys, for the cure of a missing header.
    top_keys: &'static [Key],
    /// Definitions that replace the scenario's own.
    replaced: Vec<Option<Arc<Node>>>,
    /// Each parameter comes after those that it uses.
    pub order: Vec<usize>,
    /// Whether they belong to a bare matrix, which has no `[parameters]` of its own.
    pub come_from_outside: bool,
}

pub fn bad_name(name: &str) -> Error {
    Error::input(format!("`{}` cannot be the name of a parameter", shorten(name, 60)))
        .help("use letters, digits and `_`, and begin with a letter")
}

impl Parameters {
    pub fn new(root: &Arc<Node>, top_keys: &'static [Key]) -> Result<Self> {
        let entries = root.get("parameters").map_or(&[][..], Node::entries);
        if let Some(entry) = entries.get(MAX_PARAMETERS) {
            return Err(entry.locate(Error::limit("the number of parameters", MAX_PARAMETERS)));
        }
        if let Some(entry) = entries.iter().find(|entry| !is_name(&entry.key)) {
            return Err(entry.locate(bad_name(&entry.key)));
        }
        let names: Names = entries.iter().map(|entry| entry.key.clone()).collect();
        let composed = names.iter().map(|name| name.nfc().collect()).zip(0..);
        let index = composed.chain(names.iter().cloned().zip(0..)).collect();
        let mut parameters = Self {
            replaced: vec![None; names.len()],
            names,
            index,
            root: root.clone(),
            top_keys,
            order: Vec::new(),
            come_from_outside: false,
        };
        parameters.order = parameters.sorted()?;
        Ok(parameters)
    }

    /// An accented letter is the same whether it is stored as one character or as two.
    fn position(&self, name: &str) -> Option<usize> {
        let composed =
            || (!name.is_ascii()).then(|| self.index.get(&name.nfc().collect::<String>())).flatten();
        self.index.get(name).or_else(composed).copied()
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            let error = Error::unknown("parameter", name, self.names.iter());
            match slips::name_cure(name, |part| self.has(part)) {
                _ if self.come_from_outside => error.help(format!(
                    "give it a value, as in `--set {}=2`, before anything that uses it",
                    shorten(name, 60)
                )),
                Some(cure) => error.help(cure),
                None if self.names.is_empty() => error.help("define it under [parameters]"),
                None => error.also("a new one goes under [parameters]"),
            }
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Whether the expression at `node` uses any of these parameters, directly or through others.
    pub fn depends_on(&self, node: &Node, chosen: &[usize]) -> Result<bool> {
        let mut depends = vec![false; self.names.len()];
        let uses = |node: &Node, depends: &[bool]| {
            Ok::<_, Error>(node.expression()?.is_some_and(|expr| {
                expr.names().iter().any(|name| self.find(name).is_ok_and(|used| depends[used]))
            }))
        };
        for &index in &self.order {
            depends[index] = chosen.contains(&index) || uses(self.definition(index), &depends)?;
        }
        uses(node, &depends)
    }

    pub fn is_replaced(&self, index: usize) -> bool {
        self.replaced[index].is_some()
    }

    /// The names and texts of the definitions that replace the scenario's own.
    pub fn replacements(&self) -> impl Iterator<Item = (&str, &str)> {
        self.names
            .iter()
            .zip(&self.replaced)
            .filter_map(|(name, node)| Some((name.as_str(), node.as_ref()?.as_text()?)))
    }

    pub fn definition(&self, index: usize) -> &Node {
        let own = || &self.root.get("parameters").map_or(&[][..], Node::entries)[index].value;
        self.replaced[index].as_deref().unwrap_or_else(own)
    }

    /// The parameters with these names defined by these values instead.
    pub fn with<'a>(&self, definitions: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let mut changed = self.clone();
        for (name, value) in definitions {
            let source = Source::new("--set", format!("{name}={value}"));
            let index = self.find(name).map_err(|error| error.at(|| source.place(0..name.len())))?;
            let node = Node::text(
                value,
                format!("parameters.{name}").into(),
                &source,
                name.len() + 1..source.text.len(),
            );
            changed.replaced[index] = Some(Arc::new(node));
        }
        changed.order = changed.sorted()?;
        Ok(changed)
    }

    /// A word such as `kind = "logit"` under `[parameters]` shows that a header is missing.
    fn with_header_cure(&self, index: usize, error: Error) -> Error {
        let name = &self.names[index];
        let is_word = self.definition(index).as_text().is_some_and(is_name) && !self.is_replaced(index);
        match &schema::homes(name, self.top_keys)[..] {
            homes @ [_, ..] if is_word => error.help(schema::header_cure(name, homes)),
            _ => error,
        }
    }

    fn sorted(&self) -> Result<Vec<usize>> {
        let count = self.names.len();
        let mut uses: Vec<Vec<usize>> = Vec::with_capacity(count);
        let mut users = vec![Vec::new(); count];
        for i in 0..count {
            let node = self.definition(i);
            let names = node.expression()?.map(Expr::names).unwrap_or_default();
            uses.push(
                names
                    .iter()
                    .map(|name| self.find(name).map_err(|error| node.locate(self.with_header_cure(i, error))))
                    .collect::<Result<_>>()?,
            );
            for &used in uses[i].iter() {
                users[used].push(i);
            }
        }
        let mut waiting: Vec<usize> = uses.iter().map(Vec::len).collect();
        let mut order: Vec<usize> = (0..count).filter(|&i| waiting[i] == 0).collect();
        let mut done = 0;
        while let Some(&ready) = order.get(done) {
            for &user in &users[ready] {
                waiting[user] -= 1;
                order.extend((waiting[user] == 0).then_some(user));
            }
            done += 1;
        }
        let Some(stuck) = (0..count).find(|&i| waiting[i] > 0) else { return Ok(order) };
        // Following unresolved uses for long enough must end inside the cycle.
        let next = |i: usize| uses[i].iter().copied().find(|&used| waiting[used] > 0).unwrap_or(i);
        let first = (0..count).fold(stuck, |i, _| next(i));
        let cycle = std::iter::successors(Some(first), |&i| Some(next(i)).filter(|&j| j != first));
        let chain: Vec<&str> = cycle.take(10).chain([first]).map(|i| self.names[i].as_str()).collect();
        Err(self.definition(first).locate(
            Error::input(format!("the parameters form a cycle: {}", chain.join(" uses ")))
                .help("give one of them a number"),
        ))
    }

    /// Evaluates all parameters, taking the `fixed` ones as given.
    pub fn scope(&self, fixed: &[(usize, Q)]) -> Result<Scope<'_>> {
        let mut scope = Scope {
            parameters: self,
            values: vec![Q::ZERO; self.names.len()],
            control: Control::default(),
            rounded: Mutex::default(),
        };
        for &i in &self.order {
            scope.values[i] = match fixed.iter().find(|pair| pair.0 == i) {
                Some((_, value)) => value.clone(),
                None => scope.number(self.definition(i))?,
            };
        }
        Ok(scope)
    }
}

/// The values of the parameters.
pub struct Scope<'a> {
    pub parameters: &'a Parameters,
    pub values: Vec<Q>,
    /// For the long work that reading can take: large files, and the payoffs of repeated play.
    pub control: Control,
    rounded: Mutex<Vec<Arc<str>>>,
}

impl Scope<'_> {
    pub fn under(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    pub fn value(&self, name: &str) -> Result<Q> {
        Ok(self.values[self.parameters.find(name)?].clone())
    }

    /// Refuses names that are neither parameters nor among `local`, in branches not taken too.
    pub fn check_names(&self, node: &Node, expr: &Expr, local: &[String]) -> Result<()> {
        match expr.names().into_iter().find(|name| !self.knows(name, local)) {
            None => Ok(()),
            Some(name) if local.is_empty() => {
                self.parameters.find(name).map(drop).map_err(|error| node.locate(error))
            }
            Some(name) => {
                let error = Error::unknown("name", name, local.iter().chain(self.parameters.names.iter()));
                let cure = slips::name_cure(name, |part| self.knows(part, local));
                Err(node.locate(cure.into_iter().fold(error, Error::help)))
            }
        }
    }

    /// Whether `name` is a parameter, or one of the `local` names.
    pub fn knows(&self, name: &str, local: &[String]) -> bool {
        self.parameters.has(name) || local.iter().any(|own| own == name)
    }

    /// The value of `expr`, which stands at `node`, with names looked up by `look_up`.
    pub fn evaluate(&self, node: &Node, expr: &Expr, look_up: impl Fn(&str) -> Result<Q>) -> Result<Q> {
        let algebra = Exact::new(look_up);
        let value = expr.evaluate(&algebra).map_err(|error| node.locate(error))?;
        if algebra.has_rounded() {
            self.note_rounded(node);
        }
        Ok(value)
    }

    pub fn note_rounded(&self, node: &Node) {
        let mut rounded = self.rounded.lock().unwrap_or_else(PoisonError::into_inner);
        if !rounded.contains(&node.path) {
            rounded.push(node.path.clone());
        }
    }

    pub fn number(&self, node: &Node) -> Result<Q> {
        match (&node.kind, node.expression()?) {
            (Kind::Number(value), _) => Ok(value.clone()),
            (Kind::Text(text, _), Some(expr)) => {
                // Evaluation meets every other name by itself.
                if text.contains("if") {
                    self.check_names(node, expr, &[])?;
                }
                self.evaluate(node, expr, |name| self.value(name))
            }
            _ => Err(node.mismatch("a number or a quoted expression")),
        }
    }

    pub fn numbers(&self, cells: &Matrix<impl Borrow<Node>>) -> Result<Matrix<Q>> {
        // A small matrix is never cut short, so that an interrupted run still has its game to report.
        let count = cells.entries().len();
        let task = (count > QUICK_CELLS).then(|| self.control.task("computing the payoffs", count as u64));
        let mut untold = 0;
        cells.try_map(|cell| {
            untold += 1;
            // A plain number takes less time than telling of it.
            if let Some(task) = task.as_ref().filter(|_| cell.borrow().as_text().is_some()) {
                task.advance(std::mem::take(&mut untold))?;
            }
            self.number(cell.borrow())
        })
    }

    /// The keys whose values were rounded so far.
    pub fn rounded(&self) -> Vec<Arc<str>> {
        self.rounded.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
