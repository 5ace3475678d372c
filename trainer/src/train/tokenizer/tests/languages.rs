//! Forms with spaces, clitics on any host, and contractions that depend on their context.

use super::*;

pub static SPACED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let sentences = "Học~sinh đọc sách ở thư~viện|.\nTôi học tiếng Việt~Nam|.\n\
        Sinh~viên đến câu~lạc~bộ|.\nBà sinh hai con|.";
    train_on(sentences, &Settings::default())
});

pub static CLITICS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (mut random, letters) = (Pcg64Mcg::seed_from_u64(1), Vec::from_iter('ח'..='ת'));
    let mut noun = |clitics: &str| {
        let length = random.random_range(3..8);
        clitics.chars().chain(letters.choose_multiple(&mut random, length).copied()).collect()
    };
    let mut sentences = String::new();
    for _ in 0..40 {
        let words: [String; 5] = ["", "ו+ה+", "ב+", "ו+", "ה+"].map(&mut noun);
        sentences += &format!("ראיתי {}|.\n", words.join(" "));
        sentences += "Ele mora nos=em+os campos|.\nEla disse que nos viu|.\n";
        sentences += "Ele deu-lhe=deu+lhe o guarda-sol|.\n";
    }
    train(&treebank(&sentences), &Settings::default(), 1, &()).unwrap()
});

/// The forms of a text's words, with `|` between them.
fn forms(section: &[u8], text: &str) -> String {
    let tokenizer = Tokenizer::open(section).unwrap();
    let sentences = spans(&tokenizer, text, CUT, 64, &mut Hook::default());
    let forms = sentences.iter().flatten().map(|span| tokenizer.form(text, span));
    forms.collect::<Vec<_>>().join("|")
}

#[test]
fn learns_forms_with_spaces() {
    assert_eq!(
        forms(&SPACED, "Sinh viên đọc sách ở câu lạc bộ."),
        "Sinh viên|đọc|sách|ở|câu lạc bộ|."
    );
    assert!(!needs_clitics(&SPACED));
}

#[test]
fn a_form_holds_no_white_space_but_single_spaces() {
    for gap in ["\n", "\t", "  ", "\u{a0}"] {
        assert_eq!(forms(&SPACED, &format!("ở thư{gap}viện")), "ở|thư|viện");
    }
}

#[test]
fn cuts_clitics_from_an_unseen_host() {
    assert_eq!(forms(&CLITICS, "ראיתי מכונית והמכונית בצריף."), "ראיתי|מכונית|ו|ה|מכונית|ב|צריף|.");
    assert_eq!(forms(&CLITICS, "Ele vendeu-lhe o guarda-sol."), "Ele|vendeu|lhe|o|guarda-sol|.");
}

#[test]
fn splits_a_contraction_by_its_context() {
    assert_eq!(
        forms(&CLITICS, "Ela mora nos campos que nos viu"),
        "Ela|mora|em|os|campos|que|nos|viu"
    );
}

#[test]
fn rules_do_where_they_can() {
    assert!(!needs_clitics(&SECTION) && needs_clitics(&CLITICS));
}

#[test]
fn portuguese_is_split_by_context_and_on_any_host() {
    let Some(section) = train_on_treebank("pt_bosque/pt_bosque-ud-train.conllu", "") else {
        return;
    };
    for (text, expected) in [
        ("eu consigo fazer", "eu|consigo|fazer"),
        ("levou consigo", "levou|com|si"),
        ("que nos viu", "que|nos|viu"),
        ("nos últimos anos", "em|os|últimos|anos"),
        ("entregou-lha", "entregou|lha"),
    ] {
        assert_eq!(forms(&section, text), expected);
    }
}
