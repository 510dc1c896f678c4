use rand::RngExt;

use super::arena::{Adjacency, Arena};
use super::boards::{Board, Chomp, ConnectFour, FourSolver, Nim, TicTacToe};
use super::minimax::Minimax;
use super::rules::{Outcome, Rules, choices};
use super::unfold::unfold;
use crate::control::Control;
use crate::math::random::Seed;

/// Checks a claimed solution from the rules of the game alone. Ranks that fall along every play
/// show that player 0 wins; a set that no play can leave shows that player 1 does.
fn verify(
    owners: &[u8],
    edges: &[(u32, u32)],
    is_target: &[bool],
    ranks: &[Option<u32>],
    moves: &[Option<usize>],
) {
    for v in 0..owners.len() {
        let after: Vec<usize> =
            edges.iter().filter(|edge| edge.0 as usize == v).map(|edge| edge.1 as usize).collect();
        assert_eq!(is_target[v], ranks[v] == Some(0));
        assert!(moves[v].is_none_or(|to| after.contains(&to)));
        match (owners[v], ranks[v]) {
            (_, Some(0)) => assert_eq!(moves[v], None),
            (0, Some(rank)) => {
                assert_eq!(ranks[moves[v].unwrap()], Some(rank - 1));
                assert_eq!(after.iter().filter_map(|&to| ranks[to]).min(), Some(rank - 1));
            }
            (_, Some(rank)) => {
                assert_eq!(after.iter().map(|&to| ranks[to].unwrap()).max().unwrap_or(0), rank - 1)
            }
            (0, None) => assert!(after.iter().all(|&to| ranks[to].is_none())),
            (_, None) => assert_eq!(ranks[moves[v].unwrap()], None),
        }
    }
}

#[test]
fn both_strategies_are_verified_on_random_arenas() {
    let mut generator = Seed(1).generator();
    for round in 0..2000 {
        // The larger ones end in layers that are small enough to be found backward.
        let n = generator.random_range(1..[30u32, 200][round % 2]);
        let owners: Vec<u8> = (0..n).map(|_| generator.random_range(0..2)).collect();
        let is_target: Vec<bool> = (0..n).map(|_| generator.random_bool(0.1)).collect();
        let edges: Vec<_> =
            (0..2 * n).map(|_| (generator.random_range(0..n), generator.random_range(0..n))).collect();
        let arena = Arena {
            owners: owners.clone(),
            moves: Adjacency::from_pairs(n as usize, edges.iter().copied(), &Control::default()).unwrap(),
        };
        let found = arena.attractor(&is_target, &Control::default()).unwrap();
        let (ranks, moves): (Vec<_>, Vec<_>) =
            (0..n as usize).map(|v| (found.rank(v), found.winning_move(&arena, v))).unzip();
        verify(&owners, &edges, &is_target, &ranks, &moves);
    }
}

#[test]
fn a_long_path_overflows_no_stack() {
    let n = 1_000_000;
    let arena = Arena {
        owners: vec![1; n],
        moves: Adjacency::from_pairs(n, (1..n as u32).map(|v| (v, v - 1)), &Control::default()).unwrap(),
    };
    assert_eq!(arena.attractor(&vec![false; n], &Control::default()).unwrap().rank(n - 1), Some(n as u32));
}

fn methods_agree<B: Board>(board: &B) -> usize {
    let control = Control::default();
    let unfolded = unfold(board, &[board.opening()], &control).unwrap();
    let mut minimax = Minimax::new(board, None);
    for position in &unfolded.positions {
        let found = minimax.analyse(position, 0, &control).unwrap();
        assert_eq!(found.value.outcome, unfolded.assess(position).outcome);
        for best in &found.best_moves {
            assert_eq!(
                unfolded.assess(&board.play(position, best)).one_move_earlier().outcome,
                found.value.outcome
            );
        }
    }
    unfolded.positions.len()
}

#[test]
fn minimax_and_the_attractor_agree_on_every_position() {
    assert_eq!(methods_agree(&TicTacToe), 5478);
    assert_eq!(methods_agree(&Nim { heaps: vec![3, 4, 5] }), 120);
    assert_eq!(methods_agree(&Chomp { width: 5, height: 4 }), 125);
    // John Tromp's count of the positions of 4x4 Connect Four.
    assert_eq!(methods_agree(&ConnectFour::new(4, 4).unwrap()), 161_029);
}

#[test]
fn nim_follows_boutons_rule() {
    let nim = Nim { heaps: vec![5, 6, 7] };
    let unfolded = unfold(&nim, &[nim.opening()], &Control::default()).unwrap();
    for heaps in &unfolded.positions {
        assert_eq!(
            unfolded.assess(heaps).outcome == Some(Outcome::Loss),
            heaps.iter().fold(0, |sum, heap| sum ^ heap) == 0
        );
    }
}

