"""Molecular biology."""

from itertools import pairwise, product
from random import Random

from bioground.quiz.problem import Problem, complement, dna

_AMINO_ACIDS = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"
CODE = dict(zip(map("".join, product("TCAG", repeat=3)), _AMINO_ACIDS, strict=True))


def _translated(sequence: str) -> str:
    return "".join(CODE[sequence[n : n + 3]] for n in range(0, len(sequence) - 2, 3)).partition("*")[0]


def reverse_complement(random: Random) -> Problem:
    sequence = dna(random, random.randint(10, 16))
    answer = complement(sequence)[::-1]
    return Problem(
        "What is the DNA strand that pairs with 5'-{sequence}-3'? Write only its bases, from 5' to 3'.",
        {"sequence": sequence},
        answer,
        f"The complement is 3'-{complement(sequence)}-5', which from 5' reads {answer}.",
        [complement(sequence), sequence[::-1], answer.replace("T", "U"), sequence],
    )


def translation(random: Random) -> Problem:
    codons = ["ATG", *random.choices([codon for codon in CODE if CODE[codon] != "*"], k=random.randint(4, 7))]
    sequence = (
        "".join(random.choices("CGT", k=random.choice([1, 2, 4])))
        + "".join(codons)
        + random.choice(["TAA", "TAG", "TGA"])
        + dna(random, 4)
    )
    peptide = _translated("".join(codons))
    return Problem(
        "Translate the coding strand 5'-{sequence}-3' by the standard code, from the first ATG to the first stop in "
        "its frame. Use one-letter codes, with the first M and without the stop.",
        {"sequence": sequence},
        peptide,
        f"The codons are {' '.join(codons)}, and then a stop: {peptide}.",
        [_translated(sequence), peptide[1:], peptide[::-1], _translated(complement("".join(codons)))],
    )


def melting_temperature(random: Random) -> Problem:
    primer = "".join(random.choices("ACGT", [random.randint(1, 4) for _ in range(4)], k=random.randint(10, 20)))
    strong = primer.count("G") + primer.count("C")
    weak = len(primer) - strong
    return Problem(
        "What is the melting temperature of {primer} by the Wallace rule, 2 °C for each A or T and 4 °C for each "
        "G or C?",
        {"primer": primer},
        2 * weak + 4 * strong,
        f"2 × {weak} + 4 × {strong} = {2 * weak + 4 * strong}.",
        [4 * weak + 2 * strong, 2 * weak + 3 * strong, 2 * weak + 4 * strong - 5, 4 * strong],
        "°C",
    )


def plasmid_digest(random: Random) -> Problem:
    size = random.randrange(3000, 9000, 50)
    cuts = sorted(random.sample(range(100, size, 50), 3))
    inner, across = [b - a for a, b in pairwise(cuts)], size - cuts[-1] + cuts[0]
    return Problem(
        "A circular plasmid of {size} bp is cut to completion, with blunt ends, after positions {cuts}. How long "
        "is the "
        "fragment that holds position 1?",
        {"size": size, "cuts": cuts},
        across,
        f"It runs from {cuts[-1]} through the origin to {cuts[0]}: {size} - {cuts[-1]} + {cuts[0]} = {across}.",
        [cuts[0], size - cuts[-1], cuts[-1] - cuts[0], *inner],
        "bp",
    )


def pcr_yield(random: Random) -> Problem:
    copies, cycles, efficiency = random.randrange(10, 900, 10), random.randint(8, 20), random.randrange(70, 96, 5)
    factor = 1 + efficiency / 100
    return Problem(
        "A PCR starts from {copies} copies, and each cycle copies {efficiency}% of those present. How many are "
        "expected in all after {cycles} cycles?",
        {"copies": copies, "cycles": cycles, "efficiency": efficiency},
        copies * factor**cycles,
        f"{copies} × {factor:.2f}^{cycles} = {copies * factor**cycles:.4g}.",
        [
            copies * 2.0**cycles,
            copies * 2**cycles * (factor - 1),
            copies * factor * cycles,
            copies * factor ** (cycles - 1),
        ],
        "copies",
    )


KINDS = (reverse_complement, translation, melting_temperature, plasmid_digest, pcr_yield)
