//! Writes a chart's SVG as a one-page vector PDF, with subsets of its fonts embedded.
//!
//! krilla writes the file. Its own SVG front end would bring a second resvg and lay out text differently from the PNG,
//! so the shapes are handed over here. Whatever a PDF would not show as the SVG does is an error.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::Cursor;

use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Size, Transform};
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LineCap, LineJoin, Paint, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use resvg::usvg::layout::PositionedGlyph;
use resvg::usvg::tiny_skia_path::PathSegment;
use resvg::usvg::{self, FontKey, FontResolver, ImageKind, ImageRendering, Node};

use super::bitmap::encode_png;
use super::canvas::Svg;
use super::progress::{Cause, Progress, failure};
use super::typesetter;
use crate::error::Result;

/// Some viewers blur an image whatever it asks for, so cells are repeated until a side has this many pixels.
const CRISP_SIDE: usize = 1000;

/// The PDF of the chart called `name`. A pixel of the SVG is a point.
pub fn pdf(name: &str, svg: &Svg, progress: Progress) -> Result<Vec<u8>> {
    write(svg, progress).map_err(|cause| failure(name, cause))
}

fn write(svg: &Svg, progress: Progress) -> Result<Vec<u8>, Cause> {
    let mut slices = typesetter::slices(svg, progress);
    let first = slices.next().ok_or("it is empty")??;
    let settings =
        PageSettings::from_wh(first.size().width(), first.size().height()).ok_or("it has no area")?;
    let mut document = krilla::Document::new();
    let mut page = document.start_page_with(settings);
    let resolver = typesetter::fonts_for(&svg.text);
    let mut writer = Writer { surface: page.surface(), resolver, fonts: BTreeMap::new() };
    for tree in std::iter::once(Ok(first)).chain(slices) {
        writer.group(tree?.root())?;
    }
    drop(writer);
    page.finish();
    progress(1.0)?;
    document.finish().map_err(|cause| format!("{cause:?}").into())
}

struct Writer<'a> {
    surface: Surface<'a>,
    resolver: &'a dyn FontResolver,
    fonts: BTreeMap<FontKey, Font>,
}

impl Writer<'_> {
    fn group(&mut self, group: &usvg::Group) -> Result<(), Cause> {
        if group.mask().is_some() || !group.filters().is_empty() {
            return Err("a PDF takes no masks or filters".into());
        }
        let clip = group.clip_path().map(clip_outline).transpose()?;
        self.surface.push_transform(&transform(group.transform()));
        self.surface.push_opacity(opacity(group.opacity()));
        if let Some(clip) = &clip {
            self.surface.push_clip_path(clip, &FillRule::NonZero);
        }
        let outcome = group.children().iter().try_for_each(|node| match node {
            Node::Group(group) => self.group(group),
            Node::Path(path) => self.path(path),
            Node::Image(image) => self.image(image),
            Node::Text(text) => self.text(text),
        });
        // krilla panics unless each push is popped, on the way out with an error too.
        for _ in 0..2 + usize::from(clip.is_some()) {
            self.surface.pop();
        }
        outcome
    }

    /// Gives whether there is anything to paint with.
    fn take_up(&mut self, filling: Option<&usvg::Fill>, line: Option<&usvg::Stroke>) -> Result<bool, Cause> {
        self.surface.set_fill(filling.map(fill).transpose()?);
        self.surface.set_stroke(line.map(stroke).transpose()?);
        Ok(filling.is_some() || line.is_some())
    }

    fn path(&mut self, path: &usvg::Path) -> Result<(), Cause> {
        if self.take_up(path.fill(), path.stroke())?
            && let Some(outline) = outline(path)
        {
            self.surface.draw_path(&outline);
        }
        Ok(())
    }

    fn image(&mut self, image: &usvg::Image) -> Result<(), Cause> {
        let ImageKind::PNG(bytes) = image.kind() else { return Err("a PDF takes only PNG images".into()) };
        let is_smooth = !matches!(
            image.rendering_mode(),
            ImageRendering::OptimizeSpeed | ImageRendering::CrispEdges | ImageRendering::Pixelated
        );
        let data = if is_smooth { bytes.clone().into() } else { enlarged(bytes)?.into() };
        let size =
            Size::from_wh(image.size().width(), image.size().height()).ok_or("an image has no area")?;
        self.surface.draw_image(krilla::image::Image::from_png(data, is_smooth)?, size);
        Ok(())
    }

    fn text(&mut self, text: &usvg::Text) -> Result<(), Cause> {
        for span in text.layouted() {
            let runs = span
                .positioned_glyphs
                .chunk_by(|a, b| a.font == b.font && a.transform().ty == b.transform().ty);
            // A halo is a stroke under the letters.
            let passes = match span.paint_order {
                usvg::PaintOrder::FillAndStroke => [(span.fill.as_ref(), span.stroke.as_ref()), (None, None)],
                usvg::PaintOrder::StrokeAndFill => [(None, span.stroke.as_ref()), (span.fill.as_ref(), None)],
            };
            for (filling, line) in passes {
                if self.take_up(filling, line)? {
                    runs.clone().try_for_each(|run| self.glyphs(run, filling.is_none()))?;
                }
            }
        }
        Ok(())
    }

    /// Glyphs of one font on one baseline. They go in together, so that a viewer can search and copy them as words.
    fn glyphs(&mut self, run: &[PositionedGlyph], as_outlines: bool) -> Result<(), Cause> {
        let (first, size) = (&run[0], run[0].font_size());
        let font = match self.fonts.entry(first.font) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let font =
                    self.resolver.load(first.font).and_then(|file| Font::new(file.data.into(), file.index));
                new.insert(font.ok_or("one of its fonts cannot be read")?)
            }
        };
        let (mut words, mut glyphs) = (String::new(), Vec::new());
        for (index, glyph) in run.iter().enumerate() {
            let advance = run.get(index + 1).map_or(0.0, |next| next.transform().tx - glyph.transform().tx);
            let letters = words.len()..words.len() + glyph.text.len();
            words += &glyph.text;
            glyphs.push(KrillaGlyph::new(
                GlyphId::new(glyph.id.0),
                advance / size,
                0.0,
                0.0,
                0.0,
                letters,
                None,
            ));
        }
        let start = Point::from_xy(first.transform().tx, first.transform().ty);
        self.surface.draw_glyphs(start, &glyphs, font.clone(), &words, size, as_outlines);
        Ok(())
    }
}

