//! Precision, recall and F1 by arc length, as a picture.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::{LONGEST, Overlap, Percent, Report};

/// Okabe and Ito's colours, which readers with a colour deficiency can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const FONT: &str = "sans-serif";
/// Sizes in pixels.
const PANEL: (u32, u32) = (420, 360);
const LEGEND_ROW: u32 = 22;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Measure = fn(&Overlap) -> Percent;

const MEASURES: [(&str, Measure); 3] =
    [("Precision", Overlap::precision), ("Recall", Overlap::recall), ("F1", Overlap::f1)];

/// An SVG with a panel for each measure, and in each a line for every named system.
pub fn plot_lengths(systems: &[(&str, &Report)]) -> Result<String> {
    let every_point = systems.iter().flat_map(|(_, report)| {
        MEASURES.into_iter().flat_map(|(_, measure)| points(report, measure))
    });
    // The panels share a scale, which starts at the ten below the lowest point.
    let floor = (every_point.map(|point| point.1).fold(90.0, f64::min) / 10.0).floor() * 10.0;

    let mut svg = String::new();
    {
        let size = (PANEL.0 * 3, PANEL.1 + LEGEND_ROW * (systems.len() as u32 + 1));
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let (panels, legend) = page.split_vertically(PANEL.1);
        for (area, (title, measure)) in panels.split_evenly((1, 3)).iter().zip(MEASURES) {
            let lines = systems.iter().map(|(_, report)| points(report, measure).collect());
            draw_panel(area, title, floor, lines)?;
        }
        for (row, ((name, _), colour)) in systems.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let y = (row as i32 + 1) * LEGEND_ROW as i32 - 8;
            legend.draw(&PathElement::new([(62, y), (90, y)], colour.stroke_width(2)))?;
            // The backend escapes markup, but XML has no way to write most control characters.
            let name = name.replace(char::is_control, "\u{fffd}");
            legend.draw(&Text::new(name, (98, y - 6), (FONT, 16)))?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn points(report: &Report, measure: Measure) -> impl Iterator<Item = (usize, f64)> {
    let lengths = report.by_length.iter().enumerate().skip(1);
    lengths.filter_map(move |(length, bin)| Some((length, measure(&bin.arcs).0?)))
}

fn draw_panel(
    area: &Area,
    title: &str,
    floor: f64,
    lines: impl Iterator<Item = Vec<(usize, f64)>>,
) -> Result<()> {
    let mut chart = ChartBuilder::on(area)
        .caption(format!("{title} (%), unlabelled"), (FONT, 20))
        .margin(16)
        .x_label_area_size(42)
        .y_label_area_size(36)
        .build_cartesian_2d(1..LONGEST, floor..100.0)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(RGBColor(225, 225, 225))
        .label_style((FONT, 15))
        .x_desc("Arc length in words")
        .x_labels(LONGEST)
        .x_label_formatter(&|&length| super::Length::new(length).length)
        .y_label_formatter(&|percent| format!("{percent:.0}"))
        .draw()?;
    for (line, colour) in lines.zip(COLOURS.iter().cycle()) {
        chart.draw_series(line.iter().map(|&point| Circle::new(point, 3, colour.filled())))?;
        chart.draw_series(LineSeries::new(line, colour.stroke_width(2)))?;
    }
    Ok(())
}
