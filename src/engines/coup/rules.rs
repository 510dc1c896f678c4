//! The rules, for both solvers.

use crate::named::named_enum;

pub const CARDS: usize = 5;
pub const COPIES: u32 = 3;
/// Nine coins and a tax.
pub const MOST_COINS: u8 = 12;

named_enum! {
    /// `card as usize` is its place in an array with a number for each card, and in [`Card::ALL`].
    #[derive(Hash)]
    pub enum Card {
        Duke = "duke",
        Captain = "captain",
        Assassin = "assassin",
        Contessa = "contessa",
        Ambassador = "ambassador",
    }
}

impl Card {
    pub const ALL: [Self; CARDS] =
        [Self::Duke, Self::Captain, Self::Assassin, Self::Contessa, Self::Ambassador];
}

named_enum! {
    #[derive(Hash)]
    pub enum Action {
        Income = "income",
        ForeignAid = "foreign-aid",
        Tax = "tax",
        Steal = "steal",
        Assassinate = "assassinate",
        Exchange = "exchange",
        Coup = "coup",
    }
}

/// The coins of the player whose turn it is, and of the other.
pub type Coins = [u8; 2];

impl Action {
    /// The card that it takes, or claims.
    pub fn claim(self) -> Option<Card> {
        match self {
            Self::Tax => Some(Card::Duke),
            Self::Steal => Some(Card::Captain),
            Self::Assassinate => Some(Card::Assassin),
            Self::Exchange => Some(Card::Ambassador),
            Self::Income | Self::ForeignAid | Self::Coup => None,
        }
    }

    pub fn blockers(self) -> &'static [Card] {
        match self {
            Self::ForeignAid => &[Card::Duke],
            Self::Steal => &[Card::Captain, Card::Ambassador],
            Self::Assassinate => &[Card::Contessa],
            _ => &[],
        }
    }

    /// The coins after it, or `None` if the other player is out.
    pub fn outcome(self, [own, other]: Coins, is_blocked: bool) -> Option<Coins> {
        match self {
            Self::Assassinate if is_blocked => Some([own - 3, other]),
            _ if is_blocked => Some([own, other]),
            Self::Income => Some([own + 1, other]),
            Self::ForeignAid => Some([own + 2, other]),
            Self::Tax => Some([own + 3, other]),
            Self::Steal => Some([own + other.min(2), other - other.min(2)]),
            Self::Exchange => Some([own, other]),
            Self::Assassinate | Self::Coup => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// How many of each card are not dead.
    pub copies: [u32; CARDS],
    /// Those of the first player, and of the second.
    pub coins: Coins,
    pub allows_exchange: bool,
}

impl Table {
    /// The actions that these coins allow, whatever the card.
    pub fn actions(&self, [own, other]: Coins) -> impl Iterator<Item = Action> + use<> {
        let allows_exchange = self.allows_exchange;
        let all = [
            Action::Income,
            Action::ForeignAid,
            Action::Tax,
            Action::Steal,
            Action::Assassinate,
            Action::Exchange,
            Action::Coup,
        ];
        all.into_iter().filter(move |action| match action {
            Action::Coup => own >= 7,
            _ if own >= 10 => false,
            Action::Steal => other > 0,
            Action::Assassinate => own >= 3,
            Action::Exchange => allows_exchange,
            _ => true,
        })
    }

    /// The cards that lie face up, with repeats.
    pub fn dead(&self) -> impl Iterator<Item = Card> {
        let copies = |card: Card| std::iter::repeat_n(card, (COPIES - self.copies[card as usize]) as usize);
        Card::ALL.into_iter().flat_map(copies)
    }

    /// The number of ways to deal these two cards.
    pub fn deals(&self, first: Card, second: Card) -> u32 {
        self.copies[first as usize] * self.copies[second as usize].saturating_sub(u32::from(first == second))
    }
}
