//! Nothing blows up, and each limit is a clear refusal.

use std::ops::ControlFlow;

use sprig_commands::{Error, Grammar, Interpreter, Lists, Reason};
use sprig_trainer::Home;

use super::{VOICE, build, check, one, outcome};

#[test]
fn options_and_permutations_multiply_neither_bytes_nor_steps() {
    let options = format!("{}end", "[a] [a|a a] ".repeat(40));
    let parts = Vec::from_iter((0..10).map(|index| format!("[the] [p{index}]")));
    let commands = build(&one(&[&options, &format!("go ({})", parts.join(";"))], "", ""));
    assert!(commands.as_bytes().len() < build(&one(&["a"], "", "")).as_bytes().len() + 1000);
    let many = "a ".repeat(60);
    check(
        &commands,
        &Home::default(),
        &format!("{many}end => I\n{many}mend => no_match\ngo p9 the p3 p0 the p5 => I"),
    );
    assert_eq!(outcome(&commands, &Home::default(), "go p1 the p2 p1")["unknown"], "p1");
}

#[test]
fn an_utterance_may_have_as_many_words_as_the_bound() {
    let item = |words| vec!["tea"; words].join(" ");
    check(
        &build(VOICE),
        &Home::default(),
        &format!(
            "add {0} to my list => Shop {0}
             add {1} to my list => too_long
             add {2} to my list => too_long
             {3}lock the door => {4}Lock true
             {3}lock the door and lock the door => too_long",
            item(252),
            item(253),
            "é".repeat(40_000),
            "lock the door and ".repeat(31),
            "Lock true, ".repeat(31),
        ),
    );
}

#[test]
fn the_workspace_is_checked_and_the_hook_can_cancel() {
    let commands = build(VOICE);
    let (grammar, needed) = (commands.grammar(), commands.grammar().workspace_size(8));
    let mut memory = vec![0xff; needed + 8];
    let error = |bytes: usize, words| Interpreter::new(grammar, &mut vec![0; bytes], words).err();
    assert_eq!(error(needed - 1, 8), Some(Error::WorkspaceTooSmall { needed, found: needed - 1 }));
    assert_eq!([error(needed, 0), error(needed, 257)], [Some(Error::Bound), Some(Error::Bound)]);
    for offset in 0..8 {
        let mut interpreter =
            Interpreter::new(grammar, &mut memory[offset..][..needed], 8).unwrap();
        assert_eq!(
            interpreter.understand("add tea to my list", &Lists::NONE).commands().count(),
            1
        );
        let asked = interpreter.understand("lock the door later", &Lists::NONE);
        assert_eq!([asked.commands().count(), asked.understood().count()], [0, 1]);
    }
    let mut interpreter = Interpreter::new(grammar, &mut memory, 8).unwrap();
    let mut cancel = || ControlFlow::Break(());
    interpreter.set_hook(&mut cancel);
    assert_eq!(interpreter.understand("lock the door", &Lists::NONE).reason(), Reason::Cancelled);

    let mut damaged = commands.as_bytes().to_vec();
    damaged[200] ^= 1;
    assert_eq!(
        Grammar::open(&damaged).unwrap_err(),
        Error::Model(sprig_core::ModelError::Checksum)
    );
    assert_eq!(Grammar::open(sprig_models::EN).unwrap_err(), Error::NoCommands);
}
