"""The settings of training, each of which is also an option of `train`."""

from dataclasses import dataclass, field

from .treebank import InputError


@dataclass
class Settings:
    """The defaults suit one CPU core."""

    encoder: str = field(
        default="FacebookAI/roberta-base",
        metadata={"help": "a BERT or RoBERTa model on Hugging Face, or its folder"},
    )
    layers: int = field(default=8, metadata={"help": "keep only this many of its lowest layers"})
    frozen: int = field(default=3, metadata={"help": "leave this many of those untrained"})
    epochs: int = field(default=2, metadata={"help": "passes over the treebank"})
    rate: float = field(default=2e-4, metadata={"help": "the encoder's peak learning rate"})
    batch: int = field(default=640, metadata={"help": "word pieces in a step"})
    spoken: float = field(
        default=0.15,
        metadata={"help": "the share of sentences shown in lower case, without punctuation"},
    )
    seed: int = field(default=1, metadata={"help": "decides the first weights and every draw"})

    def __post_init__(self) -> None:
        for name in ("layers", "epochs", "rate", "batch"):
            if not getattr(self, name) > 0:
                raise InputError(f"--{name} must be above 0")
        if not 0 <= self.frozen <= self.layers:
            raise InputError(f"--frozen must be from 0 to --layers, which is {self.layers}")
        if not 0 <= self.spoken <= 1:
            raise InputError("--spoken must be from 0 to 1")
