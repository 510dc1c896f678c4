//! What a run says about how its input was read.

use std::path::Path;

use super::template::Template;
use crate::control::Control;
use crate::scenario::game::file::{GameFile, file_of};
use crate::scenario::node::Node;
use crate::slips::DECIMAL_CURE;

impl Template {
    /// The files that took some judgement to read, each with its name and sentences on what was read.
    pub fn accounts(&self, control: &Control) -> Vec<(String, Vec<String>)> {
        let own_name = Path::new(&self.root.source.name).file_name().unwrap_or_default().to_string_lossy();
        let mut accounts =
            Vec::from_iter(self.remark.clone().map(|remark| (own_name.into_owned(), vec![remark])));
        if let Some(table) = self.root.get("game")
            && let Some(file) = table.get("file")
            && let Ok(scope) = self.parameters.scope(&[]).map(|scope| scope.under(control))
            && let Ok(parsed) =
                file_of(self.field(&scope).with(table), self.field(&scope).with(file), &self.inputs)
            && let GameFile::Sheet(sheet) = &*parsed
        {
            accounts.extend(file.as_text().map(|name| (name.to_owned(), sheet.account.clone())));
        }
        accounts
    }

    /// Warnings for values to sweep that are written like `[0,5, 1,5]`. Other lists betray that slip by their length.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        let axes = self.root.get("sweep").and_then(|sweep| sweep.get("grid")).map_or(&[][..], Node::entries);
        axes.iter().filter_map(|axis| {
            let commas = axis.value.commas_between_digits();
            let is_doubtful = commas.contains(&true)
                && commas.contains(&false)
                && !axis.value.source.text[axis.value.span.clone()].contains('.')
                && !commas.windows(2).any(|pair| pair[0] && pair[1]);
            is_doubtful.then(|| {
                format!("`{}` was read as {} values; {DECIMAL_CURE}", axis.value.path, commas.len() + 1)
            })
        })
    }
}
