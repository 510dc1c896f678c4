//! The names of the seats and of the cards, for vectors and tables.

use crate::engines::coup::rules::Card;
use crate::game::Names;
use crate::named::Named;

pub const SEATS: [&str; 2] = ["first", "second"];

/// In the order of an array with a number for each card.
pub fn card_names() -> Names {
    Card::ALL.map(|card| card.name().to_owned()).into()
}

/// The header of a table with a column for each card.
pub fn card_header(corner: &str) -> Vec<String> {
    std::iter::once(corner).chain(Card::ALL.map(Card::name)).map(String::from).collect()
}
