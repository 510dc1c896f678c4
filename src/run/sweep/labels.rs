//! What a chart calls the numbers that it shows.

use super::plot::Plot;
use super::sample::Reading;
use crate::error::shorten;
use crate::report::prose;
use crate::run::keys::tables;
use crate::sorting::Sorting;

pub struct Quantity {
    /// Which of a sample's readings it is.
    pub plot: usize,
    /// Its column, or its formula.
    pub text: String,
    pub label: String,
    /// The label that it has unless the user gives one.
    pub standard_label: String,
    /// The same within a sentence.
    pub phrase: String,
    /// The strategy that it is about, if it is about one, and the place of that strategy if it is known.
    pub strategy: Option<String>,
    pub place: Option<usize>,
    pub is_formula: bool,
    /// Whether it is a formula in the parameters alone.
    pub is_reference: bool,
}

impl Quantity {
    /// The words that its model has for a `column`, or else the words of its path.
    pub fn of_column(column: &str) -> Self {
        let (key, path) = column.split_once('.').unwrap_or(("", column));
        let mut known =
            tables(|_| true).filter(|table| table.report_key == key).flat_map(|table| table.quantities);
        let described = known.find_map(|&(pattern, words)| match pattern.split_once('*') {
            Some((start, end)) => {
                let name = path.strip_prefix(start)?.strip_suffix(end)?;
                if words.matches('*').count() < 2 {
                    return Some((words.replace('*', &prose::name(name)), Some(name.to_owned())));
                }
                let names = <[&str; 2]>::from(name.split_once('.')?).map(prose::name);
                let parts = words.split('*').zip(names.into_iter().chain([String::new()]));
                Some((parts.map(|(part, name)| part.to_owned() + &name).collect(), None))
            }
            None => (pattern == path).then(|| (words.to_owned(), None)),
        });
        let phrase = described
            .as_ref()
            .map_or_else(|| format!("the result `{column}`"), |words| format!("the {}", words.0));
        let (label, strategy) =
            described.unwrap_or_else(|| (path.replace('_', " ").replace('.', ", "), None));
        Self {
            plot: 0,
            text: column.to_owned(),
            standard_label: label.clone(),
            label,
            phrase,
            strategy,
            place: None,
            is_formula: false,
            is_reference: false,
        }
    }

    /// `reading` is one of its values.
    pub fn of_plot(index: usize, plot: &Plot, reading: Reading) -> Self {
        let mut quantity = Self::of_column(plot.lone_path().unwrap_or(&plot.text));
        if reading.is_formula {
            let mut paths = plot.paths();
            // A path may be the start of a longer one.
            paths.order_by_key(|path| std::cmp::Reverse(path.len()));
            let bare = plot.text.replace(['\'', '"'], "");
            let worded =
                paths.into_iter().fold(bare, |text, path| text.replace(path, &Self::of_column(path).label));
            quantity.label = worded.replace(" * ", "*").replace('*', " \u{d7} ");
            quantity.standard_label = quantity.label.clone();
            (quantity.phrase, quantity.strategy) = (format!("`{}`", shorten(&plot.text, 100)), None);
        }
        if let Some(label) = &plot.label {
            quantity.label = label.clone();
            quantity.phrase = match reading.is_formula {
                true => format!("\"{}\"", shorten(label, 100)),
                false => format!("{} ({})", quantity.phrase, shorten(label, 100)),
            };
        }
        let (place, is_formula) = (reading.place.filter(|_| quantity.strategy.is_some()), reading.is_formula);
        Self {
            plot: index,
            text: plot.text.clone(),
            place,
            is_formula,
            is_reference: plot.is_reference(),
            ..quantity
        }
    }
}

/// The label of an axis for several quantities: what they all measure, such as "final frequency", if there is such a thing.
pub fn shared_label(quantities: &[&Quantity]) -> Option<String> {
    let mut measures = quantities.iter().map(|quantity| match &quantity.strategy {
        Some(name) => quantity.standard_label.replace(&format!(" of {}", prose::name(name)), ""),
        None => quantity.standard_label.clone(),
    });
    measures.next().filter(|first| measures.all(|other| other == *first))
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
            columns.map(|column| super::Quantity::of_column(column).label),
            [
                "final frequency of St. Paul",
                "chance that the invader takes over",
                "fixation, 2, absorption time"
            ]
        );
    }
}
