"""Linkage and equilibrium."""

import math
from random import Random

from bioground.quiz.problem import Problem


def carriers(random: Random) -> Problem:
    births = random.randrange(200, 60_000, 100)
    q = births**-0.5
    return Problem(
        "A fully penetrant autosomal recessive disease affects 1 in {births} people, at Hardy-Weinberg equilibrium. "
        "What share of all people, from 0 to 1, are heterozygous?",
        {"births": births},
        2 * q * (1 - q),
        f"q = √(1/{births}) = {q:.4g}, and 2q(1 - q) = {2 * q * (1 - q):.4g}.",
        [q, 2 / births, 1 - q, 1 / births],
    )


def map_distance(random: Random) -> Problem:
    ab, coupled = (
        [random.randint(300, 480), random.randint(300, 480)],
        [random.randint(15, 190), random.randint(15, 190)],
    )
    counts, share = [ab[0], *coupled, ab[1]], sum(coupled) / (sum(ab) + sum(coupled))
    return Problem(
        "A testcross of AB/ab gives offspring from AB, Ab, aB and ab gametes in the numbers {counts}. What is the map "
        "distance, as the percentage of recombinants, with no mapping function?",
        {"counts": counts},
        100 * share,
        f"Ab and aB are the recombinants: {sum(coupled)} of {sum(counts)}.",
        [50 * share, 100 * sum(coupled) / sum(ab), 100 - 100 * share, 200 * share],
        "cM",
    )


def disequilibrium(random: Random) -> Problem:
    counts = [random.randint(60, 200), random.randint(5, 60), random.randint(5, 60), random.randint(60, 200)]
    both, only_a, only_b, _ = (count / sum(counts) for count in counts)
    a, b = both + only_a, both + only_b
    d, spread = both - a * b, a * (1 - a) * b * (1 - b)
    return Problem(
        "The haplotypes AB, Ab, aB and ab are seen {counts} times. What is r² between the two loci?",
        {"counts": counts},
        d**2 / spread,
        f"pA = {a:.4g}, pB = {b:.4g} and D = pAB - pA × pB = {d:.4g}. r² = D² / (pA × pa × pB × pb).",
        [d, d / math.sqrt(spread), d**2, d / min(a * (1 - b), b * (1 - a))],
    )


def lod_score(random: Random) -> Problem:
    meioses, recombinant, theta = random.randint(10, 40), random.randint(1, 3), random.choice([0.05, 0.1, 0.15, 0.2])
    linked = recombinant * math.log10(theta) + (meioses - recombinant) * math.log10(1 - theta)
    lod = linked + meioses * math.log10(2)
    return Problem(
        "Of {meioses} informative meioses of known phase, {recombinant} are recombinant. What is the LOD score "
        "at θ = {theta}?",
        {"meioses": meioses, "recombinant": recombinant, "theta": theta},
        lod,
        f"log10({theta}^{recombinant} × {1 - theta:.2f}^{meioses - recombinant} / 0.5^{meioses}) = {lod:.4g}.",
        [lod * math.log(10), linked, lod - math.log10(2), -lod],
    )


def selection(random: Random) -> Problem:
    q, s = random.randint(15, 85) / 100, random.randint(3, 9) / 10
    after = (q - s * q**2) / (1 - s * q**2)
    return Problem(
        "An allele a has frequency {q} in a large population that mates at random. The fitness of aa is 1 - {s}, and "
        "that of AA and Aa is 1. What is the frequency of a, from 0 to 1, after one generation?",
        {"q": q, "s": s},
        after,
        f"q' = (q - s × q²) / (1 - s × q²) = {after:.4g}.",
        [q - s * q**2, q * (1 - s), q / (1 + q), q * (1 - s) / (1 - s * q)],
    )


KINDS = (carriers, map_distance, disequilibrium, lod_score, selection)
