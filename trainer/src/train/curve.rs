//! The learning curve, as a picture.

use anyhow::Result;

use super::DevScores;
use crate::plot::{self, Axis, Panel};

/// A stage's name, and the loss and the dev scores of each of its epochs.
pub type Curve = (String, Vec<(f64, DevScores)>);

/// An SVG with a line for each stage.
pub fn plot_curves(curves: &[Curve], dev_is_gold: bool) -> Result<String> {
    let measure = if dev_is_gold { "Dev" } else { "Agreement with the teacher:" };
    let lines = |value: fn(&(f64, DevScores)) -> f64| -> Vec<Vec<(usize, f64)>> {
        curves.iter().map(|(_, epochs)| (1..).zip(epochs.iter().map(value)).collect()).collect()
    };
    let (loss, uas, las) = (lines(|it| it.0), lines(|it| it.1.uas), lines(|it| it.1.las));
    let highest = loss.iter().flatten().fold(0.001, |highest, point| point.1.max(highest));
    let range = plot::percent_range(las.iter().flatten().map(|point| point.1));
    let panels = [
        Panel { title: "Training loss for a word".into(), lines: loss, range: 0.0..1.05 * highest },
        Panel { title: format!("{measure} UAS (%)"), lines: uas, range: range.clone() },
        Panel { title: format!("{measure} LAS (%)"), lines: las, range },
    ];
    let last = curves.iter().map(|(_, epochs)| epochs.len()).max().unwrap_or(1);
    let axis = Axis { title: "Epoch", last, label: |epoch| epoch.to_string() };
    plot::draw(&panels, &axis, &Vec::from_iter(curves.iter().map(|curve| curve.0.as_str())))
}
