//! A game tree written out in full: its minimax values, what a search from left to right visits, and its attractor.

use super::arena::Arena;
use crate::control::Control;
use crate::error::Result;
use crate::math::Q;

/// What a position is worth to MAX.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Score {
    MinusInfinity,
    Finite(Q),
    Infinity,
}

pub enum Tree {
    Leaf(Score),
    /// Never empty.
    Branch(Vec<Tree>),
}

pub struct Solved {
    pub value: Score,
    pub is_visited: bool,
    /// Its layer in MAX's attractor of the leaves that are worth infinity, once that has been found.
    pub rank: Option<u32>,
    pub children: Vec<Solved>,
}

impl Tree {
    fn values(&self, is_max: bool, is_visited: bool) -> Solved {
        let (value, children) = match self {
            Self::Leaf(value) => (value.clone(), Vec::new()),
            Self::Branch(trees) => {
                let children: Vec<Solved> =
                    trees.iter().map(|tree| tree.values(!is_max, is_visited)).collect();
                let values = children.iter().map(|child| &child.value);
                (
                    if is_max { values.max() } else { values.min() }.cloned().unwrap_or(Score::MinusInfinity),
                    children,
                )
            }
        };
        Solved { value, is_visited, rank: None, children }
    }

    /// MAX moves at the root.
    pub fn solve(&self, has_pruning: bool) -> Solved {
        let mut solved = self.values(true, !has_pruning);
        if has_pruning {
            solved.alpha_beta(true, Score::MinusInfinity, Score::Infinity);
        }
        solved
    }
}

impl Solved {
    /// Marks what is visited, and gives the value as far as the window shows it.
    fn alpha_beta(&mut self, is_max: bool, mut alpha: Score, mut beta: Score) -> Score {
        self.is_visited = true;
        if self.children.is_empty() {
            return self.value.clone();
        }
        for child in &mut self.children {
            let value = child.alpha_beta(!is_max, alpha.clone(), beta.clone());
            (alpha, beta) = if is_max { (alpha.max(value), beta) } else { (alpha, beta.min(value)) };
            if alpha >= beta {
                break;
            }
        }
        if is_max { alpha } else { beta }
    }

    /// The number of positions in its subtree that pass the `test`.
    pub fn count(&self, test: &dyn Fn(&Self) -> bool) -> usize {
        usize::from(test(self)) + self.children.iter().map(|child| child.count(test)).sum::<usize>()
    }

    /// The number of leaves, and of those that the search visits.
    pub fn leaves(&self) -> (usize, usize) {
        let is_leaf = |node: &Self| node.children.is_empty();
        (self.count(&is_leaf), self.count(&|node| is_leaf(node) && node.is_visited))
    }

    /// Ranks the positions by solving the tree as an arena, which makes no use of the values above the leaves.
    pub fn find_attractor(&mut self, control: &Control) -> Result<()> {
        let (mut arena, mut is_target) = (Arena::default(), Vec::new());
        self.add_to(&mut arena, &mut is_target, 0);
        let attractor = arena.attractor(&is_target, control)?;
        self.take_ranks(&mut (0..arena.len()).map(|position| attractor.rank(position)));
        Ok(())
    }

    /// Adds the children and then the position itself, and gives its number.
    fn add_to(&self, arena: &mut Arena, is_target: &mut Vec<bool>, owner: u8) -> u32 {
        let moves: Vec<u32> =
            self.children.iter().map(|child| child.add_to(arena, is_target, 1 - owner)).collect();
        // A leaf belongs to MAX, who cannot move there and so loses unless it is a target.
        arena.owners.push(if moves.is_empty() { 0 } else { owner });
        is_target.push(moves.is_empty() && self.value == Score::Infinity);
        arena.moves.items.extend(moves);
        arena.moves.close();
        arena.len() as u32 - 1
    }

    fn take_ranks(&mut self, ranks: &mut dyn Iterator<Item = Option<u32>>) {
        self.children.iter_mut().for_each(|child| child.take_ranks(ranks));
        self.rank = ranks.next().flatten();
    }
}
