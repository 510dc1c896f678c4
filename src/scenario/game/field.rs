//! `[field]`: payoffs as expressions in the frequencies, the time and further variables.

use indexmap::IndexMap;

use crate::error::{Error, Result, shorten};
use crate::expr::{Compiler, Expr, Operand, Operator, is_name};
use crate::game::field::{Domain, Output, Stock};
use crate::game::{FieldGame, Names};
use crate::math::{Q, Real};
use crate::scenario::field::Field;
use crate::scenario::schema::{Key, NAMES, NUMBERS, Shape, key};

const MAX_STRATEGIES: usize = 100;
const MAX_VARIABLES: usize = 200;
const MAX_STOCKS: usize = 50;
const LARGEST_START: f64 = 1e100;
const TIME: &str = "t";

const STOCK: &[Key] = &[
    key("initial", Shape::Number, "its value at the start"),
    key("rate", Shape::Number, "an expression for how fast it changes"),
];

pub const KEYS: &[Key] = &[
    key("strategies", NAMES, "the names of the strategies, which stand for their frequencies in the payoffs"),
    key(
        "payoffs",
        NUMBERS,
        "an expression for each strategy, in the frequencies, the variables and the time t",
    ),
    key(
        "variables",
        Shape::Map(&Shape::Either(&[Shape::Number, Shape::Table(STOCK)])),
        "a name for an expression, or { initial, rate } for a quantity that changes at a rate of its own",
    ),
];

/// Compiles the expressions of one field.
struct Reader<'a> {
    table: Field<'a>,
    compiler: Compiler,
    /// The time, the strategies, and the variables so far.
    known: IndexMap<&'a str, Operand>,
    /// The same names, with all the variables.
    local: Vec<String>,
}

pub fn read(table: Field) -> Result<FieldGame> {
    let names_field = table.require("strategies", "[\"A\", \"B\"]")?;
    let strategies = names_field.names()?;
    let variables: Vec<(&str, Field)> = table.get("variables").into_iter().flat_map(Field::entries).collect();
    let stocks: Vec<usize> = (0..variables.len()).filter(|&k| is_stock(variables[k].1)).collect();
    for (what, count, most, field) in [
        ("strategies of a field", strategies.len(), MAX_STRATEGIES, Some(names_field)),
        ("variables", variables.len(), MAX_VARIABLES, table.get("variables")),
        ("variables that have a rate", stocks.len(), MAX_STOCKS, table.get("variables")),
    ] {
        if let Some(field) = field.filter(|_| count > most) {
            return Err(field.locate(Error::limit(format!("the number of {what}"), most)));
        }
    }
    let written = names_field.each(|item| Ok((item.text()?, item)))?;
    check_names(table, &written, &variables)?;
    let inputs = [TIME].into_iter().chain(written.iter().map(|pair| pair.0));
    let inputs = inputs.chain(stocks.iter().map(|&k| variables[k].0));
    let known: IndexMap<&str, Operand> = inputs.zip((0..).map(Operand::Computed)).collect();
    let local = [TIME].into_iter().chain(written.iter().chain(&variables).map(|pair| pair.0));
    let (compiler, local) = (Compiler::new(known.len()), local.map(str::to_owned).collect());
    let mut reader = Reader { table, compiler, known, local };
    for k in 0..variables.len() {
        reader.define(k, &variables, &mut Vec::new())?;
    }
    let payoffs =
        table.require("payoffs", "[\"1/A\", \"2/B\"]")?.exactly(strategies.len(), "strategy", Ok)?;
    let payoffs = (payoffs.into_iter().zip(strategies.iter()))
        .map(|(field, name)| reader.output(field, format!("the payoff of `{}`", shorten(name, 60))))
        .collect::<Result<_>>()?;
    let stocks = stocks.into_iter().map(|k| reader.stock(k, variables[k])).collect::<Result<_>>()?;
    let Reader { mut compiler, known, .. } = reader;
    Ok(FieldGame {
        values: variables.iter().map(|pair| compiler.register(known[pair.0].clone())).collect(),
        variables: variables.iter().map(|pair| pair.0.to_owned()).collect::<Names>(),
        program: compiler.finish(),
        strategies,
        payoffs,
        stocks,
    })
}

pub fn is_stock(variable: Field) -> bool {
    variable.node.is_table()
}

/// Parameters, strategies, variables and the time cannot share a name.
fn check_names(table: Field, strategies: &[(&str, Field)], variables: &[(&str, Field)]) -> Result<()> {
    if let Some(parameter) = table.scope.parameters.has(TIME).then(|| table.scope.parameters.find(TIME)) {
        let error = Error::input("in a [field], `t` is the time, so it cannot be a parameter");
        return Err(table.scope.parameters.definition(parameter?).locate(error.help("rename the parameter")));
    }
    for (kind, named) in [("strategy", strategies), ("variable", variables)] {
        for &(name, field) in named {
            let other = match name {
                TIME => "the time",
                _ if table.scope.parameters.has(name) => "a parameter",
                _ if kind == "variable" && strategies.iter().any(|pair| pair.0 == name) => "a strategy",
                _ if kind == "variable" && !is_name(name) => {
                    return Err(field.error(
                        format!("`{}` cannot be the name of a variable", shorten(name, 60)),
                        "use letters, digits and `_`, and begin with a letter",
                    ));
                }
                _ => continue,
            };
            let message = format!("`{}` is both a {kind} and {other}", shorten(name, 60));
            return Err(field.error(message, format!("rename the {kind}")));
        }
    }
    Ok(())
}

