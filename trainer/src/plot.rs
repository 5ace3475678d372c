//! Line charts side by side, as SVG.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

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

/// One chart. Its lines are in the order of the legend.
pub struct Panel {
    pub title: String,
    pub lines: Vec<Vec<(usize, f64)>>,
    pub range: std::ops::Range<f64>,
}

/// What all panels run along, from 1.
pub struct Axis<'a> {
    pub title: &'a str,
    pub last: usize,
    pub label: fn(usize) -> String,
}

pub fn draw(panels: &[Panel], axis: &Axis, legend: &[&str]) -> Result<String> {
    let mut svg = String::new();
    {
        let size =
            (PANEL.0 * panels.len() as u32, PANEL.1 + LEGEND_ROW * (legend.len() as u32 + 1));
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let (above, below) = page.split_vertically(PANEL.1);
        for (area, panel) in above.split_evenly((1, panels.len())).iter().zip(panels) {
            draw_panel(area, panel, axis)?;
        }
        for (row, (name, colour)) in legend.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let y = (row as i32 + 1) * LEGEND_ROW as i32 - 8;
            below.draw(&PathElement::new([(62, y), (90, y)], colour.stroke_width(2)))?;
            // The backend escapes markup.
            below.draw(&Text::new(crate::files::printable(name), (98, y - 6), (FONT, 16)))?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn draw_panel(area: &DrawingArea<SVGBackend, Shift>, panel: &Panel, axis: &Axis) -> Result<()> {
    let height = panel.range.end - panel.range.start;
    let decimals = if height < 0.1 { 3 } else { 2 * usize::from(height < 10.0) };
    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, (FONT, 20))
        .margin(16)
        .x_label_area_size(42)
        .y_label_area_size(44)
        .build_cartesian_2d(1..axis.last.max(2), panel.range.clone())?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(RGBColor(225, 225, 225))
        .label_style((FONT, 15))
        .x_desc(axis.title)
        .x_labels(15)
        .x_label_formatter(&|&x| (axis.label)(x))
        .y_label_formatter(&|y| format!("{y:.decimals$}"))
        .draw()?;
    for (line, colour) in panel.lines.iter().zip(COLOURS.iter().cycle()) {
        chart.draw_series(line.iter().map(|&point| Circle::new(point, 3, colour.filled())))?;
        chart.draw_series(LineSeries::new(line.clone(), colour.stroke_width(2)))?;
    }
    Ok(())
}

/// From the ten below the lowest of some percentages, to 100.
pub fn percent_range(percentages: impl Iterator<Item = f64>) -> std::ops::Range<f64> {
    (percentages.fold(90.0, f64::min) / 10.0).floor() * 10.0..100.0
}
