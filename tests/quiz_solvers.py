"""An independent route to the answer of each kind of problem: Biopython, SciPy or brute force."""

import re
from fractions import Fraction
from itertools import product

import numpy as np
from Bio import Align, SeqUtils
from Bio.Align import Alignment, MultipleSeqAlignment
from Bio.Phylo import NewickIO, TreeConstruction
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from Bio.SeqUtils import MeltingTemp
from Bio.SeqUtils.ProtParam import ProteinAnalysis
from scipy import cluster, linalg, optimize, special, stats


def _aligned(first, second, match, mismatch, gap, mode="global"):
    return Align.PairwiseAligner(mode=mode, match_score=match, mismatch_score=mismatch, gap_score=gap).score(
        first, second
    )


def _root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-14)


def _suffixes(text):
    """The start of each suffix, placed by counting the smaller ones."""
    places = {sum(text[other:] < text[start:] for other in range(len(text))): start for start in range(len(text))}
    return [places[rank] for rank in range(len(text))]


def _affine(top, bottom, match, opening, extension):
    total = 0
    for n, pair in enumerate(zip(top, bottom, strict=True)):
        gapped = next((row for row in (top, bottom) if row[n] == "-"), None)
        total += (-extension if gapped[n - 1] == "-" else -opening) if gapped else match if pair[0] == pair[1] else -1
    return total


def _identity(top, bottom):
    rows, coordinates = Alignment.parse_printed_alignment([top.encode(), bottom.encode()])
    return 100 * Alignment([row.decode() for row in rows], coordinates).counts().identities / len(top)


def _predictive_value(prevalence, sensitivity, specificity):
    odds = prevalence / (100 - prevalence) * sensitivity / (100 - specificity)
    return odds / (1 + odds)


def _genotype_chance(mother, father, child):
    gametes = [list(product(*re.findall("..", parent))) for parent in (mother, father)]
    return np.mean(
        ["".join("".join(sorted(p)) for p in zip(*pair, strict=True)) == child for pair in product(*gametes)]
    )


def _carrier_after_sons(sons, sensitivity):
    healthy = {x: np.mean([not any(passed) for passed in product((0, x), repeat=sons)]) for x in (0, 1)}
    carrier = healthy[1] * (100 - sensitivity)
    return carrier / (carrier + healthy[0] * 100)


def _sibling_risk(carriers):
    healthy = [pair for pair in product("Aa", "Aa") if "A" in pair]
    return float(Fraction("".join(map("".join, healthy)).count("a"), 2 * len(healthy)) / (2 * carriers))


def _selection(q, s):
    survivors = stats.binom.pmf([0, 1, 2], 2, q) * [1, 1, 1 - s]
    return np.average([0, 0.5, 1], weights=survivors)


def _trees(taxa, kind):
    rooted = {1: 1}  # by splitting the leaves at the root
    for n in range(2, taxa + 1):
        rooted[n] = sum(special.comb(n, k, exact=True) * rooted[k] * rooted[n - k] for k in range(1, n)) // 2
    return rooted[taxa if kind == "rooted" else taxa - 1]


def _parsimony(leaves):
    records = MultipleSeqAlignment([SeqRecord(Seq(leaf), id=name) for name, leaf in zip("abcd", leaves, strict=True)])
    tree = next(NewickIO.Parser.from_string("((a,b),(c,d));").parse(rooted=True))
    return TreeConstruction.ParsimonyScorer().get_score(tree, records)


def _trypsin(protein, place):
    peptides = [""]
    for letter, following in zip(protein, protein[1:] + " ", strict=True):
        peptides[-1] += letter
        peptides += [""] * (letter in "KR" and following != "P")
    return peptides[place - 1]


def _protein_mass(high, low):
    charge = min(range(1, 60), key=lambda z: abs(z * (high - 1.00728) - (z + 1) * (low - 1.00728)))
    return (charge + 1) * (low - 1.00728) / 1000


