"""Mendelian genetics."""

import math
from itertools import product
from random import Random

from bioground.quiz.problem import Problem


def genotype_chance(random: Random) -> Problem:
    loci = "ABCDE"[: random.randint(3, 5)]
    parents = [[random.choice([x + x.lower()] * 2 + [x * 2, x.lower() * 2]) for x in loci] for _ in range(2)]
    offspring = [["".join(sorted(pair)) for pair in product(*pairs)] for pairs in zip(*parents, strict=True)]
    child = [random.choice(genotypes) for genotypes in offspring]
    chances = [genotypes.count(own) / 4 for genotypes, own in zip(offspring, child, strict=True)]
    looks = [sum(g[0] == own[0] for g in genotypes) / 4 for genotypes, own in zip(offspring, child, strict=True)]
    return Problem(
        "{mother} is crossed with {father}, and the loci assort independently. What is the probability, from 0 to 1, "
        "that an offspring is {child}?",
        {"mother": "".join(parents[0]), "father": "".join(parents[1]), "child": "".join(child)},
        math.prod(chances),
        f"Multiply the chances at each locus: {' × '.join(map(str, chances))}.",
        [math.prod(looks), 0.25 ** len(loci), 0.5 ** len(loci), 1 - math.prod(chances), sum(chances) / len(loci)],
    )


def affected_children(random: Random) -> Problem:
    children, (parents, p) = (
        random.randint(3, 11),
        random.choice([("Both parents are carriers", 0.25), ("One parent is affected and the other a carrier", 0.5)]),
    )
    k = random.randint(1, children - 1)
    ways, each = math.comb(children, k), p**k * (1 - p) ** (children - k)
    return Problem(
        "{parents}, for a fully penetrant autosomal recessive disease. What is the probability, from 0 to 1, "
        "that exactly "
        "{k} of their {children} children, none of them twins, are affected?",
        {"parents": parents, "children": children, "k": k},
        ways * each,
        f"Each child's risk is {p}, so C({children},{k}) × {p}^{k} × {1 - p}^{children - k} = {ways * each:.4g}.",
        [each, p**k, ways * p**k, k / children, 1 - (1 - p) ** children],
    )


def sibling_risk(random: Random) -> Problem:
    carriers = random.randint(15, 250)
    return Problem(
        "A healthy woman's brother has a fully penetrant autosomal recessive disease, and both their parents are "
        "carriers. Her healthy, unrelated partner has a 1 in {carriers} chance of being one. What is the probability, "
        "from 0 to 1, that their first child is affected? Ignore new mutations.",
        {"carriers": carriers},
        1 / (6 * carriers),
        f"Being healthy, she is a carrier with probability 2/3. The risk is 2/3 × 1/{carriers} × 1/4.",
        [1 / (8 * carriers), 1 / (4 * carriers), 2 / (3 * carriers), 1 / (3 * carriers)],
    )


def carrier_after_sons(random: Random) -> Problem:
    sons, sensitivity = random.randint(1, 4), random.randint(40, 95)
    likelihood = 0.5**sons * (1 - sensitivity / 100)
    return Problem(
        "A woman's mother carries a fully penetrant X-linked recessive disease, and her father is healthy. She has "
        "{sons} son(s), all healthy, and is negative on a test that finds {sensitivity}% of carriers and has no false "
        "positives. What is the probability, from 0 to 1, that she is a carrier? Ignore new mutations.",
        {"sons": sons, "sensitivity": sensitivity},
        likelihood / (1 + likelihood),
        f"The prior odds are 1. The evidence has likelihood {likelihood:.4g} if she is a carrier, and 1 if not.",
        [0.5, likelihood / 2, 1 / (1 + 2**sons), (100 - sensitivity) / (200 - sensitivity)],
    )


def goodness_of_fit(random: Random) -> Problem:
    size = random.randint(8, 40)
    counts = [part * size + random.randint(-6, 12) for part in (9, 3, 3, 1)]
    pairs = [(count, sum(counts) * part / 16) for count, part in zip(counts, (9, 3, 3, 1), strict=True)]
    chi = sum((o - e) ** 2 / e for o, e in pairs)
    return Problem(
        "A dihybrid cross gives {counts} offspring in its four classes. What is Pearson's chi-squared statistic "
        "against "
        "9:3:3:1, with no continuity correction?",
        {"counts": counts},
        chi,
        f"The expected numbers are {', '.join(f'{e:.4g}' for _, e in pairs)}; the sum of (O - E)² / E is {chi:.4g}.",
        [
            sum((o - e) ** 2 / o for o, e in pairs),
            sum(abs(o - e) / e for o, e in pairs),
            sum((o - e) ** 2 for o, e in pairs),
            chi / 3,
        ],
    )


KINDS = (genotype_chance, affected_children, sibling_risk, carrier_after_sons, goodness_of_fit)
