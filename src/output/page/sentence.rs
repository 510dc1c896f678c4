//! Typesets what is mathematics in a line of the summary, and leaves the rest as it is.

use rustc_hash::FxHashSet;

use super::formula;
use crate::expr::Expr;
use crate::output::escape::escape;
use crate::output::typeset::{self, Piece};
use crate::report::Value;

const FUNCTIONS: [&str; 6] = ["min", "max", "abs", "exp", "ln", "sqrt"];
const OPERATORS: &str = "+-*/^<>=!";
/// Between a word and a formula, these leave the formula whole, as in "Hawk = R/P".
const LOOSE_SIGNS: [&str; 7] = ["=", "+", "<", ">", "<=", ">=", "!="];
const PUNCTUATION: [char; 4] = ['.', ',', ';', ':'];

/// `text` with what stands in backticks as code, and the rest as `set` gives it.
pub fn with_code(text: &str, set: impl Fn(&str) -> String) -> String {
    let (mut html, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('`')
        && let Some((code, tail)) = after.split_once('`')
    {
        html += &format!("{}<code>{}</code>", set(before), escape(code));
        rest = tail;
    }
    html + &set(rest)
}

/// What the user's words mean in one report.
#[derive(Default)]
pub struct Vocabulary<'a> {
    parameters: FxHashSet<&'a str>,
    /// The words of the strategies' names. They stay as they were typed, even where they look like numbers.
    names: FxHashSet<&'a str>,
    /// Whether a name has one, so that they do not mark code.
    has_backticks: bool,
}

impl<'a> Vocabulary<'a> {
    pub fn of(data: &'a Value) -> Self {
        let parameters = match data.get("parameters") {
            Some(Value::Record(entries)) => entries.iter().map(|(name, _)| &**name).collect(),
            _ => FxHashSet::default(),
        };
        let lists = ["strategies", "rows", "columns"]
            .into_iter()
            .filter_map(|key| data.get("game")?.get(key)?.items());
        let names: FxHashSet<&str> =
            lists.flatten().filter_map(Value::text).flat_map(str::split_whitespace).collect();
        Self { parameters, has_backticks: names.iter().any(|name| name.contains('`')), names }
    }

    pub fn sentence(&self, text: &str) -> String {
        if self.has_backticks { self.words(text) } else { with_code(text, |text| self.words(text)) }
    }

    fn words(&self, text: &str) -> String {
        let text = text.replace(" = ~", " ≈ ");
        let words: Vec<&str> = text.split(' ').collect();
        let space = |index: usize| self.space(&words, index);
        let (mut html, mut at) = (String::new(), 0);
        while at < words.len() {
            let run = at..at + self.formula_length(&words[at..]).max(1);
            match self.formula(&words[run.clone()]) {
                Some(formula) => html += &format!("{}{formula}", space(at)),
                None => {
                    html.extend(run.clone().map(|index| space(index).to_owned() + &self.word(&words, index)))
                }
            }
            at = run.end;
        }
        html
    }

