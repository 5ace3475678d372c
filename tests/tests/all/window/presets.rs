//! Trained window models in int8, against their float originals.

use std::fs;

use sprig_core::Model;

use crate::support::{Scratch, sample, succeeds};

const TINY: [&str; 6] = [
    "--set=embedding=12",
    "--set=first_hidden=32",
    "--set=second_hidden=24",
    "--set=filters=12",
    "--set=window=3",
    "--epochs=10",
];

/// Trains on the sample, and holds the int8 export to the float model. Gives the export's path.
#[track_caller]
fn export(scratch: &Scratch, name: &str, arguments: &[&[&str]]) -> String {
    let (sample, float, int8) = (sample(), scratch.path(name), scratch.path("int8"));
    let train = ["train", "--train", &sample, "--output", &float, "--set=tokenizer.copies=0"];
    succeeds(&[&train[..], &arguments.concat()].concat(), "");
    succeeds(&["export", &float, "--quantize", "--output", &int8], "");
    succeeds(&["compare", &float, &int8, &sample, "--min-agreement=98"], "");
    int8
}

#[test]
fn first_order_presets_agree_in_every_form() {
    let scratch = Scratch::new();
    export(&scratch, "model", &[&TINY, &["--preset=paper-mlp"]]);
    export(&scratch, "model", &[&TINY, &["--preset=paper-mlp", "--set=labelled=false"]]);
    for form in ["concatenate-add", "concatenate-mul"] {
        let convolution = format!("--set=convolution={form}");
        export(&scratch, "model", &[&TINY, &["--preset=paper-o1", &convolution]]);
    }
    // Without windows, a network needs more to leave the plateau where all arcs tie.
    let sizes = ["--set=embedding=16", "--set=filters=48", "--set=second_hidden=24"];
    let training = ["--preset=paper-o1", "--set=rate=0.5", "--set=batch_factors=64"];
    for form in ["--set=convolution=replace-add", "--set=convolution=replace-mul"] {
        export(&scratch, "model", &[&sizes, &training, &[form]]);
    }
}

#[test]
fn higher_order_presets_agree_under_every_combiner() {
    let scratch = Scratch::new();
    export(&scratch, "networks", &[&TINY, &["--preset=paper-o3"]]);
    let reuse = format!("--set=reuse={}", scratch.path("networks"));
    for preset in ["--preset=paper-o2", "--preset=paper-o3"] {
        for combiner in ["none", "adding", "perceptron"] {
            let combiner = format!("--set=combiner={combiner}");
            export(&scratch, "model", &[&TINY, &[preset, &combiner, &reuse]]);
        }
    }
}

#[test]
fn the_small_preset_agrees_and_leaves_room_in_128_kib() {
    let scratch = Scratch::new();
    let int8 = export(&scratch, "model", &[&["--preset=paper-o3-small", "--epochs=4"]]);
    // The large firmware keeps 10 KiB for its stack, and a few for a request.
    assert!(Model::open(&fs::read(int8).unwrap()).unwrap().workspace_size(20) <= 100 << 10);
}
