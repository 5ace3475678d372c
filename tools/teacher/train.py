"""Fine-tuning on a treebank."""

# mypy: disable-error-code="import-not-found"

import random
import time
from dataclasses import asdict
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy

from . import treebank
from .batches import by_length, padded
from .network import Network, Shape, best_device, fast_products, read, save
from .score import score
from .settings import Settings
from .styles import spoken
from .treebank import COLUMNS, InputError, Sentence

# The share of training over which the rate rises; it then falls in a line to zero.
WARMUP = 0.06
# The new layers start from nothing, so they learn faster than the encoder.
HEAD_RATE = 2e-3
IGNORED = -100
# Of `COLUMNS` in the loss, in which the trees count most.
COLUMN_WEIGHTS = (0.7, 0.5, 0.5)


def loss(network: Network, sentences: list[Sentence]) -> torch.Tensor:
    """Cross-entropy of each column, the head and the relation, averaged over words."""
    shape, splitter, device = network.shape, network.splitter, network.device
    batch = splitter.batch([splitter.split(sentence.forms) for sentence in sentences], device)

    def targets(name: str, labels: list[str]) -> torch.Tensor:
        index = {label: number for number, label in enumerate(labels)}
        rows = ([IGNORED, *map(index.__getitem__, getattr(each, name))] for each in sentences)
        return padded(rows, IGNORED).to(device)

    heads = padded(([IGNORED, *sentence.heads] for sentence in sentences), IGNORED).to(device)
    with fast_products(network):
        column_scores, arc_scores, roles = network(batch)
        relation_scores = network.relations(roles, heads.clamp(min=0))
    columns = map(targets, COLUMNS, shape.columns)
    terms = [
        *zip(COLUMN_WEIGHTS, column_scores, columns, strict=True),
        (1.0, arc_scores, heads),
        (1.0, relation_scores, targets("relations", shape.relations)),
    ]
    return torch.stack(
        [
            weight * cross_entropy(scores.flatten(0, 1), gold.flatten(), ignore_index=IGNORED)
            for weight, scores, gold in terms
        ]
    ).sum()


def make_optimizer(network: Network, settings: Settings) -> torch.optim.Optimizer:
    """Freezes the embeddings and the lowest layers, and optimizes the rest."""
    network.encoder.embeddings.requires_grad_(False)
    network.encoder.encoder.layer[: settings.frozen].requires_grad_(False)
    encoder = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    head = [weight for name, weight in network.named_parameters() if not name.startswith("encoder")]
    groups = [{"params": encoder, "peak": settings.rate}, {"params": head, "peak": HEAD_RATE}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def run_epoch(
    network: Network,
    optimizer: torch.optim.Optimizer,
    gold: list[Sentence],
    settings: Settings,
    epoch: int,
) -> None:
    """One pass, whose draws depend only on the seed and on `epoch`, which counts from 0."""
    draws = random.Random(f"{settings.seed} {epoch}")
    shown = [spoken(each) if draws.random() < settings.spoken else each for each in gold]
    draws.shuffle(shown)
    groups = list(by_length([network.splitter.split(each.forms) for each in shown], settings.batch))
    draws.shuffle(groups)
    losses = []
    for step, group in enumerate(groups, start=1):
        progress = (epoch + (step - 0.5) / len(groups)) / settings.epochs
        for weights in optimizer.param_groups:
            weights["lr"] = weights["peak"] * min(progress / WARMUP, (1 - progress) / (1 - WARMUP))
        value = loss(network, [shown[index] for index in group])
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(value.item())
        if step % 20 == 0:
            print(
                f"epoch {epoch + 1}, step {step} of {len(groups)}: "
                f"loss {sum(losses[-20:]) / 20:.3f}, {time.process_time():.0f} CPU s"
            )


def train(train_path: Path, dev_path: Path, output: Path, settings: Settings) -> None:
    """Keeps the epoch with the best dev LAS in `output`. Resumes from a checkpoint beside it."""
    gold, dev = treebank.read(train_path), treebank.read(dev_path)
    *columns, relations = (
        sorted({label for sentence in gold for label in getattr(sentence, name)})
        for name in (*COLUMNS, "relations")
    )
    if "root" not in relations or len(relations) < 2:
        raise InputError(f"{train_path}: needs the relation `root` and at least one other")
    torch.manual_seed(settings.seed)
    shape = Shape(settings.encoder, settings.layers, columns, relations)
    network = Network(shape).to(best_device())
    for path, sentences in ((train_path, gold), (dev_path, dev)):
        network.check_lengths(path, sentences)
    optimizer = make_optimizer(network, settings)

    output.parent.mkdir(parents=True, exist_ok=True)
    checkpoint = output.with_name(output.name + ".checkpoint")
    recipe = asdict(settings) | {"treebank": treebank.digest(train_path)}
    done, best = 0, -1.0
    if checkpoint.exists():
        saved = read(checkpoint)
        if saved["recipe"] != recipe or saved["shape"] != asdict(shape):
            raise InputError(f"{checkpoint}: made with other settings, trees or columns; delete it")
        network.load_state_dict(saved["weights"])
        optimizer.load_state_dict(saved["optimizer"])
        done, best = saved["done"], saved["best"]
        print(f"going on after epoch {done}")

    for epoch in range(done, settings.epochs):
        run_epoch(network, optimizer, gold, settings, epoch)
        scores = score(network, dev)
        print(f"epoch {epoch + 1}: dev {scores}, {time.process_time():.0f} CPU s")
        if scores.las > best:
            best = scores.las
            save(network, output)
        if epoch + 1 < settings.epochs:
            state = optimizer.state_dict()
            save(network, checkpoint, recipe=recipe, optimizer=state, done=epoch + 1, best=best)
    checkpoint.unlink(missing_ok=True)
