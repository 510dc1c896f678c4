//! Pixel formats: PNG, for a chart or a raster inside it, and animated GIF.

use std::io::Write;

use super::palette::{Colour, Palette, WHITE};
use super::progress::{Cause, Progress, failure};
use crate::error::Result;
use crate::report::chart::{Animation, ChartStyle, Ink, Point, Raster};

/// How many bytes of pixels are compressed between two looks at Ctrl-C.
const PIECE_BYTES: usize = 1 << 20;
/// The size to which the longer side of an animation is scaled up.
const ANIMATION_SIDE: usize = 500;
/// In hundredths of a second; the last frame lingers to mark the end of the loop.
const FRAME_DELAY: u16 = 12;
const LAST_FRAME_DELAY: u16 = 150;

pub fn encode_png(
    pixels: &[u8],
    [width, height]: [u32; 2],
    colours: png::ColorType,
    progress: Progress,
) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(colours);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(PIECE_BYTES)?;
    for (index, piece) in pixels.chunks(PIECE_BYTES).enumerate() {
        progress((index * PIECE_BYTES) as f64 / pixels.len() as f64)?;
        stream.write_all(piece)?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(bytes)
}

/// The number of whole rows.
/// The ink of the cell that holds the point, and the middle of that cell.
pub fn cell(raster: &Raster, point: Point) -> Option<(Ink, Point)> {
    let [first, last] = raster.corners;
    let locate = |at: f64, from: f64, to: f64, cells: usize| {
        let share = Some((at - from) / (to - from)).filter(|share| (0.0..=1.0).contains(share))?;
        Some(((share * cells as f64) as usize).min(cells.checked_sub(1)?))
    };
    let column = locate(point.0, first.0, last.0, raster.columns)?;
    let row = locate(point.1, first.1, last.1, raster.rows())?;
    let ink = raster.inks.get(usize::from(raster.cells[row * raster.columns + column]))?;
    Some((*ink, raster.middle(column, row)))
}

/// A colour for every value that a cell can have.
pub fn cell_colours(raster: &Raster, palette: &Palette) -> [Colour; 256] {
    std::array::from_fn(|value| raster.inks.get(value).map_or(WHITE, |&ink| palette.colour(ink)))
}

/// Equal pixels for each cell, enough to make `least_side` each way. The first cell is at the bottom left,
/// unless an axis runs backwards.
pub fn raster_png(
    raster: &Raster,
    palette: &Palette,
    least_side: usize,
    [is_mirrored, is_upended]: [bool; 2],
) -> Result<Vec<u8>, Cause> {
    let (colours, columns, rows) = (cell_colours(raster, palette), raster.columns, raster.rows());
    let [across, down] = [columns, rows].map(|cells| least_side.div_ceil(cells.max(1)));
    let mut pixels = Vec::with_capacity(3 * raster.cells.len() * across * down);
    for y in 0..rows * down {
        let row = if is_upended { y / down } else { rows - 1 - y / down };
        for x in 0..columns * across {
            let column = if is_mirrored { columns - 1 - x / across } else { x / across };
            pixels.extend(colours[usize::from(raster.cells[row * columns + column])]);
        }
    }
    let size = [(columns * across).try_into()?, (rows * down).try_into()?];
    encode_png(&pixels, size, png::ColorType::Rgb, &|_| Ok(()))
}

/// A GIF that loops for ever.
pub fn animate(animation: &Animation, style: &ChartStyle, progress: Progress) -> Result<Vec<u8>> {
    encode_gif(&animation.frames, &Palette::new(style), progress)
        .map_err(|cause| failure(animation.name, cause))
}

fn encode_gif(frames: &[Raster], palette: &Palette, progress: Progress) -> Result<Vec<u8>, Cause> {
    let shape = |raster: &Raster| (raster.columns, raster.rows());
    let (columns, rows) = frames.first().map(shape).filter(|shape| shape.1 > 0).ok_or("it has no cells")?;
    if frames.iter().any(|raster| shape(raster) != (columns, rows)) {
        return Err("its frames differ in size".into());
    }
    let side = columns.max(rows);
    let zoom = ((ANIMATION_SIDE + side / 2) / side).max(1);
    let (width, height) = (u16::try_from(columns * zoom)?, u16::try_from(rows * zoom)?);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for (index, raster) in frames.iter().enumerate() {
        progress(index as f64 / frames.len() as f64)?;
        let mut pixels = Vec::with_capacity(columns * rows * zoom * zoom);
        for row in raster.cells.chunks_exact(columns).rev() {
            let line: Vec<u8> = row.iter().flat_map(|&cell| std::iter::repeat_n(cell, zoom)).collect();
            pixels.extend(line.repeat(zoom));
        }
        let highest = raster.cells.iter().copied().max().unwrap_or(0);
        let colours = cell_colours(raster, palette)[..=usize::from(highest)].concat();
        let mut frame = gif::Frame::from_palette_pixels(width, height, pixels, colours, None);
        frame.delay = if index + 1 == frames.len() { LAST_FRAME_DELAY } else { FRAME_DELAY };
        encoder.write_frame(&frame)?;
    }
    Ok(encoder.into_inner()?)
}
