use toml::Table;

use super::*;

fn refusal(assignment: &str) -> String {
    format!("{:#}", Settings::from_preset("compact", &[assignment]).unwrap_err())
}

#[test]
fn every_preset_reads() {
    for (name, _) in PRESETS {
        let settings = Settings::from_preset(name, &["version=2"]).unwrap();
        assert_eq!(
            (settings.common.name.unwrap().as_str(), &*settings.common.version),
            (*name, "2")
        );
    }
}

#[test]
fn stored_settings_come_back_the_same_and_gain_later_defaults() {
    for (name, _) in PRESETS {
        let text = toml::to_string(&Settings::from_preset(name, &[""; 0]).unwrap()).unwrap();
        let earlier = text.replace("longest_sentence = 1024\n", "");
        assert_ne!(earlier, text);
        assert_eq!(toml::to_string(&Settings::from_stored(&earlier).unwrap()).unwrap(), text);
    }
}

#[test]
fn the_common_keys_are_the_common_fields() {
    let common = Common {
        tags: Some(TagColumn::Upos),
        name: Some("a".into()),
        language: Some("a".into()),
        credits: Some("a".into()),
        flash: Some(Bytes(1)),
        ram: Some(Bytes(1)),
        max_words: Some(1),
        ..Common::default()
    };
    let mut keys = COMMON_KEYS;
    keys.sort_unstable();
    assert!(Table::try_from(common).unwrap().keys().eq(keys));
}

#[test]
fn nested_keys_add_to_their_tables() {
    let assignments = ["tokenizer.lexicon.anywhere=[\"Zzz.\"]", "tokenizer.copies=1"];
    let text = toml::to_string(&Settings::from_preset("compact", &assignments).unwrap()).unwrap();
    assert!(text.contains("Zzz.") && text.contains("copies = 1"), "{text}");
}

#[test]
fn a_bad_setting_is_named_with_its_place() {
    assert!(refusal("widht=64").starts_with("--set widht=64: unknown setting `widht`"));
    assert!(refusal("width=wide").starts_with("--set width=wide: invalid type"));
    assert_eq!(refusal("dropout=1.5"), "dropout is 1.5: choose 0 to 0.9");
    assert_eq!(refusal("width"), "--set width: write KEY=VALUE");
    let entries = parse("a.toml", "preset = \"compact\"\n\nepochs = -1\n", None).unwrap();
    let error = Settings::resolve(entries, "a", &[""; 0], None).unwrap_err();
    assert!(error.to_string().starts_with("a.toml:3: "), "{error}");
}
