language: xx
skip_words: [please]
speech:
  joiners: [and]
  corrections: ["no [wait]"]
  inflecting_openers: [mind]
  endings: { ing: ["", e] }
  numbers: { small: "one{=1}|two{=2}", cardinal: "<small>[ <small:1..2*0.5>]" }
intents:
  On:
    data:
      - &block
        sentences: ["<turn> (on;[the] {name}) [{@hue}]", "set {n}[%] {0..9,3:m}"]
        requires_context: { area: { slot: true } }
        metadata: { a: [1, null] }
  Say:
    data:
      - <<: *block
        sentences: ["say {text} [in {hue}]"]
        slots: { loud: true }
expansion_rules:
  turn: (turn|switch)[s]
lists:
  text: { wildcard: true }
  n: { range: { from: -5, to: 100, fractions: halves, multiplier: 2 } }
  hue: { values: [red, { in: "blu[e]", out: 1.5, context: { area: sky } }] }
