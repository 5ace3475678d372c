//! A report as tables for a terminal.

use std::fmt::{self, Display, Formatter};

use super::{Metric, Overlap, Report};
use crate::files::printable;

fn row(f: &mut Formatter<'_>, name: &str, cells: &[&dyn Display]) -> fmt::Result {
    write!(f, "{name:<26}")?;
    cells.iter().try_for_each(|cell| write!(f, "{cell:>11}"))?;
    writeln!(f)
}

fn overlaps<'a>(
    f: &mut Formatter<'_>,
    title: &str,
    rows: impl IntoIterator<Item = (&'a str, &'a Overlap)>,
) -> fmt::Result {
    row(f, title, &[&"Precision", &"Recall", &"F1", &"Gold", &"System"])?;
    rows.into_iter().try_for_each(|(name, it)| {
        row(f, name, &[&it.precision(), &it.recall(), &it.f1(), &it.gold, &it.system])
    })
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ud = Metric::ALL.iter().map(|&metric| (metric.name(), self.overlap(metric)));
        overlaps(f, "UD's figures", ud)?;

        writeln!(f)?;
        row(f, "Of the gold words", &[&"UAS", &"LAS", &"Complete", &"Words", &"Sentences"])?;
        for (name, scores) in [
            ("All", &self.with_punctuation),
            ("Without punctuation", &self.without_punctuation),
            ("Trees with crossing arcs", &self.crossing.sentences_with),
            ("Trees with none", &self.crossing.sentences_without),
        ] {
            let (uas, las, complete) = (scores.uas, scores.las, scores.complete_match);
            let percents = [uas, las, complete].map(|share| share.percent());
            row(f, name, &[&percents[0], &percents[1], &percents[2], &uas.total, &complete.total])?;
        }

        writeln!(f)?;
        let (precision, recall) = (self.crossing.precision, self.crossing.recall);
        row(f, "Unlabelled", &[&"Precision", &"Recall", &"Gold", &"System"])?;
        let cells: [&dyn Display; 4] =
            [&precision.percent(), &recall.percent(), &recall.total, &precision.total];
        row(f, "Crossing arcs", &cells)?;

        writeln!(f)?;
        let lengths = self.by_length.iter().map(|bin| (bin.length.as_str(), &bin.arcs));
        overlaps(f, "Arc length, no punctuation", lengths)?;

        if !self.commonest_errors.is_empty() {
            writeln!(f)?;
            row(f, "Commonest errors", &[&"Taken for", &"Head", &"Words"])?;
        }
        for mistake in &self.commonest_errors {
            let head = if mistake.head_is_right { "right" } else { "wrong" };
            row(
                f,
                &printable(&mistake.gold),
                &[&printable(&mistake.system), &head, &mistake.count],
            )?;
        }

        if let Some(confidence) = &self.confidence {
            writeln!(f)?;
            row(f, "Confidence", &[&"LAS", &"Words"])?;
            for (tenth, bin) in confidence.bins.iter().enumerate() {
                row(f, &format!("From 0.{tenth}"), &[&bin.percent(), &bin.total])?;
            }
            row(
                f,
                "The surest 70%",
                &[&confidence.surest_70.percent(), &confidence.surest_70.total],
            )?;
            writeln!(f, "Calibration error: {:.4}", confidence.calibration_error)?;
        }

        if self.several_roots > 0 {
            writeln!(f, "\nGold sentences with several roots: {}", self.several_roots)?;
        }
        if self.unknown_heads > 0 {
            writeln!(f, "\nGold words left out because their head is _: {}", self.unknown_heads)?;
        }
        Ok(())
    }
}
