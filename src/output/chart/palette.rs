//! The colours behind the inks.

use crate::report::chart::{ChartStyle, Ink};

pub type Colour = [u8; 3];

pub const BLACK: Colour = [0x1a; 3];
pub const GREY: Colour = [0x70; 3];
pub const FAINT: Colour = [0xc4; 3];
pub const GRID: Colour = [0xe8; 3];
pub const WHITE: Colour = [0xff; 3];

/// Six colours of Okabe and Ito, then six of Paul Tol's muted scheme; both are made for colour-blind readers.
const SERIES: [u32; 12] = [
    0xd55e00, 0x0072b2, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x332288, 0x999933, 0x882255, 0x44aa99,
    0xaa4499, 0x117733,
];

/// Greyed tones, which cannot be taken for one of those.
const CATEGORIES: [u32; 8] = [0xb5afd2, 0xd9c89e, 0x9c8672, 0x7f939e, 0xe6e2b8, 0x6f6785, 0xb7c2a5, 0x685a4e];
/// Evenly spaced colours of viridis, the scale by Nathaniel Smith and Stéfan van der Walt.
const VIRIDIS: [u32; 8] = [0x440154, 0x46327f, 0x365c8d, 0x277f8f, 0x1fa288, 0x4ac26e, 0xa0db39, 0xfee825];
/// The yellow beyond this place on that scale is too faint for a line.
const LIGHTEST_CURVE: f64 = 0.8;
/// The dark end of the pale colour bar, which starts at white.
const PALE: Colour = [0xcd, 0xbd, 0x96];

pub struct Palette {
    chosen: Vec<Colour>,
}

impl Palette {
    pub fn new(style: &ChartStyle) -> Self {
        Self { chosen: style.colors.clone() }
    }

    pub fn colour(&self, ink: Ink) -> Colour {
        match ink {
            Ink::Series(index) => self.series(index),
            Ink::Tint(index) => mix(self.series(index), WHITE, 0.62),
            Ink::Category(index) => {
                let tone = from_hex(CATEGORIES[index % CATEGORIES.len()]);
                mix(tone, BLACK, if (index / CATEGORIES.len()).is_multiple_of(2) { 0.0 } else { 0.4 })
            }
            Ink::Curve { index, count } => self.chosen.get(index).copied().unwrap_or_else(|| {
                self.colour(Ink::Shade(LIGHTEST_CURVE * index as f64 / (count.max(2) - 1) as f64))
            }),
            Ink::Pale(place) => mix(WHITE, PALE, place.clamp(0.0, 1.0)),
            Ink::Shade(place) if place.is_nan() => FAINT,
            Ink::Shade(place) => {
                let along = place.clamp(0.0, 1.0) * (VIRIDIS.len() - 1) as f64;
                let [from, to] = [along.floor(), along.ceil()].map(|stop| from_hex(VIRIDIS[stop as usize]));
                mix(from, to, along.fract())
            }
            Ink::Black => BLACK,
            Ink::Grey => GREY,
            Ink::Faint => FAINT,
            Ink::White => WHITE,
        }
    }

    /// Past the end of the list, the colours return darker and lighter in turn.
    fn series(&self, index: usize) -> Colour {
        let hue = from_hex(SERIES[index % SERIES.len()]);
        let (towards, share) =
            [(BLACK, 0.0), (BLACK, 0.45), (WHITE, 0.4), (GREY, 0.55)][index / SERIES.len() % 4];
        self.chosen.get(index).copied().unwrap_or(mix(hue, towards, share))
    }
}

fn from_hex(code: u32) -> Colour {
    let [_, colour @ ..] = code.to_be_bytes();
    colour
}

fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    [0, 1, 2].map(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round() as u8)
}

/// From 0 to 1, as the eye judges it.
fn lightness(colour: Colour) -> f64 {
    let [red, green, blue] = colour.map(f64::from);
    (0.299 * red + 0.587 * green + 0.114 * blue) / 255.0
}

/// Black or white, whichever reads better on `fill`.
pub fn text_on(fill: Colour) -> Colour {
    if lightness(fill) < 0.5 { WHITE } else { BLACK }
}

/// `colour`, darkened if text in it would be hard to read on white.
pub fn legible(colour: Colour) -> Colour {
    mix(colour, [0; 3], (1.0 - 0.48 / lightness(colour)).max(0.0))
}
