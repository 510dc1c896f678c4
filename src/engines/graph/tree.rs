//! A game tree written out in full: its minimax values, and what left-to-right alpha-beta visits.

use crate::math::Q;

pub enum Tree {
    Leaf(Q),
    /// Never empty.
    Branch(Vec<Tree>),
}

pub struct Solved {
    pub value: Q,
    pub is_visited: bool,
    pub children: Vec<Solved>,
}

impl Tree {
    fn values(&self, is_max: bool) -> Solved {
        match self {
            Self::Leaf(value) => Solved { value: value.clone(), is_visited: false, children: Vec::new() },
            Self::Branch(trees) => {
                let children: Vec<Solved> = trees.iter().map(|tree| tree.values(!is_max)).collect();
                let values = children.iter().map(|child| &child.value);
                let value = if is_max { values.max() } else { values.min() }.cloned().unwrap_or_default();
                Solved { value, is_visited: false, children }
            }
        }
    }

    /// MAX moves at the root.
    pub fn solve(&self) -> Solved {
        let mut solved = self.values(true);
        solved.alpha_beta(true, None, None);
        solved
    }
}

impl Solved {
    /// Marks what is visited, and gives the value as far as the window shows it. `None` is an open end.
    fn alpha_beta(&mut self, is_max: bool, mut alpha: Option<Q>, mut beta: Option<Q>) -> Q {
        self.is_visited = true;
        let better = |known: Option<Q>, new: Q| {
            Some(known.into_iter().fold(new, if is_max { Q::max } else { Q::min }))
        };
        let mut best = None;
        for child in &mut self.children {
            let value = child.alpha_beta(!is_max, alpha.clone(), beta.clone());
            let bound = if is_max { &mut alpha } else { &mut beta };
            *bound = better(bound.take(), value.clone());
            best = better(best, value);
            if alpha.as_ref().zip(beta.as_ref()).is_some_and(|(alpha, beta)| alpha >= beta) {
                break;
            }
        }
        best.unwrap_or_else(|| self.value.clone())
    }

    /// The number of leaves, and of those that alpha-beta visits.
    pub fn leaves(&self) -> (usize, usize) {
        let own = if self.children.is_empty() { (1, usize::from(self.is_visited)) } else { (0, 0) };
        self.children.iter().map(Self::leaves).fold(own, |sum, part| (sum.0 + part.0, sum.1 + part.1))
    }
}
