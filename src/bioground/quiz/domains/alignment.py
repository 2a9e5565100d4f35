"""Sequence alignment."""

from itertools import groupby
from random import Random

from bioground.quiz.problem import Problem, dna, mutated

_SCORES = "A match scores {match}, a mismatch {mismatch}, and each gap position {gap}"


def best_score(first: str, second: str, match: int, mismatch: int, gap: int, local: bool = False) -> int:
    floor, best = (0 if local else -(10**6)), 0
    row = [max(gap * n, floor) for n in range(len(second) + 1)]
    for number, a in enumerate(first, 1):
        above, row = row, [max(gap * number, floor)]
        for n, b in enumerate(second):
            row.append(max(above[n] + (match if a == b else mismatch), above[n + 1] + gap, row[n] + gap, floor))
        best = max(best, *row)
    return best if local else row[-1]


def _optimal(random: Random, local: bool) -> Problem:
    core = dna(random, random.randint(6, 9))
    first, second = (
        dna(random, random.randint(0, 3)) + core,
        mutated(random, core, random.randint(1, 3)) + dna(random, 2),
    )
    match, mismatch, gap = random.randint(1, 5), -random.randint(1, 4), -random.randint(2, 5)
    score = best_score(first, second, match, mismatch, gap, local)
    ungapped = sum(match if a == b else mismatch for a, b in zip(first, second, strict=False))
    slips = (match, mismatch, gap, not local), (match, 0, gap, local), (match, mismatch, 0, local)
    method = "local (Smith-Waterman)" if local else "global (Needleman-Wunsch)"
    return Problem(
        f"What is the score of the best {method} alignment of {{first}} and {{second}}? "
        f"{_SCORES}{'' if local else ', also at the ends'}.",
        {"first": first, "second": second, "match": match, "mismatch": mismatch, "gap": gap},
        score,
        f"Each cell is the best of the diagonal plus {match} or {mismatch}, and a neighbour plus {gap}"
        + (f", and 0. The highest cell is {score}." if local else f". The last cell is {score}."),
        [ungapped, *(best_score(first, second, *slip) for slip in slips)],
        "points",
    )


def global_score(random: Random) -> Problem:
    return _optimal(random, local=False)


def local_score(random: Random) -> Problem:
    return _optimal(random, local=True)


def _aligned(random: Random) -> tuple[str, str, int, int, list[int]]:
    top = dna(random, random.randint(14, 20))
    bottom, size = mutated(random, top, random.randint(2, 6)), random.randint(2, 4)
    bottom, top = bottom[:3] + "-" * size + bottom[3 + size :], top[:10] + "-" + top[11:]
    pairs = [a == b for a, b in zip(top, bottom, strict=True) if "-" not in a + b]
    gaps = [len(list(run)) for row in (top, bottom) for letter, run in groupby(row) if letter == "-"]
    return top, bottom, sum(pairs), len(pairs) - sum(pairs), gaps


def affine_score(random: Random) -> Problem:
    top, bottom, matches, mismatches, gaps = _aligned(random)
    match, opening, extension = random.randint(2, 6), random.randint(4, 11), random.randint(1, 3)
    base, cost = match * matches - mismatches, sum(opening + extension * (size - 1) for size in gaps)
    return Problem(
        "Score the alignment of {top} over {bottom}, as it stands. A match scores {match} and a mismatch -1. A gap of "
        "length L costs {opening} + {extension} × (L - 1).",
        {"top": top, "bottom": bottom, "match": match, "opening": opening, "extension": extension},
        base - cost,
        f"{matches} matches and {mismatches} mismatches give {base}. Gaps of {gaps[0]} and {gaps[1]} cost {cost}.",
        [base - cost - extension * len(gaps), base - opening * sum(gaps), base - extension * sum(gaps), base + cost],
        "points",
    )


def identity(random: Random) -> Problem:
    top, bottom, matches, mismatches, _ = _aligned(random)
    return Problem(
        "What is the percent identity of the alignment of {top} over {bottom}? Divide by all columns, those with "
        "a gap too.",
        {"top": top, "bottom": bottom},
        100 * matches / len(top),
        f"{matches} of the {len(top)} columns are identical.",
        [
            100 * part / whole
            for part, whole in (
                (matches, matches + mismatches),
                (matches + mismatches, len(top)),
                (len(top) - matches, len(top)),
                (len(top) - mismatches, len(top)),
            )
        ],
        "percent",
    )


def e_value(random: Random) -> Problem:
    query, database, bits = random.randrange(100, 900, 10), random.randint(2, 90), random.randint(24, 48)
    expected = query * database * 1e6 / 2**bits
    return Problem(
        "A query of {query} residues has a hit of {bits} bits in a database of {database} million residues. What is "
        "its E-value, with no correction for edge effects?",
        {"query": query, "database": database, "bits": bits},
        expected,
        f"E = m × n × 2^-S = {query} × {database}e6 × 2^-{bits} = {expected:.4g}.",
        [expected / query, expected / 1e6, query * database * 1e6 / 2.718281828**bits, 2.0**-bits],
        "expected hits",
    )


KINDS = (global_score, local_score, affine_score, identity, e_value)
