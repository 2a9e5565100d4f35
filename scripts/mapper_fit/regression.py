"""Softmax and logistic regression over named features."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize


def fit_softmax(choices: Sequence[tuple[Mapping[str, ArrayLike], ArrayLike]], ridge: float) -> dict[str, float]:
    """Each choice has a column for each feature, and flags for the rows that are right."""
    names = list(dict.fromkeys(name for features, _ in choices for name in features))
    tables = [np.array([f.get(name, np.zeros(np.size(right))) for name in names], float).T for f, right in choices]
    table, right = np.vstack(tables), np.concatenate([flags for _, flags in choices])
    owner = np.repeat(np.arange(len(tables)), [len(rows) for rows in tables])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        odds = np.exp(scores - scores.max() / 2)
        total, on_right = np.bincount(owner, odds), np.bincount(owner, odds * right)
        gradient = (odds / total[owner] - odds * right / on_right[owner]) @ table + ridge * weights
        return np.log(total / on_right).sum() + ridge * weights @ weights / 2, gradient

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(weight, 4) for name, weight in zip(names, fitted.tolist(), strict=True)}


def fit_logistic(examples: Sequence[tuple[Mapping[str, float], bool]], ridge: float) -> dict[str, float]:
    """A choice between the example and a row of zeros."""
    choices = [({name: [value, 0] for name, value in row.items()}, [yes, not yes]) for row, yes in examples]
    return fit_softmax(choices, ridge)