/// The same PNG with each pixel repeated along both sides.
fn enlarged(bytes: &[u8]) -> Result<Vec<u8>, Cause> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("an image is too large")?];
    let frame = reader.next_frame(&mut pixels)?;
    let [across, down] = [frame.width, frame.height].map(|side| CRISP_SIDE.div_ceil(side as usize));
    let mut large = Vec::with_capacity(pixels.len() * across * down);
    for row in pixels.chunks_exact(frame.line_size) {
        let cells: Vec<Vec<u8>> =
            row.chunks_exact(frame.color_type.samples()).map(|cell| cell.repeat(across)).collect();
        large.extend(cells.concat().repeat(down));
    }
    encode_png(&large, [frame.width * across as u32, frame.height * down as u32], frame.color_type, &|_| {
        Ok(())
    })
}

fn outline(path: &usvg::Path) -> Option<krilla::geom::Path> {
    let mut builder = PathBuilder::new();
    for segment in path.data().segments() {
        match segment {
            PathSegment::MoveTo(to) => builder.move_to(to.x, to.y),
            PathSegment::LineTo(to) => builder.line_to(to.x, to.y),
            PathSegment::QuadTo(a, to) => builder.quad_to(a.x, a.y, to.x, to.y),
            PathSegment::CubicTo(a, b, to) => builder.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            PathSegment::Close => builder.close(),
        }
    }
    builder.finish()
}

fn clip_outline(clip: &usvg::ClipPath) -> Result<krilla::geom::Path, Cause> {
    match (clip.root().children(), clip.clip_path()) {
        ([Node::Path(path)], None) => {
            outline(path).and_then(|path| path.transform(transform(clip.transform())))
        }
        _ => None,
    }
    .ok_or_else(|| "a PDF is clipped by one shape at a time".into())
}

fn transform(t: usvg::Transform) -> Transform {
    Transform::from_row(t.sx, t.ky, t.kx, t.sy, t.tx, t.ty)
}

fn opacity(opacity: usvg::Opacity) -> NormalizedF32 {
    NormalizedF32::new(opacity.get()).unwrap_or(NormalizedF32::ONE)
}

fn paint(paint: &usvg::Paint) -> Result<Paint, Cause> {
    match paint {
        usvg::Paint::Color(colour) => Ok(rgb::Color::new(colour.red, colour.green, colour.blue).into()),
        _ => Err("a PDF takes only plain colours".into()),
    }
}

fn fill(fill: &usvg::Fill) -> Result<Fill, Cause> {
    let rule = match fill.rule() {
        usvg::FillRule::NonZero => FillRule::NonZero,
        usvg::FillRule::EvenOdd => FillRule::EvenOdd,
    };
    Ok(Fill { paint: paint(fill.paint())?, opacity: opacity(fill.opacity()), rule })
}

fn stroke(stroke: &usvg::Stroke) -> Result<Stroke, Cause> {
    Ok(Stroke {
        paint: paint(stroke.paint())?,
        width: stroke.width().get(),
        miter_limit: stroke.miterlimit().get(),
        line_cap: match stroke.linecap() {
            usvg::LineCap::Butt => LineCap::Butt,
            usvg::LineCap::Round => LineCap::Round,
            usvg::LineCap::Square => LineCap::Square,
        },
        line_join: match stroke.linejoin() {
            usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => LineJoin::Miter,
            usvg::LineJoin::Round => LineJoin::Round,
            usvg::LineJoin::Bevel => LineJoin::Bevel,
        },
        opacity: opacity(stroke.opacity()),
        dash: stroke
            .dasharray()
            .map(|array| StrokeDash { array: array.to_vec(), offset: stroke.dashoffset() }),
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use crate::error::{Error, ErrorKind};
    use crate::report::chart::{Axis, Chart, ChartStyle, Ink, Marker};

    #[test]
    fn a_large_cloud_can_be_given_up_halfway() {
        let mut chart = Chart::new("cloud", "", Axis::new("x"), Axis::new("y"));
        let points = (0..20_000).map(|i| (f64::from(i % 200), f64::from(i / 200)));
        chart.markers(points.collect(), Ink::Black, Marker::Dot);
        let svg = super::super::svg(&chart, &ChartStyle::default(), true, &|_| Ok(())).unwrap();
        let reached = Cell::new(0.0);
        let outcome = super::pdf("cloud", &svg, &|share| {
            reached.set(share);
            if share < 0.5 { Ok(()) } else { Err(Error::new(ErrorKind::Cancelled, "stop")) }
        });
        assert!(outcome.is_err_and(|error| error.kind() == ErrorKind::Cancelled) && reached.get() < 0.7);
    }
}
