"""Functional genomics."""

import math
from random import Random

from bioground.quiz.problem import Problem


def tpm(random: Random) -> Problem:
    counts, lengths = [random.randrange(50, 2000, 10) for _ in range(3)], random.sample(range(1, 9), 3)
    rates = [count / length for count, length in zip(counts, lengths, strict=True)]
    return Problem(
        "A transcriptome has only three genes, with read counts {counts} and effective lengths {lengths} kb, in that "
        "order. What is the TPM of the first?",
        {"counts": counts, "lengths": lengths},
        1e6 * rates[0] / sum(rates),
        f"Reads per kb are {', '.join(f'{rate:.4g}' for rate in rates)}. The first's share of their sum, times a "
        f"million.",
        [1e6 * counts[0] / sum(counts), 1e6 * rates[0] / sum(counts), rates[0], 1e6 * lengths[0] / sum(lengths)],
        "TPM",
    )


def rpkm(random: Random) -> Problem:
    reads, length, depth = random.randrange(100, 9000, 10), random.randrange(600, 8000, 100), random.randint(5, 80)
    value = reads / (length / 1000) / depth
    return Problem(
        "A transcript of {length} bases has {reads} of a library's {depth} million mapped reads. What is its RPKM?",
        {"reads": reads, "length": length, "depth": depth},
        value,
        f"{reads} / ({length / 1000} kb × {depth}) = {value:.4g}.",
        [value / 1000, reads / depth, reads / (length / 1000), reads * length / 1000 / depth],
        "RPKM",
    )


def qpcr(random: Random) -> Problem:
    treated, control = ([random.randint(200, 280) / 10, random.randint(150, 190) / 10] for _ in range(2))
    shift = (treated[0] - treated[1]) - (control[0] - control[1])
    return Problem(
        "The Ct values of a target and a reference gene, in that order, are {treated} in treated cells and "
        "{control} in "
        "controls. Each cycle doubles the product. What is the target's normalised expression, treated over control?",
        {"treated": treated, "control": control},
        2**-shift,
        f"ΔΔCt is {shift:.1f}, and the ratio is 2^-ΔΔCt = {2**-shift:.4g}.",
        [2**shift, 2 ** (control[0] - treated[0]), -shift, 2 ** (treated[1] - treated[0])],
        "fold",
    )


def fold_change(random: Random) -> Problem:
    counts, depths = random.sample(range(20, 3000), 2), random.sample(range(8, 60), 2)
    ratio = counts[0] / depths[0] / (counts[1] / depths[1])
    return Problem(
        "A gene has {counts} reads in a treated and a control library, which have {depths} million reads. What is the "
        "log2 fold change in counts per million, treated over control, with no pseudocount?",
        {"counts": counts, "depths": depths},
        math.log2(ratio),
        f"The ratio of counts per million is {ratio:.4g}, whose log2 is {math.log2(ratio):.4g}.",
        [-math.log2(ratio), math.log2(counts[0] / counts[1]), math.log(ratio), ratio],
    )


def enrichment(random: Random) -> Problem:
    genes, pathway, listed, k = random.randint(20, 40), random.randint(4, 8), random.randint(5, 8), random.randint(2, 3)
    chances = [
        math.comb(pathway, i) * math.comb(genes - pathway, listed - i) / math.comb(genes, listed)
        for i in range(listed + 1)
    ]
    return Problem(
        "Of {genes} genes, {pathway} are in a pathway. A list of {listed} holds {k} of those. What is the one-sided "
        "hypergeometric p-value for at least that many?",
        {"genes": genes, "pathway": pathway, "listed": listed, "k": k},
        sum(chances[k:]),
        f"Sum C({pathway},i) × C({genes - pathway},{listed}-i) / C({genes},{listed}) from i = {k}: "
        f"{sum(chances[k:]):.4g}.",
        [chances[k], sum(chances[k + 1 :]), sum(chances[:k]), (pathway / genes) ** k],
    )


KINDS = (tpm, rpkm, qpcr, fold_change, enrichment)
