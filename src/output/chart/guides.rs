//! The labels of levels and moments, which stand in the margins and keep apart.

use super::canvas::{Anchor, Canvas, Pen};
use super::font::{self, LINE};
use super::geometry::SLACK;
use super::palette::{Colour, GREY, legible};
use super::plot::Plot;
use crate::report::chart::Layer;
use crate::sorting::Sorting;

/// In units of the canvas, the room for the stroke that ties a label to its line.
const LEADER: f64 = 14.0;

struct Guide {
    value: f64,
    label: String,
    colour: Colour,
}

pub struct Guides {
    levels: Vec<Guide>,
    moments: Vec<Guide>,
    size: f64,
    /// The room that the labels take to the right of the plot and above it.
    pub right: f64,
    pub above: f64,
}

impl Guides {
    pub fn new(canvas: &Canvas, layers: &[Layer], plot: &Plot) -> Self {
        let size = 0.93 * canvas.small_type();
        let (mut levels, mut moments) = (Vec::new(), Vec::new());
        for layer in layers {
            match layer {
                Layer::Level { y, label, ink } if plot.y.holds(*y) && !label.is_empty() => {
                    let label = font::cut(label, size, 0.27 * canvas.page.width());
                    levels.push(Guide { value: *y, label, colour: legible(canvas.palette.colour(*ink)) });
                }
                Layer::Moment { x, label } if plot.x.holds(*x) && !label.is_empty() => {
                    moments.push(Guide { value: *x, label: label.clone(), colour: GREY });
                }
                _ => {}
            }
        }
        levels.order_by(|a, b| plot.down(a.value).total_cmp(&plot.down(b.value)));
        moments.order_by(|a, b| plot.across(a.value).total_cmp(&plot.across(b.value)));
        let (leader, widest) =
            (LEADER * canvas.unit, font::widest(levels.iter().map(|level| &level.label), size));
        let right = if levels.is_empty() { 0.0 } else { leader + widest };
        let above = if moments.is_empty() { 0.0 } else { leader / 2.0 + size * LINE };
        Self { levels, moments, size, right, above }
    }

    pub fn draw(&self, canvas: &mut Canvas, plot: &Plot) {
        self.draw_levels(canvas, plot);
        self.draw_moments(canvas, plot);
    }

    fn draw_levels(&self, canvas: &mut Canvas, plot: &Plot) {
        let (frame, leader) = (plot.frame, LEADER * canvas.unit);
        let size = (frame.height() / LINE / self.levels.len() as f64).clamp(0.65 * self.size, self.size);
        let levels = thinned(&self.levels, frame.height() / (size * LINE));
        let wishes: Vec<_> = levels.iter().map(|level| (plot.down(level.value), size * LINE)).collect();
        for (level, y) in
            levels.iter().zip(spread(&wishes, frame.top - size / 2.0, frame.bottom + size / 2.0))
        {
            let tie = [(frame.right, plot.down(level.value)), (frame.right + 0.75 * leader, y)];
            canvas.line(&tie, Pen::solid(level.colour, 0.8 * canvas.unit));
            canvas.text(&level.label, (frame.right + leader, y), size, Anchor::Start, level.colour);
        }
    }

    fn draw_moments(&self, canvas: &mut Canvas, plot: &Plot) {
        let (frame, size, leader) = (plot.frame, self.size, LEADER * canvas.unit / 2.0);
        let moments = thinned(&self.moments, frame.width() / (5.0 * size));
        let needed: f64 = moments.iter().map(|moment| font::width(&moment.label, size) + size).sum();
        let room = if needed <= frame.width() { needed } else { frame.width() / moments.len() as f64 - size };
        let labels: Vec<_> = moments.iter().map(|moment| font::cut(&moment.label, size, room)).collect();
        let wish = |(moment, label): (&&Guide, &String)| {
            (plot.across(moment.value), font::width(label, size) + size)
        };
        let wishes: Vec<_> = moments.iter().zip(&labels).map(wish).collect();
        let places = spread(&wishes, frame.left - size / 2.0, frame.right + size / 2.0);
        for ((label, x), (line, width)) in labels.iter().zip(places).zip(wishes) {
            let reach = (width - size).max(0.0) / 2.0;
            let tie = [(line, frame.top), (line.clamp(x - reach, x + reach), frame.top - leader)];
            canvas.line(&tie, Pen::solid(GREY, 0.8 * canvas.unit));
            canvas.text(label, (x, frame.top - leader - size * LINE / 2.0), size, Anchor::Middle, GREY);
        }
    }
}

/// An even selection, if there are more guides than `capacity`.
fn thinned(guides: &[Guide], capacity: f64) -> Vec<&Guide> {
    let stride = guides.len().div_ceil(((capacity + SLACK) as usize).max(1));
    guides.iter().step_by(stride.max(1)).collect()
}

/// Places items, given as (wished centre, length) in rising order, as near their wishes as they can be without
/// overlapping: neighbours that collide merge into a block at the mean of their wishes.
fn spread(wishes: &[(f64, f64)], low: f64, high: f64) -> Vec<f64> {
    let (mut offsets, mut total) = (Vec::new(), 0.0);
    let mut blocks: Vec<(f64, usize)> = Vec::new();
    for &(centre, length) in wishes {
        let offset = total + length / 2.0;
        let (mut sum, mut count) = (centre - offset, 1);
        while let Some(before) = blocks.pop_if(|before| before.0 / before.1 as f64 > sum / count as f64) {
            (sum, count) = (sum + before.0, count + before.1);
        }
        blocks.push((sum, count));
        offsets.push(offset);
        total += length;
    }
    let starts = blocks.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
    starts.zip(offsets).map(|(start, offset)| start.min(high - total).max(low) + offset).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_move_only_to_clear_each_other_and_the_ends() {
        let wishes = [0.0, 30.0, 60.0, 60.0, 100.0, 100.0].map(|centre| (centre, 10.0));
        assert_eq!(super::spread(&wishes, 0.0, 100.0), [5.0, 30.0, 55.0, 65.0, 85.0, 95.0]);
    }
}
