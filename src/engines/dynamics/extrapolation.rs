//! Extrapolates a method of order 1 to a step of zero, from one step taken in 1, 2, 3, ... parts (Aitken and Neville).

/// The best estimate, and that of one order less. `in_parts` gives the result of so many parts, up to `most`,
/// which must be at least 2.
pub fn extrapolate(
    most: usize,
    mut in_parts: impl FnMut(usize) -> Option<Vec<f64>>,
) -> Option<[Vec<f64>; 2]> {
    let mut row: Vec<Vec<f64>> = Vec::new();
    for parts in 1..=most {
        let mut next = vec![in_parts(parts)?];
        for (k, earlier) in row.iter().enumerate() {
            let weight = (parts - k - 1) as f64 / (k + 1) as f64;
            next.push(next[k].iter().zip(earlier).map(|(new, old)| new + weight * (new - old)).collect());
        }
        row = next;
    }
    Some([row.pop()?, row.pop()?])
}