fn random_position(game: &ConnectFour, stones: usize, seed: u64) -> <ConnectFour as Rules>::Position {
    let mut generator = Seed(seed).generator();
    let mut position = game.opening();
    for _ in 0..stones {
        let next = game.moves(&position).into_iter().map(|column| game.play(&position, &column));
        let alive: Vec<_> = next.filter(|next| game.ending(next).is_none()).collect();
        position = alive.get(generator.random_range(0..alive.len().max(1))).copied().unwrap_or(position);
    }
    position
}

#[test]
fn the_connect_four_solver_agrees_with_the_attractor_on_the_length_of_every_game() {
    let control = Control::default();
    for (width, height, stones) in
        [(4, 4, 2), (5, 3, 2), (7, 6, 29), (8, 7, 45), (5, 5, 12), (2, 31, 50), (9, 1, 0), (1, 63, 0)]
    {
        let game = ConnectFour::new(width, height).unwrap();
        let starts: Vec<_> = (0..3).map(|seed| random_position(&game, stones, seed)).collect();
        let (unfolded, mut solver) =
            (unfold(&game, &starts, &control).unwrap(), FourSolver::new(&game, 0).unwrap());
        for position in unfolded.positions.iter().take(4000) {
            let found = solver.analyse(*position, 0, &control, &control.task("", 0)).unwrap();
            assert_eq!(found.value, unfolded.assess(position), "{}", game.draw(position));
            assert!(found.best_moves.iter().all(|best| unfolded.assess(&game.play(position, best)).one_move_earlier() == found.value));
        }
    }
}

fn plain_minimax<R: Rules>(rules: &R, position: &R::Position, depth: u32) -> i32 {
    match choices(rules, position) {
        Err(outcome) => (outcome as i32 - 1) * i32::MAX,
        Ok(_) if depth == 0 => rules.heuristic(position),
        Ok(moves) => moves
            .iter()
            .map(|choice| -plain_minimax(rules, &rules.play(position, choice), depth - 1))
            .max()
            .unwrap(),
    }
}

#[test]
fn alpha_beta_equals_plain_minimax() {
    let game = ConnectFour::new(7, 6).unwrap();
    for seed in 0..150 {
        let (position, depth) = (random_position(&game, seed as usize % 40, seed), 1 + seed as u32 % 5);
        let found =
            Minimax::new(&game, Some(depth)).analyse(&position, 0, &Control::default()).unwrap().value;
        let value = found.heuristic.or(found.outcome.map(|outcome| (outcome as i32 - 1) * i32::MAX));
        assert_eq!(value, Some(plain_minimax(&game, &position, depth)));
    }
}

#[test]
fn endless_play_is_a_draw_that_minimax_does_not_claim() {
    struct Circle;
    impl Rules for Circle {
        type Position = u8;
        type Move = ();

        fn moves(&self, _: &u8) -> Vec<()> {
            vec![()]
        }

        fn play(&self, position: &u8, (): &()) -> u8 {
            (position + 1) % 3
        }
    }
    assert_eq!(unfold(&Circle, &[0], &Control::default()).unwrap().assess(&0).outcome, Some(Outcome::Draw));
    assert_eq!(Minimax::new(&Circle, None).analyse(&0, 0, &Control::default()).unwrap().value.outcome, None);
}

#[test]
fn minimax_on_wins_and_losses_agrees_with_the_attractor_with_or_without_pruning() {
    use super::tree::{Score, Tree};

    for bits in 0..256 {
        let leaf =
            |k: u32| Tree::Leaf(if bits >> k & 1 == 1 { Score::Infinity } else { Score::MinusInfinity });
        let pair = |k: u32| Tree::Branch(vec![leaf(k), leaf(k + 1)]);
        let tree = Tree::Branch(vec![Tree::Branch(vec![pair(0), leaf(2), pair(3)]), pair(5), leaf(7)]);
        let (mut plain, pruned) = (tree.solve(false), tree.solve(true));
        plain.find_attractor(&Control::default()).unwrap();
        assert_eq!(plain.count(&|node| node.rank.is_some() != (node.value == Score::Infinity)), 0);
        assert_eq!(plain.leaves(), (8, 8));
        // The last move is looked at only if no earlier one has won.
        let has_won = pruned.children[..2].iter().any(|child| child.value == Score::Infinity);
        assert_eq!(pruned.children[2].is_visited, !has_won);
    }
}
