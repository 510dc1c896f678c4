//! What a chart calls the number in a column of `sweep.csv`.

use crate::report::prose;
use crate::run::keys::tables;

pub struct Quantity {
    pub label: String,
    /// The same within a sentence.
    pub phrase: String,
    /// The strategy that it is about, if it is about one.
    pub strategy: Option<String>,
}

/// The words that its model has for a `column`, or else the words of its path.
pub fn quantity(column: &str) -> Quantity {
    let (key, path) = column.split_once('.').unwrap_or(("", column));
    let mut known =
        tables(|_| true).filter(|table| table.report_key == key).flat_map(|table| table.quantities);
    let described = known.find_map(|&(pattern, words)| match pattern.strip_suffix('*') {
        Some(start) => {
            path.strip_prefix(start).map(|name| (words.replace('*', &prose::name(name)), Some(name)))
        }
        None => (pattern == path).then(|| (words.to_owned(), None)),
    });
    match described {
        Some((label, name)) => {
            Quantity { phrase: format!("the {label}"), label, strategy: name.map(str::to_owned) }
        }
        None => Quantity {
            label: path.replace('_', " ").replace('.', ", "),
            phrase: format!("the result `{column}`"),
            strategy: None,
        },
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_label_is_a_report_key() {
        let columns = [
            "dynamics.final.St. Paul",
            "network.invasion.probability",
            "population.fixation.2.absorption_time",
        ];
        assert_eq!(
            columns.map(|column| super::quantity(column).label),
            [
                "final frequency of St. Paul",
                "chance that the invader takes over",
                "fixation, 2, absorption time"
            ]
        );
    }
}
