//! Writes a chart's SVG as a one-page vector PDF, with subsets of its fonts embedded.

use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};

use super::canvas::Svg;
use super::progress::{Cause, Progress, failure};
use super::typesetter;
use crate::error::Result;

/// The PDF of the chart called `name`. A pixel of the SVG is a point.
pub fn pdf(name: &str, svg: &Svg, progress: Progress) -> Result<Vec<u8>> {
    write(svg, progress).map_err(|cause| failure(name, cause))
}

fn write(svg: &Svg, progress: Progress) -> Result<Vec<u8>, Cause> {
    let mut slices = typesetter::slices(svg, progress);
    let first = slices.next().ok_or("it is empty")??;
    let size = Size::from_wh(first.size().width(), first.size().height()).ok_or("it has no area")?;
    let mut document = krilla::Document::new();
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    for tree in std::iter::once(Ok(first)).chain(slices) {
        surface.draw_svg(&tree?, size, SvgSettings::default()).ok_or("it cannot be converted")?;
    }
    surface.finish();
    page.finish();
    progress(1.0)?;
    document.finish().map_err(|cause| format!("{cause:?}").into())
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
