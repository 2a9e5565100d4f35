"""Biostatistics."""

import math
from random import Random
from statistics import fmean, pstdev, stdev

from bioground.quiz.problem import Problem


def predictive_value(random: Random) -> Problem:
    prevalence, sensitivity, specificity = random.randint(1, 25), random.randint(70, 99), random.randint(70, 99)
    true, false = prevalence * sensitivity, (100 - prevalence) * (100 - specificity)
    negative = (100 - prevalence) * specificity
    return Problem(
        "A test has a sensitivity of {sensitivity}% and a specificity of {specificity}%, and the prevalence is "
        "{prevalence}%. What is the probability, from 0 to 1, that a person who tests positive is affected?",
        {"prevalence": prevalence, "sensitivity": sensitivity, "specificity": specificity},
        true / (true + false),
        f"Of 10,000 people, {true} are true positives and {false} false ones. The share is {true} / {true + false}.",
        [
            sensitivity / 100,
            true / 1e4,
            sensitivity / (sensitivity + 100 - specificity),
            negative / (negative + prevalence * (100 - sensitivity)),
        ],
    )


def odds_ratio(random: Random) -> Problem:
    a, b, c, d = (random.randint(8, 190) for _ in range(4))
    return Problem(
        "Among carriers of a variant, {a} are affected and {b} are not. Among the others, {c} are affected and {d} are "
        "not. What is the sample odds ratio of disease, for carriers against the others, with no correction?",
        {"a": a, "b": b, "c": c, "d": d},
        a * d / (b * c),
        f"The odds are {a}/{b} and {c}/{d}; their ratio is {a * d}/{b * c}.",
        [b * c / (a * d), a * (c + d) / (c * (a + b)), a / c, a * b / (c * d)],
    )


def binomial_tail(random: Random) -> Problem:
    n, p = random.randint(6, 14), random.randint(10, 60) / 100
    k = max(2, round(n * p) + random.randint(0, 2))
    chances = [math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(n + 1)]
    return Problem(
        "Each of {n} reads independently shows a variant with probability {p}. What is the probability, from 0 to 1, "
        "that at least {k} show it?",
        {"n": n, "p": p, "k": k},
        sum(chances[k:]),
        f"Sum C({n},i) × {p}^i × {1 - p:.2f}^({n}-i) for i from {k} to {n}: {sum(chances[k:]):.4g}.",
        [chances[k], sum(chances[k + 1 :]), sum(chances[:k]), p**k],
    )


def t_statistic(random: Random) -> Problem:
    values = random.sample(range(20, 70), random.randint(5, 7))
    null = round(fmean(values)) + random.choice([-1, 1]) * random.randint(3, 18)
    gap, root = fmean(values) - null, math.sqrt(len(values))
    return Problem(
        "Measurements are {values}. What is the one-sample t statistic, as the sample mean less a null mean of {null}? "
        "Use the standard deviation with n - 1.",
        {"values": values, "null": null},
        gap * root / stdev(values),
        f"The mean is {fmean(values):.4g} and s is {stdev(values):.4g}; t = (mean - {null}) / (s / √{len(values)}).",
        [
            gap / stdev(values),
            gap * root / pstdev(values),
            -gap * root / stdev(values),
            gap * root / stdev(values) ** 2,
        ],
    )


def adjusted_p(random: Random) -> Problem:
    values = [n / 1000 for n in random.sample(range(1, 160), random.randint(5, 8))]
    ordered, rank, m = sorted(values), random.randint(2, len(values) - 1), len(values)
    adjusted = min(p * m / r for r, p in enumerate(ordered, 1) if r >= rank)
    p = ordered[rank - 1]
    return Problem(
        "All the p-values of an experiment are {values}. What is the Benjamini-Hochberg adjusted p-value of {p}, with "
        "monotonicity enforced?",
        {"values": values, "p": p},
        adjusted,
        f"It has rank {rank} of {m}. Take the least of p × {m} / rank over that and all later ranks: {adjusted:.4g}.",
        [min(p * m, 1.0), p * rank / m, p * m / rank, min(p * (m - rank + 1), 1.0), p],
    )


def poisson(random: Random) -> Problem:
    mean, k = random.randint(8, 60) / 10, random.randint(1, 4)
    chances = [math.exp(-mean) * mean**i / math.factorial(i) for i in range(k + 1)]
    return Problem(
        "The depth at a base is Poisson with mean {mean}. What is the probability, from 0 to 1, that it is at "
        "most {k}?",
        {"mean": mean, "k": k},
        sum(chances),
        f"Sum e^-{mean} × {mean}^i / i! for i from 0 to {k}: {sum(chances):.4g}.",
        [chances[-1], sum(chances[:-1]), 1 - sum(chances), sum(chances[1:])],
    )


KINDS = (predictive_value, odds_ratio, binomial_tail, t_statistic, adjusted_p, poisson)
