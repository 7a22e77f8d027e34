"""`cnn-ii`: a reconstruction of ARC-II (Hu et al., 2014)."""

from collections.abc import Sequence
from typing import cast

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from dqi_core.models.batches import EncodedPair, PairNetwork
from dqi_core.models.networks.attentive import NEVER, PairwiseSettings
from dqi_core.models.networks.encoders import Inputs, Windows
from dqi_core.models.networks.neural import NeuralModel
from dqi_core.models.networks.siamese import classifier

# The first looks at one pair of windows, before pooling blurs which pair matched.
_KERNELS = (1, 2, 2)


class CnnIiSettings(PairwiseSettings, frozen=True):
    """The settings of `cnn-ii`."""

    state_size: PositiveInt = 100  # feature maps in each layer


class ArcII(PairNetwork):
    """The network of `cnn-ii`, which convolves over the grid of both questions' windows."""

    def __init__(self, inputs: Inputs, settings: CnnIiSettings) -> None:
        super().__init__()
        size = settings.state_size
        self.inputs = inputs
        self.windows = Windows(inputs.size, 2 * size)  # a filter's halves, one for each question
        # Halves that start equal and are subtracted detect a mismatch from the first step.
        halves = self.windows.filters.weight.data.view(-1, 2, size, inputs.size)
        halves[:, 1] = halves[:, 0]
        nn.init.zeros_(self.windows.filters.bias)
        self.convolutions = nn.ModuleList(nn.Conv2d(size, size, side) for side in _KERNELS)
        # Half the first maps start as the opposite, a match, which max-pooling then keeps.
        matches = cast(nn.Conv2d, self.convolutions[0])
        matches.weight.data[::2] = -matches.weight.data[::2].abs()
        nn.init.ones_(cast(Tensor, matches.bias).data[::2])
        self.classifier = classifier(2 * size, settings)

    def forward(self, pairs: Sequence[EncodedPair]) -> Tensor:
        questions = self.inputs(pairs)
        firsts, seconds = self.windows(questions).chunk(2)
        rows, columns = firsts.chunk(2, dim=2)[0], seconds.chunk(2, dim=2)[1]
        # (pairs, size, first's words, second's words)
        grid = (rows[:, :, None] + (-columns)[:, None]).relu_().permute(0, 3, 1, 2)
        first, second = questions.mask.float().chunk(2)
        mask = first[:, None, :, None] * second[:, None, None, :]
        for side, convolution in zip(_KERNELS, self.convolutions, strict=True):
            padded = functional.pad(grid, (0, side - 1, 0, side - 1)) if side > 1 else grid
            grid = convolution(padded).add_((1 - mask) * NEVER)
            grid, mask = (functional.max_pool2d(x, 2, ceil_mode=True) for x in (grid, mask))
            grid = functional.relu(grid)  # after pooling, where there is a quarter of the work
        mean = grid.sum(dim=(2, 3)) / mask.sum(dim=(2, 3))
        logits: Tensor = self.classifier(torch.cat([grid.amax(dim=(2, 3)), mean], dim=1))
        return logits


class CnnIi(NeuralModel):
    """Convolves every window of one question with every window of the other, then reads the
    grid like an image."""

    Settings = CnnIiSettings

    @staticmethod
    def build(inputs: Inputs, settings: CnnIiSettings) -> PairNetwork:
        return ArcII(inputs, settings)
