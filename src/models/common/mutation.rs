//! The key `mutation`: one chance, or a matrix of them.

use crate::engines::population::Mutation;
use crate::error::{Error, Result};
use crate::game::Names;
use crate::math::rational::sum;
use crate::math::{Matrix, Q, Real};
use crate::report::Value;
use crate::report::notation::Notation;
use crate::scenario::field::Field;
use crate::scenario::schema::{Key, Literal, MATRIX, Shape, key};

const SMALLEST: f64 = 1e-200;
/// A row of floats may miss 1 by this much. Mutation can be so rare that a larger gap would matter.
const ROUNDED_ROW: f64 = 1e-14;

/// The key in a finite population.
pub const KEY: Key = key(
    "mutation",
    Shape::Either(&[Shape::Number, MATRIX]),
    "the chance of becoming one of the other strategies, or a matrix of chances from the row to the column",
)
.or(Literal::Integer(0));

/// The chances that an offspring of the row is the column.
pub fn read_matrix(field: Field, strategies: usize) -> Result<Matrix<Q>> {
    if !field.list()?.all(Field::is_list) {
        let message = format!("`{}` is a list, but must be one chance or a matrix", field.path());
        return Err(field.error(
            message,
            "give each strategy a row of the chances of what it becomes, as in [[0.9, 0.1], [0.01, 0.99]]",
        ));
    }
    let matrix = field.cells(strategies, strategies)?.try_map(|cell| field.with(cell).chance())?;
    let totals: Vec<Q> = matrix.each_row().map(sum).collect();
    for ((i, row), total) in field.list()?.enumerate().zip(&totals) {
        if (total - Q::ONE).float().abs() > ROUNDED_ROW {
            let message = format!("row {} of `{}` sums to {total}, not to 1", i + 1, field.path());
            return Err(row.error(message, "a row holds the chances of all that a parent's offspring can be; fractions such as \"1/3\" are exact"));
        }
    }
    Ok(Matrix::from_fn(strategies, strategies, |i, j| &matrix[(i, j)] / &totals[i]))
}

/// The mutation of a finite population, as the scenario gives it.
pub enum Chances {
    One(Q),
    Matrix(Matrix<Q>),
}

impl Chances {
    pub fn read(table: Field, strategies: usize) -> Result<Self> {
        let field = table.setting("mutation")?;
        let chances = if field.is_list() {
            Self::Matrix(read_matrix(field, strategies)?)
        } else {
            Self::One(field.chance()?)
        };
        let all = match &chances {
            Self::One(chance) => std::slice::from_ref(chance),
            Self::Matrix(matrix) => matrix.entries(),
        };
        if all.iter().any(|chance| !chance.is_zero() && chance.float() < SMALLEST) {
            let error = Error::limit("so small a `mutation`", format!("{SMALLEST:e}"));
            return Err(field
                .locate(error.help("write 0; for rare mutations, [population] has `small_mutation_limit`")));
        }
        Ok(chances)
    }

    pub fn in_floats(&self, strategies: usize) -> Mutation {
        match self {
            Self::One(chance) => Mutation::uniform(strategies, chance.float()),
            Self::Matrix(matrix) => Mutation::by_matrix(matrix.map(Q::float)),
        }
    }

    pub fn value(&self, names: &Names) -> Value {
        match self {
            Self::One(chance) => chance.into(),
            Self::Matrix(matrix) => Value::matrix(names, names, matrix),
        }
    }

    /// The chance of mutating at all, or its highest value.
    pub fn text(&self) -> String {
        match self {
            Self::One(chance) => Notation::Decimals.show(chance),
            Self::Matrix(matrix) => {
                let kept = (0..matrix.rows()).map(|i| &matrix[(i, i)]).min().cloned().unwrap_or_default();
                format!("up to {}", Notation::Decimals.show(&(Q::ONE - kept)))
            }
        }
    }
}
