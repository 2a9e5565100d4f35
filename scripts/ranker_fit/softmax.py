"""Softmax regression in which the true gene may own several rows, one per disease."""

from dataclasses import dataclass

import numpy as np

from bioground.genes.weights import Floats, Numbers

_NEWTON_STEPS = 2
_RIDGE = 10.0


@dataclass(frozen=True)
class Choice:
    """One case. A row scores `features @ weights + offsets`, and the true gene has the rows `right`."""

    features: Floats
    offsets: Floats
    right: Numbers


def improve(choices: list[Choice], weights: Floats) -> Floats:
    """A few Newton steps."""
    for _ in range(_NEWTON_STEPS):
        gradient, hessian = _derivatives(choices, weights)
        step = -np.linalg.solve(hessian, gradient)
        loss = _loss(choices, weights)
        while _loss(choices, weights + step) > loss:
            step /= 2
        weights = weights + step
    return weights


def _loss(choices: list[Choice], weights: Floats) -> float:
    loss = _RIDGE * float(weights @ weights) / 2
    for choice in choices:
        scores = choice.features @ weights + choice.offsets
        loss += _log_total(scores) - _log_total(scores[choice.right])
    return loss


def _derivatives(choices: list[Choice], weights: Floats) -> tuple[Floats, Floats]:
    """The Hessian leaves out the doubt about which disease is right, which keeps it positive definite."""
    gradient, hessian = _RIDGE * weights, _RIDGE * np.eye(len(weights))
    for choice in choices:
        scores = choice.features @ weights + choice.offsets
        chances = _chances(scores)
        expected = chances @ choice.features
        gradient += expected - _chances(scores[choice.right]) @ choice.features[choice.right]
        spread = (choice.features - expected) * np.sqrt(chances)[:, None]
        hessian += spread.T @ spread
    return gradient, hessian


def _log_total(scores: Floats) -> float:
    return float(np.log(np.exp(scores - scores.max()).sum()) + scores.max())


def _chances(scores: Floats) -> Floats:
    return np.exp(scores - _log_total(scores))
