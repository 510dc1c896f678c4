//! `assume`: comparisons that the parameters are known to satisfy.

use crate::error::Result;
use crate::expr::Expr;
use crate::report::prose;
use crate::scenario::field::Field;

/// Refuses an assumption that is not a comparison, or that the present values break.
pub fn check(table: Field) -> Result<()> {
    table.optional("assume", |list| list.each(check_one)).map(drop)
}

fn check_one(field: Field) -> Result<()> {
    let Some(comparison @ Expr::Compare(..)) = field.node.expression()? else {
        return Err(field.error("an assumption must be a comparison", "write one such as \"R > 0\""));
    };
    if !field.number()?.is_zero() {
        return Ok(());
    }
    let names: indexmap::IndexSet<&str> = comparison.names().into_iter().collect();
    let value = |name: &&str| Ok(format!("{name} = {}", prose::exact(&field.scope.value(name)?)));
    let values = names.iter().map(value).collect::<Result<Vec<_>>>()?;
    let at =
        if values.is_empty() { String::new() } else { format!(" with {}", prose::listed(values, "and")) };
    Err(field.error(
        format!("the assumption `{}` is false{at}", field.text()?),
        "change the parameters, or remove it from `assume`",
    ))
}
