"""Phylogenetics."""

import math
from itertools import combinations
from random import Random

from bioground.quiz.problem import Problem, differences, dna, mutated


def jukes_cantor(random: Random) -> Problem:
    sites = random.randrange(200, 1500, 50)
    changed = random.randint(sites // 8, sites * 3 // 5)
    p = changed / sites
    return Problem(
        "Two aligned DNA sequences differ at {changed} of {sites} sites, and have no gaps. What is their "
        "Jukes-Cantor distance?",
        {"changed": changed, "sites": sites},
        -0.75 * math.log(1 - 4 * p / 3),
        f"p = {p:.4g}, and d = -(3/4) ln(1 - 4p/3).",
        [p, -math.log(1 - 4 * p / 3), -0.75 * math.log10(1 - 4 * p / 3), -math.log(1 - p)],
        "substitutions per site",
    )


def tree_count(random: Random) -> Problem:
    taxa, rooted = random.randint(5, 12), random.random() < 0.5
    last = 2 * taxa - (3 if rooted else 5)
    counts = [math.prod(range(1, last + shift + 1, 2)) for shift in (0, 2, -2)]
    return Problem(
        "How many {kind}, fully bifurcating trees are there for {taxa} labelled taxa? Branch lengths do not count.",
        {"taxa": taxa, "kind": "rooted" if rooted else "unrooted"},
        counts[0],
        f"Each new taxon may join any branch, which gives 1 × 3 × ... × {last}.",
        [*counts[1:], math.factorial(taxa), 2**taxa],
        "trees",
    )


def _fitch(states: str) -> int:
    """On ((1,2),(3,4))."""
    left, right = set(states[:2]), set(states[2:])
    return len(left) + len(right) - 2 + left.isdisjoint(right)


def parsimony(random: Random) -> Problem:
    root = dna(random, random.randint(6, 12))
    leaves = [mutated(random, root, random.randint(1, 4)) for _ in range(4)]
    columns = list(map("".join, zip(*leaves, strict=True)))
    steps = list(map(_fitch, columns))
    return Problem(
        "Taxa 1 to 4 have the aligned sequences {leaves}. What is the parsimony score of the tree ((1,2),(3,4)), if "
        "every change costs 1?",
        {"leaves": leaves},
        sum(steps),
        f"By Fitch's method the sites need {' + '.join(map(str, steps))} changes.",
        [
            sum(map(bool, steps)),
            sum(_fitch(c[::2] + c[1::2]) for c in columns),
            sum(differences(leaves[0], leaf) for leaf in leaves),
            sum(differences(a, b) for a, b in combinations(leaves, 2)),
        ],
        "changes",
    )


def upgma_height(random: Random) -> Problem:
    ab, (ac, bc), far = random.randint(2, 9), random.sample(range(12, 24), 2), random.sample(range(26, 90), 3)
    return Problem(
        "The distances AB, AC, AD, BC, BD and CD are {distances}. How high is the root of the UPGMA tree, if a node's "
        "height is half the distance between the clusters that it joins?",
        {"distances": [ab, ac, far[0], bc, far[1], far[2]]},
        sum(far) / 6,
        f"A and B join first, and then C. D's mean distance to the three is {sum(far) / 3:.4g}; halve it.",
        [sum(far) / 3, ((far[0] + far[1]) / 2 + far[2]) / 4, min(far) / 2, max(far) / 2],
    )


def divergence_time(random: Random) -> Problem:
    distance, rate = random.randint(2, 60) / 100, random.randint(10, 90) / 10
    time = distance / (2 * rate) * 1000
    return Problem(
        "Two species differ by {distance} substitutions per site, corrected for multiple hits. Each lineage "
        "gains {rate} "
        "substitutions per site in a billion years. How long ago did they split?",
        {"distance": distance, "rate": rate},
        time,
        f"Both lineages change, so t = {distance} / (2 × {rate}) billion years, or {time:.4g} million.",
        [2 * time, 4 * time, time / 1000, time / 2],
        "million years",
    )


KINDS = (jukes_cantor, tree_count, parsimony, upgma_height, divergence_time)
