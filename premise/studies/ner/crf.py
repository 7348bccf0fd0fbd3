"""A linear-chain CRF over IOBES tags that gives ill-formed sequences no probability."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_NEVER = -1e4  # finite, since infinities give NaN gradients
_TINY = 1e-30


class Crf(nn.Module):
    """Emissions are steps x sentences x tags, padded at the end."""

    def __init__(self, tags: Sequence[str]) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(len(tags), len(tags)))
        # A sentence starts and ends as if O stood on either side.
        self.outside = tags.index("O")
        possible = torch.tensor([[_may_follow(one, other) for other in tags] for one in tags])
        self.register_buffer("barred", ~possible * _NEVER, persistent=False)

    def log_partition(self, emissions: Tensor, lengths: Tensor) -> Tensor:
        """The log of the summed exponentiated scores of all paths.

        Rescaled products take a fraction of the operations that log-sum-exp does.
        """
        weights = (self.transitions + self.barred).double().exp()
        shifts = emissions.detach().amax(2, keepdim=True)
        forward, forwards, totals = weights[self.outside], [], []
        for step in (emissions - shifts).double().exp().clamp_min(_TINY):
            forward = forward * step
            totals.append(forward.sum(1, keepdim=True))
            forward = forward / totals[-1] @ weights
            forwards.append(forward)
        logs = (torch.stack(totals).log() + shifts).cumsum(0)[:, :, 0]
        last = lengths - 1, torch.arange(len(lengths), device=lengths.device)
        return (logs[last] + torch.stack(forwards)[last][:, self.outside].log()).float()

    def loss(self, emissions: Tensor, allowed: Tensor, lengths: Tensor) -> Tensor:
        """Minus the log probability, for each sentence, of the paths that keep to `allowed`."""
        both = torch.cat([emissions, emissions.masked_fill(~allowed, _NEVER)], 1)
        everything, right = self.log_partition(both, lengths.repeat(2)).chunk(2)
        return everything - right

    def decode(self, emissions: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Viterbi: the best paths, steps x sentences, and their scores."""
        transitions = self.transitions + self.barred
        bests = [transitions[self.outside] + emissions[0]]
        for step in emissions[1:]:
            bests.append((bests[-1][:, :, None] + transitions).amax(1) + step)
        following = torch.full_like(lengths, self.outside)
        path = []
        for position in reversed(range(len(bests))):
            tag = (bests[position] + transitions.T[following]).argmax(1)
            following = torch.where(position < lengths, tag, following)
            path.append(following)
        ends = torch.stack(bests)[lengths - 1, torch.arange(len(lengths), device=lengths.device)]
        return torch.stack(path[::-1]), (ends + transitions[:, self.outside]).amax(1)


def _may_follow(tag: str, following: str) -> bool:
    if tag[0] in "BI":
        return following[0] in "IE" and following[2:] == tag[2:]
    return following[0] in "OBS"
