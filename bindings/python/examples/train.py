"""Trains, quantizes and scores a parser: python train.py train.conllu dev.conllu my.sprig"""

import sys

import sprig


def show(epoch: sprig.Epoch) -> None:
    print(f"epoch {epoch.epoch} of {epoch.epochs}: UAS {epoch.uas:.1f}")


def main(train: str, dev: str, output: str, epochs: str = "10") -> None:
    trained = sprig.train(train, dev, epochs=int(epochs), progress=show)
    model = trained.model.export(quantize=True)
    model.save(output)
    print("LAS from raw text:", model.evaluate(dev)["LAS"])


if __name__ == "__main__":
    main(*sys.argv[1:])
