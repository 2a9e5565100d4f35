"""Algorithms on strings and assemblies."""

from itertools import accumulate
from random import Random
from statistics import median_low

from bioground.quiz.domains.alignment import best_score
from bioground.quiz.problem import Problem, complement, differences, dna, mutated


def burrows_wheeler(random: Random) -> Problem:
    text = dna(random, random.randint(6, 8)) + "$"
    rows = sorted(text[n:] + text[:n] for n in range(len(text)))
    last = "".join(row[-1] for row in rows)
    late_sentinel = "".join(row[-1] for row in sorted(rows, key=lambda row: row.replace("$", "Z")))
    return Problem(
        "What is the Burrows-Wheeler transform of {text}? The sentinel $ sorts before every letter, and is kept.",
        {"text": text},
        last,
        f"The sorted rotations are {', '.join(rows)}. Their last letters spell {last}.",
        ["".join(row[0] for row in rows), late_sentinel, last[::-1], "".join(row[1] for row in rows)],
    )


def edit_distance(random: Random) -> Problem:
    first = dna(random, random.randint(9, 16))
    second = mutated(random, first, random.randint(1, 7))[random.randint(1, 3) :] + dna(random, random.randint(0, 3))
    distance, gap = -best_score(first, second, 0, -1, -1), abs(len(first) - len(second))
    return Problem(
        "What is the edit distance between {first} and {second}, if a substitution, an insertion and a deletion "
        "each cost 1?",
        {"first": first, "second": second},
        distance,
        f"Fill D(i,j) = min(D(i-1,j)+1, D(i,j-1)+1, D(i-1,j-1)+[letters differ]). Its last cell is {distance}.",
        [
            differences(first, second) + gap,
            -best_score(first, second, 0, -2, -1),
            gap,
            -best_score(first, second, 0, -1, -2),
        ],
        "edits",
    )


def distinct_kmers(random: Random) -> Problem:
    unit, k = dna(random, random.randint(4, 7)), random.randint(2, 4)
    text = unit + dna(random, random.randint(3, 14)) + unit
    kmers = [text[n : n + k] for n in range(len(text) - k + 1)]
    canonical = {min(kmer, complement(kmer)[::-1]) for kmer in kmers}
    return Problem(
        "How many distinct {k}-mers does the linear sequence {text} hold? Read the given strand only; k-mers may "
        "overlap.",
        {"text": text, "k": k},
        len(set(kmers)),
        f"Its {len(kmers)} windows give {', '.join(sorted(set(kmers)))}: {len(set(kmers))} distinct ones.",
        [len(kmers), 4**k, len(canonical), len(text) // k],
        "k-mers",
    )


def n50(random: Random) -> Problem:
    lengths = random.sample(range(5, 400), random.randint(7, 10))
    ordered = sorted(lengths, reverse=True)
    place = next(n for n, total in enumerate(accumulate(ordered)) if 2 * total >= sum(lengths))
    return Problem(
        "An assembly has contigs of {lengths} kb. What is its N50: the largest length such that contigs at least that "
        "long hold at least half of all bases?",
        {"lengths": lengths},
        ordered[place],
        f"Half of {sum(lengths)} kb is reached by adding {' + '.join(map(str, ordered[: place + 1]))}, the "
        f"longest first.",
        [median_low(lengths), sum(lengths) // len(lengths), place + 1, ordered[place - 1], sum(lengths) // 2],
        "kb",
    )


def suffix_array(random: Random) -> Problem:
    text = dna(random, random.randint(8, 12)) + "$"
    order, place = sorted(range(len(text)), key=lambda n: text[n:]), random.randint(1, len(text) - 2)
    return Problem(
        "What is entry {place} of the suffix array of {text}? Entries and positions count from 0, and $ sorts first.",
        {"text": text, "place": place},
        order[place],
        f"In sorted order the suffixes start at {', '.join(map(str, order))}. Entry {place} is {order[place]}.",
        [order[place] + 1, order[place - 1], order[place + 1], order.index(place)],
    )


def coverage(random: Random) -> Problem:
    pairs, length, genome = random.randint(2, 90), random.choice([75, 100, 125, 150, 250]), random.randint(40, 900)
    depth = 2 * pairs * length / genome
    return Problem(
        "A run gives {pairs} million read pairs, with {length} bases in each read, from a genome of {genome} Mb. All "
        "reads map, and mates do not overlap. What is the mean depth?",
        {"pairs": pairs, "length": length, "genome": genome},
        depth,
        f"Depth is all bases over the genome's: 2 × {pairs} × {length} / {genome} = {depth:.4g}.",
        [depth / 2, 2 * depth, 1 / depth, depth / 1000],
        "fold",
    )


KINDS = (burrows_wheeler, edit_distance, distinct_kmers, n50, suffix_array, coverage)
