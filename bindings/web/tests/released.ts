// Holds the module's types to the released ones. Type-checking it is the test.

import type * as Released from "../../../tests/released/sprig.mjs";
import type * as Today from "../module/types.js";

type Fits<From extends To, To> = From;

/** A caller reads these, and also builds or stores them for `toConllu`: a new field is optional. */
export type Data = [
  Fits<Today.Span, Released.Span>,
  Fits<Released.Span, Today.Span>,
  Fits<Today.Sentence, Released.Sentence>,
  Fits<Released.Sentence, Today.Sentence>,
  Fits<Today.Word, Released.Word>,
  Fits<Released.Word, Today.Word>,
  Fits<Today.Multiword, Released.Multiword>,
  Fits<Released.Multiword, Today.Multiword>,
];

/** A method would pass with a narrower parameter, so the parameters are compared apart. */
export type Calls = [
  Fits<typeof Today.loadParser, typeof Released.loadParser>,
  Fits<Today.Parser, Released.Parser>,
  Fits<Parameters<Released.Parser["parse"]>, Parameters<Today.Parser["parse"]>>,
  Fits<Parameters<Released.Parser["toConllu"]>, Parameters<Today.Parser["toConllu"]>>,
];
