//! A table that fits on a page.

/// A table with more characters across than this may be wider than the text, and is then scaled down.
const WIDE_CHARACTERS: usize = 60;
/// The lines that fit on a page under a caption.
const MOST_LINES: usize = 24;
/// What the space between two columns is worth.
const GAP_CHARACTERS: usize = 2;

#[derive(Clone, Default)]
pub struct Cell {
    pub tex: String,
    /// About how many characters it prints across.
    pub width: usize,
    /// The lines after the first.
    pub more_lines: usize,
}

impl Cell {
    /// For words that need no escaping.
    pub fn plain(words: impl ToString) -> Self {
        let tex = words.to_string();
        Self { width: tex.len(), tex, more_lines: 0 }
    }

    pub fn joined(cells: &[Self], separator: &str) -> Self {
        let tex = cells.iter().map(|cell| &*cell.tex).collect::<Vec<_>>().join(separator);
        Self { tex, width: cells.iter().map(|cell| cell.width + 1).sum(), more_lines: 0 }
    }

    pub fn stacked(lines: Vec<Self>) -> Self {
        if let [only] = &lines[..] {
            return only.clone();
        }
        Self {
            tex: format!(
                "\\begin{{tabular}}[t]{{@{{}}l@{{}}}}{}\\end{{tabular}}",
                Self::joined(&lines, " \\\\ ").tex
            ),
            width: lines.iter().map(|line| line.width).max().unwrap_or(0),
            more_lines: lines.len().saturating_sub(1),
        }
    }
}

pub struct Table {
    pub caption: String,
    /// The argument of `tabular`.
    pub columns: String,
    /// The first is the header.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// As many `rows` as fit. The caption says if some are left out.
    pub fn listing(
        mut caption: String,
        header: &[(&str, char)],
        rows: impl ExactSizeIterator<Item = Vec<Cell>>,
    ) -> Self {
        let (count, mut lines) = (rows.len(), 0);
        let fitting = rows.take_while(|row| {
            lines += 1 + row.iter().map(|cell| cell.more_lines).max().unwrap_or(0);
            lines <= MOST_LINES
        });
        let heads = header.iter().map(|column| Cell::plain(column.0)).collect();
        let rows: Vec<Vec<Cell>> = std::iter::once(heads).chain(fitting).collect();
        if rows.len() <= count {
            caption += &format!(" Only the first {} of {count} are shown.", rows.len() - 1);
        }
        Self { caption, columns: header.iter().map(|column| column.1).collect(), rows }
    }

    pub fn is_wide(&self) -> bool {
        let widest = |column: usize| self.rows.iter().map(|row| row[column].width).max().unwrap_or(0);
        (0..self.rows[0].len()).map(|column| widest(column) + GAP_CHARACTERS).sum::<usize>() > WIDE_CHARACTERS
    }

    pub fn tex(&self) -> String {
        let has_tall_cells = self.rows.iter().flatten().any(|cell| cell.tex.contains("\\displaystyle"));
        let stretch = if has_tall_cells { 2.1 } else { 1.4 };
        let (scaled, end) = match self.is_wide() {
            true => ("  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n", "}"),
            false => ("", ""),
        };
        let mut rows = String::new();
        for (index, row) in self.rows.iter().enumerate() {
            let rule = if index == 0 || index + 1 == self.rows.len() { " \\hline" } else { "" };
            rows += &format!("    {} \\\\{rule}\n", Cell::joined(row, " & ").tex.trim_start());
        }
        format!(
            "\\begin{{table}}[!htbp]\n  \\centering\n  \\renewcommand{{\\arraystretch}}{{{stretch}}}\n{scaled}  \
             \\begin{{tabular}}{{{}}}\n    \\hline\n{rows}  \\end{{tabular}}{end}\n  \\caption{{{}}}\n\\end{{table}}\n",
            self.columns, self.caption
        )
    }
}
