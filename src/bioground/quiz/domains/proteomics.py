"""Proteomics."""

import re
from random import Random

from bioground.quiz.problem import Problem

_RESIDUES = {"G": 57.0215, "A": 71.0371, "S": 87.032, "P": 97.0528, "V": 99.0684, "T": 101.0477, "L": 113.0841}
_RESIDUES |= {"N": 114.0429, "D": 115.0269, "K": 128.095, "E": 129.0426, "F": 147.0684, "R": 156.1011, "W": 186.0793}
_WATER, _PROTON = 18.0106, 1.0073


def precursor(random: Random) -> Problem:
    peptide, charge = "".join(random.choices(list(_RESIDUES), k=random.randint(3, 7))), random.randint(2, 3)
    residues = sum(_RESIDUES[letter] for letter in peptide)
    mass = residues + _WATER
    return Problem(
        "What is the monoisotopic m/z of the unmodified peptide {peptide} with {charge} added protons? Residue masses "
        f"are {{masses}}; water is {_WATER} and a proton {_PROTON} Da.",
        {"peptide": peptide, "charge": charge, "masses": [f"{x} {_RESIDUES[x]}" for x in sorted(set(peptide))]},
        mass / charge + _PROTON,
        f"The residues and one water weigh {mass:.4f} Da. Add {charge} protons, and divide by {charge}.",
        [
            mass + charge * _PROTON,
            residues / charge + _PROTON,
            (residues + len(peptide) * _WATER) / charge + _PROTON,
            mass / (charge + 1) + _PROTON,
        ],
        "m/z",
    )


def tryptic_peptide(random: Random) -> Problem:
    def stretch() -> str:
        return "".join(random.choices("ADEFGLNSTV", k=random.randint(2, 5)))

    protein = stretch() + "".join(site + stretch() for site in random.sample(["K", "R", "KP", "RP", "K", "R"], 5))
    pieces, place = re.split(r"(?<=[KR])(?!P)", protein), random.randint(2, 3)
    slips = (re.split(rule, protein) for rule in (r"(?<=[KR])", r"(?=[KR][^P])", r"(?<=K)(?!P)", r"(?<=R)(?!P)"))
    return Problem(
        "Trypsin cuts {protein} to completion, after each K or R that is not followed by P. What is peptide number "
        "{place}, counting from 1 at the N terminus?",
        {"protein": protein, "place": place},
        pieces[place - 1],
        f"The peptides are {', '.join(pieces)}.",
        [*(slip[place - 1] for slip in slips if len(slip) >= place), pieces[place]],
    )


def concentration(random: Random) -> Problem:
    trp, tyr, absorbance = random.randint(1, 9), random.randint(2, 20), random.randint(10, 150) / 100
    coefficient = 5500 * trp + 1490 * tyr
    return Problem(
        "A protein has {trp} Trp, {tyr} Tyr and no cystine, and an A280 of {absorbance} over 1 cm. Trp absorbs "
        "5500 and "
        "Tyr 1490 per molar per cm. What is its concentration?",
        {"trp": trp, "tyr": tyr, "absorbance": absorbance},
        1e6 * absorbance / coefficient,
        f"ε is {coefficient}, and c = A / ε = {absorbance / coefficient:.4g} M.",
        [1e6 * absorbance / e for e in (5500 * trp, 5500 * tyr + 1490 * trp, 6990, 1000 * coefficient)],
        "micromolar",
    )


def protein_mass(random: Random) -> Problem:
    mass, charge = random.randrange(8000, 60_000, 10), random.randint(7, 25)
    high, low = (round(mass / z + _PROTON, 2) for z in (charge, charge + 1))
    return Problem(
        "Neighbouring charge states of one protein appear at m/z {high} and {low}. Each charge is a proton of "
        f"{_PROTON} Da. What is the neutral mass?",
        {"high": high, "low": low},
        charge * (high - _PROTON) / 1000,
        f"The first has z = ({low} - {_PROTON}) / ({high} - {low}) = {charge}, so M = {charge} × ({high} - "
        f"{_PROTON}) Da.",
        [(charge + 1) * high / 1000, charge * low / 1000, high / 1000, (high + low) / 1000],
        "kDa",
    )


def protonated_share(random: Random) -> Problem:
    pka = random.randint(38, 105) / 10
    ph = round(pka + random.choice([-1, 1]) * random.randint(2, 16) / 10, 1)
    ratio = 10 ** (ph - pka)
    return Problem(
        "A side chain has a pKa of {pka}. What share of it, from 0 to 1, is protonated at pH {ph}?",
        {"pka": pka, "ph": ph},
        1 / (1 + ratio),
        f"Unprotonated over protonated is 10^(pH - pKa) = {ratio:.4g}, so the share is 1 / (1 + that).",
        [ratio / (1 + ratio), min(ratio, 1 / ratio), 1 / (1 + 2.718281828 ** (ph - pka)), 0.5],
    )


KINDS = (precursor, tryptic_peptide, concentration, protein_mass, protonated_share)