impl<'a> Reader<'a> {
    fn expression(&self, field: Field) -> Result<Expr> {
        let expr = field.expression()?;
        self.table.scope.check_names(field.node, &expr, &self.local)?;
        Ok(expr)
    }

    fn compile(&mut self, expr: &Expr, field: Field) -> Result<Operand> {
        let (known, scope) = (&self.known, self.table.scope);
        let look_up =
            |name: &str| known.get(name).cloned().map_or_else(|| scope.value(name).map(Operand::Exact), Ok);
        self.compiler.compile(expr, &look_up).map_err(|error| field.locate(error))
    }

    /// Compiles a name for an expression after those that it uses. `open` holds those that wait for it.
    fn define(&mut self, k: usize, variables: &[(&'a str, Field)], open: &mut Vec<&'a str>) -> Result<()> {
        let (name, field) = variables[k];
        if self.known.contains_key(name) {
            return Ok(());
        }
        if let Some(first) = open.iter().position(|&waiting| waiting == name) {
            let cycle = shorten(&[&open[first..], &[name]].concat().join(" uses "), 200);
            let cure = "if one of them changes over time, write it as { initial = ..., rate = \"...\" }";
            return Err(field.error(format!("the variables form a cycle: {cycle}"), cure));
        }
        let expr = self.expression(field)?;
        open.push(name);
        for used in
            expr.names().into_iter().filter_map(|used| variables.iter().position(|pair| pair.0 == used))
        {
            self.define(used, variables, open)?;
        }
        open.pop();
        let operand = self.compile(&expr, field)?;
        self.known.insert(name, operand);
        Ok(())
    }

    fn output(&mut self, field: Field, name: String) -> Result<Output> {
        let operand = self.compile(&self.expression(field)?, field)?;
        Ok(Output { register: self.compiler.register(operand), name, place: field.node.place() })
    }

    fn stock(&mut self, variable: usize, (name, table): (&str, Field)) -> Result<Stock> {
        let (start, field) = (table.require("initial", "0.5")?, table.require("rate", "\"1 - n\"")?);
        let initial = start.number()?;
        if !initial.is_zero() && !(1.0 / LARGEST_START..=LARGEST_START).contains(&initial.float().abs()) {
            let error = Error::limit(format!("the size of `{}`", start.path()), "1e-100 to 1e100");
            return Err(start.locate(error.help("measure the variable in another unit")));
        }
        let rate = self.output(field, format!("the rate of `{}`", shorten(name, 60)))?;
        let (domain, reduced) = reduce(&self.expression(field)?, name, &initial);
        let reduced = self.compile(&reduced, field)?;
        let reduced_rate = self.compiler.register(reduced);
        Ok(Stock { variable, initial: initial.float(), rate, domain, reduced_rate })
    }
}

/// The factors and divisors of a product, with those of any product among its factors.
fn factors(expr: &Expr) -> Vec<(Operator, Expr)> {
    let is_product = |part: &(Operator, Expr)| matches!(part.0, Operator::Multiply | Operator::Divide);
    match expr {
        Expr::Negate(inner) => {
            [vec![(Operator::Multiply, Expr::Number(Q::NEG_ONE))], factors(inner)].concat()
        }
        Expr::Chain(first, rest) if rest.iter().all(is_product) => {
            let opened = rest.iter().flat_map(|(operator, part)| match operator {
                Operator::Multiply => factors(part),
                _ => vec![(*operator, part.clone())],
            });
            factors(first).into_iter().chain(opened).collect()
        }
        _ => vec![(Operator::Multiply, expr.clone())],
    }
}

/// The domain of the variable `name`, and its `rate` without the factors that keep it there.
fn reduce(rate: &Expr, name: &str, initial: &Q) -> (Domain, Expr) {
    let (mut factors, own) = (factors(rate), Expr::Name(name.to_owned()));
    let rest = Expr::Chain(Box::new(Expr::Number(Q::ONE)), vec![(Operator::Subtract, own.clone())]);
    let mut remove = |factor: Expr| {
        let place = factors.iter().position(|part| part.0 == Operator::Multiply && part.1 == factor);
        place.map(|place| factors.remove(place)).is_some()
    };
    if !initial.is_above_zero() || !remove(own) {
        return (Domain::Any, rate.clone());
    }
    let domain = if *initial < Q::ONE && remove(rest) { Domain::Share } else { Domain::Positive };
    (domain, Expr::Chain(Box::new(Expr::Number(Q::ONE)), factors))
}