_RATES = np.ones((4, 4)) / 3 - np.eye(4) * 4 / 3
SOLVERS = {
    "burrows_wheeler": lambda text: "".join(text[start - 1] for start in _suffixes(text)),
    "edit_distance": lambda first, second: -_aligned(first, second, 0, -1, -1),
    "distinct_kmers": lambda text, k: sum("".join(kmer) in text for kmer in product("ACGT", repeat=k)),
    "n50": lambda lengths: max(x for x in lengths if sum(y for y in lengths if y >= x) >= sum(lengths) / 2),
    "suffix_array": lambda text, place: _suffixes(text)[place],
    "coverage": lambda pairs, length, genome: stats.binom.mean(2_000_000 * pairs, length / (genome * 1e6)),
    "global_score": _aligned,
    "local_score": lambda **given: _aligned(**given, mode="local"),
    "affine_score": _affine,
    "identity": _identity,
    "e_value": lambda query, database, bits: query * database * 1e6 * stats.geom.sf(bits, 0.5),
    "predictive_value": _predictive_value,
    "odds_ratio": lambda a, b, c, d: stats.fisher_exact([[a, b], [c, d]]).statistic,
    "binomial_tail": lambda n, p, k: stats.binom.sf(k - 1, n, p),
    "t_statistic": lambda values, null: stats.ttest_1samp(values, null).statistic,
    "adjusted_p": lambda values, p: stats.false_discovery_control(values)[values.index(p)],
    "poisson": lambda mean, k: stats.poisson.cdf(k, mean),
    "tpm": lambda counts, lengths: 1e6 * special.softmax(np.log(counts) - np.log(lengths))[0],
    "rpkm": lambda reads, length, depth: float(Fraction(reads * 10**9, length * depth * 10**6)),
    "qpcr": lambda treated, control: np.divide(*0.5 ** np.array(treated)) / np.divide(*0.5 ** np.array(control)),
    "fold_change": lambda counts, depths: _root(
        lambda x: 2**x * counts[1] / depths[1] - counts[0] / depths[0], -30, 30
    ),
    "enrichment": lambda genes, pathway, listed, k: stats.hypergeom.sf(k - 1, genes, pathway, listed),
    "carriers": lambda births: stats.binom.pmf(1, 2, _root(lambda q: stats.binom.pmf(2, 2, q) - 1 / births, 0, 1)),
    "map_distance": lambda counts: np.average([0, 100, 100, 0], weights=counts),
    "disequilibrium": lambda counts: np.corrcoef(np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], counts, axis=1))[0, 1] ** 2,
    "lod_score": lambda meioses, recombinant, theta: np.log10(
        np.divide(*stats.binom.pmf(recombinant, meioses, [theta, 0.5]))
    ),
    "selection": _selection,
    "genotype_chance": _genotype_chance,
    "affected_children": lambda parents, children, k: stats.binom.pmf(
        k, children, _genotype_chance("Aa", "Aa" if "Both" in parents else "aa", "aa")
    ),
    "sibling_risk": _sibling_risk,
    "carrier_after_sons": _carrier_after_sons,
    "goodness_of_fit": lambda counts: stats.chisquare(counts, np.array([9, 3, 3, 1]) * sum(counts) / 16).statistic,
    "reverse_complement": lambda sequence: str(Seq(sequence).reverse_complement()),
    "translation": lambda sequence: str(Seq(re.search("ATG(...)*", sequence)[0]).translate(to_stop=True)),
    "melting_temperature": lambda primer: MeltingTemp.Tm_Wallace(primer),
    "plasmid_digest": lambda size, cuts: sum(
        sum(base > cut for cut in cuts) % len(cuts) == 0 for base in range(1, size + 1)
    ),
    "pcr_yield": lambda copies, cycles, efficiency: (
        copies * sum(special.comb(cycles, k) * (efficiency / 100) ** k for k in range(cycles + 1))
    ),
    "jukes_cantor": lambda changed, sites: _root(lambda d: 1 - linalg.expm(_RATES * d)[0, 0] - changed / sites, 0, 9),
    "tree_count": _trees,
    "parsimony": _parsimony,
    "upgma_height": lambda distances: cluster.hierarchy.average(distances)[-1, 2] / 2,
    "divergence_time": lambda distance, rate: _root(lambda t: sum([t * 1e6 * rate * 1e-9] * 2) - distance, 0, 1e4),
    "precursor": lambda peptide, charge, masses: (
        SeqUtils.molecular_weight(peptide, "protein", monoisotopic=True) / charge + 1.00728
    ),
    "tryptic_peptide": _trypsin,
    "concentration": lambda trp, tyr, absorbance: (
        1e6 * absorbance / ProteinAnalysis("W" * trp + "Y" * tyr).molar_extinction_coefficient()[0]
    ),
    "protein_mass": _protein_mass,
    "protonated_share": lambda pka, ph: _root(lambda f: pka + np.log10((1 - f) / f) - ph, 1e-9, 1 - 1e-9),
}
