"""The encoder's products in int8, with which a CPU labels faster."""

# mypy: disable-error-code="import-not-found", allow-subclassing-any

import warnings

import torch
from torch import nn
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

from .network import Network
from .parse import parse

# Enough sentences to find the channels that are always large.
SAMPLE = 32


class Evened(nn.Module):
    """A linear layer whose weights have taken over the size of its largest input channels.

    A pretrained encoder has a few channels so large that one scale would leave the rest no bits.
    """

    def __init__(self, linear: nn.Linear, largest: torch.Tensor) -> None:
        super().__init__()
        self.sizes = (largest / largest.median()).clamp(min=1) ** 0.75
        self.linear = linear
        linear.weight.data *= self.sizes

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        """The same result as the layer had."""
        return self.linear(values / self.sizes)


def narrow(network: Network, sentences: list[list[str]]) -> None:
    """Rounds the encoder's layers, with scales from a few of the `sentences`. A GPU needs none."""
    if network.device.type != "cpu":
        return
    layers = network.encoder.encoder
    linears = {name: each for name, each in layers.named_modules() if isinstance(each, nn.Linear)}
    largest: dict[nn.Module, torch.Tensor] = {}

    def watch(linear: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        seen = inputs[0].float().abs().flatten(0, 1).amax(0)
        largest[linear] = largest.get(linear, seen).maximum(seen)

    hooks = [linear.register_forward_pre_hook(watch) for linear in linears.values()]
    sample = list(filter(network.fits, sentences[:: len(sentences) // SAMPLE + 1])) or [["."]]
    parse(network, sample, list(map(len, sample)))
    for hook, (name, linear) in zip(hooks, linears.items(), strict=True):
        hook.remove()
        layers.set_submodule(name, Evened(linear, largest[linear]))
    with warnings.catch_warnings(action="ignore"):
        quantize_dynamic(layers, {nn.Linear: per_channel_dynamic_qconfig}, inplace=True)
    network.is_int8 = True
