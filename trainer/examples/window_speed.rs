//! Times an epoch of `paper-o1` against the `gemm` crate, on one thread.
//!
//!     cargo run --release --example window_speed TRAIN.conllu
//!
//! Times are the thread's own, from Linux's scheduler, so other programs do not count.

use std::fs;
use std::hint::black_box;

use anyhow::{Context, Result, bail};
use sprig_trainer::nn::{Matrix, multiply};
use sprig_trainer::train::{Corpus, Run, Scorer, Settings, window};
use sprig_trainer::treebank;

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).context("name a training treebank")?;
    let all = Settings::from_preset("paper-o1", &["epochs=1"])?;
    let Scorer::Window(settings) = &all.scorer else { bail!("paper-o1 has another scorer") };
    let sentences = treebank::read(path)?;
    // With one dev sentence, the time is that of training.
    let dev = sentences.iter().take(1).cloned().collect();
    let corpus = Corpus::new(sentences, Some(dev), &all)?;
    let mut run = Run::start(&all, &corpus, None, false)?;

    let reference = gemm_rate()?;
    let seconds = thread_seconds(|| window::train(&mut run, settings).map(drop))?;
    let products = products(settings, &corpus) as f64 / 1e9;
    println!("gemm at 512x288x96: {reference:.1} GMAC/s");
    println!("an epoch: {products:.0} GMAC in {seconds:.1} s, {:.1} GMAC/s", products / seconds);
    println!("ratio: {:.2}", products / seconds / reference);
    Ok(())
}

/// The multiply-adds in an epoch's matrix products, with the first layer computed for each word.
fn products(settings: &window::Settings, corpus: &Corpus) -> usize {
    let [embedding, first, second, filters] =
        [settings.embedding, settings.first_hidden, settings.second_hidden, settings.filters]
            .map(usize::from);
    // A word is projected as a head and as a dependent.
    let node = 2 * embedding * usize::from(settings.window) * 2 * first;
    let centre = 2 * embedding * usize::from(settings.convolution_window) * filters;
    let arc = (first + filters + corpus.relations.len()) * second;
    let lengths = corpus.examples.iter().map(|example| example.forms.len());
    // Each product has two more in the backward pass.
    3 * lengths
        .map(|words| (words + 1) * node + words * centre + words * words * arc)
        .sum::<usize>()
}

/// The median of several rounds, in 10⁹ multiply-adds a second.
fn gemm_rate() -> Result<f64> {
    const CALLS: usize = 500;
    let (rows, depth, columns) = (512, 288, 96);
    let (left, right) = (vec![0.5; rows * depth], vec![0.25; depth * columns]);
    let mut product = vec![0.0; rows * columns];
    let mut round = || {
        for _ in 0..CALLS {
            let (left, right) = (Matrix::new(&left, depth), Matrix::new(&right, columns));
            multiply(black_box(&mut product), left, right, false);
        }
        Ok(())
    };
    let mut times = (0..7).map(|_| thread_seconds(&mut round)).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok((CALLS * rows * depth * columns) as f64 / times[3] / 1e9)
}

fn thread_seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let nanoseconds = || -> Result<f64> {
        let text = fs::read_to_string("/proc/thread-self/schedstat").context("this needs Linux")?;
        Ok(text.split(' ').next().unwrap_or_default().parse()?)
    };
    let start = nanoseconds()?;
    work()?;
    Ok((nanoseconds()? - start) / 1e9)
}