    /// The space before a word. No line ends inside "x = 0", "G(Hawk, Dove)", "2/5 Hawk" or "Hawk 0.4".
    fn space(&self, words: &[&str], index: usize) -> &'static str {
        let [.., before, word] = words[..=index] else { return "" };
        let is_equals = |word: &str| ["=", "≈"].contains(&word);
        let is_number = |word: &str| {
            typeset::numeral(word.trim_start_matches('~').trim_end_matches(PUNCTUATION)).is_some()
        };
        let is_value =
            is_equals(before) || is_equals(word) && words.get(index + 1).is_some_and(|next| is_number(next));
        let is_pair =
            before.contains('(') && !before.contains(')') && before.ends_with(',') && word.contains(')');
        let is_share = !before.ends_with(PUNCTUATION)
            && (is_number(before) && self.is_name(word) || self.is_name(before) && is_number(word));
        if is_value || is_pair || is_share { "<span class=\"whole\"> </span>" } else { " " }
    }

    /// A cell of expressions, one for each player.
    pub fn expressions(&self, cell: &str) -> String {
        let mut depth = 0;
        let parts = cell.split(|c| {
            depth += nesting(c);
            c == ',' && depth == 0
        });
        let set = |part: &str| match typeset::read(part) {
            Some(pieces) => formula::html(&pieces),
            None => self.numbers(part.trim()),
        };
        parts.map(set).collect::<Vec<_>>().join(", ")
    }

    /// How many of the first `words` hold nothing but numbers, parameters and signs, up to the end of a clause.
    fn formula_length(&self, words: &[&str]) -> usize {
        let is_known = |token: &str| {
            token.splitn(2, 'e').all(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
                && !token.starts_with('e')
                || self.parameters.contains(token)
                || FUNCTIONS.contains(&token)
        };
        let mut depth = 0;
        for (index, word) in words.iter().enumerate() {
            let bare = word.trim_end_matches(PUNCTUATION);
            let is_aside = depth == 0
                && bare.starts_with('(')
                && words[..index].last().is_some_and(|last| !last.ends_with(|c| OPERATORS.contains(c)));
            if bare.is_empty()
                || is_aside
                || !bare.split(|c| OPERATORS.contains(c) || "().".contains(c)).all(is_known)
            {
                return index;
            }
            depth += bare.chars().map(nesting).sum::<i32>();
            if bare.len() < word.len() && depth <= 0 {
                return index + 1;
            }
        }
        words.len()
    }

    /// These words as one formula, if they are one that has a parameter and an operator.
    fn formula(&self, words: &[&str]) -> Option<String> {
        if let [sign, rest @ ..] = words
            && LOOSE_SIGNS.contains(sign)
        {
            return self.formula(rest).map(|formula| self.word(words, 0) + self.space(words, 1) + &formula);
        }
        let text = words.join(" ");
        let mut inner = text.trim_end_matches(PUNCTUATION);
        if inner.chars().map(nesting).sum::<i32>() < 0 {
            inner = inner.strip_suffix(')')?;
        }
        let after = &text[inner.len()..];
        // A leading "- " is a subtraction from something that was not understood.
        let has_operator = inner.contains(|c| OPERATORS.contains(c)) && words[0] != "-";
        let expr = has_operator.then(|| Expr::parse(inner))?.ok()?;
        let names = expr.names();
        let is_parameter = |name: &&str| self.parameters.contains(name);
        let has_strategy =
            words.iter().any(|word| self.is_name(word) && word.contains(|c| OPERATORS.contains(c)));
        if names.is_empty() || !names.iter().all(is_parameter) || has_strategy {
            return None;
        }
        // The parser drops brackets around the whole, which belong to the sentence.
        let is_aside = inner
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .is_some_and(|rest| Expr::parse(rest).is_ok());
        let pieces = typeset::pieces(&expr);
        let pieces = if is_aside { vec![Piece::Brackets(pieces)] } else { pieces };
        Some(format!("<span class=\"formula\">{}</span>{}", formula::html(&pieces), escape(after)))
    }

    fn is_name(&self, word: &str) -> bool {
        self.names.contains(word) || self.names.contains(word.trim_end_matches(PUNCTUATION))
    }

    fn word(&self, words: &[&str], index: usize) -> String {
        let is_inside = index > 0 && index + 1 < words.len();
        match words[index] {
            word if self.is_name(word) => escape(word),
            "-" if is_inside => "−".to_owned(),
            "<=" => "≤".to_owned(),
            ">=" => "≥".to_owned(),
            "!=" => "≠".to_owned(),
            word if index > 0 && ["/", "^"].contains(&words[index - 1]) => escape(word),
            word => self.numbers(word),
        }
    }

    /// A word, typeset if it is a number among brackets and punctuation.
    fn numbers(&self, word: &str) -> String {
        let rest = word.trim_start_matches(['(', '[', '{', '~']);
        let core = rest.trim_end_matches(|c| PUNCTUATION.contains(&c) || ")]}%i".contains(c));
        let (before, after) = (&word[..word.len() - rest.len()], &rest[core.len()..]);
        let before = before.replace('~', "≈");
        match typeset::numeral(core).filter(|_| !self.names.contains(core)).as_deref() {
            None => escape(word),
            Some([Piece::Digits(_)]) => format!("{before}{core}{after}"),
            Some(pieces) => format!("<span class=\"whole\">{before}{}{after}</span>", formula::html(pieces)),
        }
    }
}

fn nesting(character: char) -> i32 {
    i32::from(character == '(') - i32::from(character == ')')
}
