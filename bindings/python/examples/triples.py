"""Prints who did what in files of any size: python triples.py book.txt"""

import sys

import sprig

ACTION = sprig.Pattern("{upos:VERB}=verb >nsubj {}=subject >obj {}=object ?>obl {}=circumstance")


def main(paths: list[str]) -> None:
    nlp = sprig.load("en")
    for path in paths:
        for match in ACTION.finditer(nlp.parse_file(path)):
            verb = match["verb"]
            parts = [match["subject"].phrase.text, verb.lemma or verb.form]
            parts += [
                match[name].phrase.text for name in ("object", "circumstance") if name in match
            ]
            print(f"{path}:{match.sentence.line}:", " | ".join(parts))


if __name__ == "__main__":
    main(sys.argv[1:])
