import json

import openpyxl
import pytest

MARFAN = "HP:0001166,HP:0001083,HP:0002616"
VCF_HEAD = "##fileformat=VCFv4.2\n{}\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
VEP = '##INFO=<ID=CSQ,Number=.,Type=String,Description="Consequences from VEP. Format: Allele|Consequence|SYMBOL|Gene">'
SITE = "1\t1\t.\tA\tT\t.\tPASS\t"


@pytest.fixture
def rank(cli):
    return lambda *words: cli("rank", "--fast", "-f", "jsonl", *words).result


def symbols(result):
    return [gene["symbol"] for gene in result["genes"]]


def terms(result):
    return {term["hpo_id"]: term["status"] for term in result["terms"]}


def test_a_note_gives_genes_with_reasons(rank):
    result = rank(
        "--text", "Arachnodactyly, ectopia lentis and a dilated aortic root. No seizures. His aunt has ataxia."
    )
    assert terms(result) == {**dict.fromkeys(MARFAN.split(","), "present"), "HP:0001250": "excluded"}
    best = result["genes"][0]
    assert (best["rank"], best["symbol"], best["ncbi_id"]) == (1, "FBN1", "2200")
    assert "Marfan syndrome" in [disease["name"] for disease in best["diseases"]]
    assert {e["hpo_id"] for e in best["evidence"] if e["match"] == "exact"} == set(MARFAN.split(","))


@pytest.mark.parametrize(
    "spelling",
    [
        "hp_1166 HP:1083|HP_0002616",
        "arachnodactyly; Ectopia Lentis, aortic root aneurysm",
        "Arachnodactyly (HP:0001166), HP:0001083 Ectopia lentis\nHP:0002616",
        "['HP:0001166', 'HP:0001083', 'HP:0002616', 'HP:0001166']",
    ],
)
def test_terms_may_be_listed_in_many_ways(rank, spelling):
    assert rank("--hpo-ids", spelling) == rank("--hpo-ids", MARFAN)


def test_a_comma_within_a_name_does_not_split_it(rank):
    assert list(terms(rank("--hpo-ids", "Intellectual disability, severe, Ataxia"))) == ["HP:0010864", "HP:0001251"]


@pytest.mark.parametrize(
    ("item", "added", "message"),
    [
        ("HP:0000057", "HP:0008665", "HP:0000057 is obsolete; it was replaced by HP:0008665"),
        ("HP:0999999", None, "HP:0999999 is not in HPO 2025-01-16"),
        ("HP:0003577", None, "(Congenital onset) is not a phenotype"),
        ("HP:0000001", None, "too general"),
        ("HP:0000118", None, "too general"),
        ("Marfan syndrome", None, "names a disease"),
        ("OMIM:154700", None, "names a disease"),
        ("ASD", None, "may mean"),
        ("no seizures", None, "denies"),
        ("NOT HP:0001250", None, "seems to deny"),
        ("HP:0001250 Ataxia", "HP:0001250", "the words are not the id's name"),
        ("small head", "HP:0000252", "was read as HP:0000252"),
        ("xyzzy", None, "not an HPO id or name"),
    ],
)
def test_each_kind_of_unusable_term_has_its_own_message(rank, item, added, message):
    result = rank("--hpo-ids", f"HP:0001166; {item}")
    assert list(terms(result)) == ["HP:0001166", *filter(None, [added])]
    (problem,) = result["problems"]
    assert message in problem


def test_contradictions_are_set_aside(rank):
    result = rank("--hpo-ids", "Ataxia; Focal-onset seizure", "--excluded", "Ataxia; Seizure; Scoliosis")
    assert terms(result) == {"HP:0007359": "present", "HP:0002650": "excluded"}
    assert "both present and excluded" in result["problems"][0]
    assert "is a kind of it" in result["problems"][1]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--hpo-ids", "HP:0000001"], "none of the terms can be used"),
        (["--text", "No seizures."], "every finding is excluded"),
        (["--text", "Seen today."], "no phenotype was found"),
        (["--text", "Rett syndrome"], "names a disease"),
        (["--text", ""], "no terms and no text"),
    ],
)
def test_a_case_with_nothing_usable_gets_no_genes_and_says_why(rank, words, reason):
    result = rank(*words)
    assert result["genes"] == []
    assert reason in result["problems"][-1]


def test_views(rank):
    assert len(rank("--hpo-ids", MARFAN, "--top", "0")["genes"]) > 5000
    recessive = rank("--hpo-ids", MARFAN, "--inheritance", "AR", "--top", "3")
    assert all("recessive" in str([d["inheritance"] for d in gene["diseases"]]) for gene in recessive["genes"])
    diseases = rank("--hpo-ids", MARFAN, "--by", "disease", "--top", "3")["diseases"]
    assert ("Marfan syndrome", ["FBN1"]) in [(disease["name"], disease["genes"]) for disease in diseases]


CANDIDATE_FILES = {
    "list.txt": "# panel\nfbn1\nMLL2  # old symbol\n",
    "line.txt": "FBN1, KMT2D",
    "ids.csv": "HGNC:3603\nENSG00000167548.2\n",
    "table.csv": "Variants\nchrom;Gene Symbol;note\n15;FBN1;MET\n12;KMT2D;x\n",
    "panel.tsv": "Entity Name\tEntity type\tGene Symbol\nFBN1\tgene\tFBN1\nISCA-1\tregion\t\nKMT2D\tgene\tKMT2D\n",
    "panel.json": json.dumps({"name": "x", "genes": [{"entity_name": "FBN1"}, {"entity_name": "KMT2D"}]}),
    "names.json": '["FBN1", "KMT2D"]',
    "targets.bed": "15\t1\t2\tFBN1\n12\t1\t2\tKMT2D\n",
    "vep.vcf": VCF_HEAD.format(VEP) + f"{SITE}DP=3;CSQ=T|missense|FBN1|x,T|stop||ENSG00000167548\n",
    "snpeff.vcf": VCF_HEAD.format("##x")
    + f"{SITE}ANN=T|stop|HIGH|FBN1|x,T|intergenic_region|LOW|TTN|x\n{SITE}ANN=T|a|b|KMT2D|\n",
}


@pytest.mark.parametrize("name", CANDIDATE_FILES)
def test_candidates_come_from_any_kind_of_file(rank, write, name):
    assert symbols(rank("--hpo-ids", MARFAN, "--candidates", write(name, CANDIDATE_FILES[name]))) == ["FBN1", "KMT2D"]


def test_every_candidate_that_is_not_ranked_is_named(rank, write):
    result = rank("--hpo-ids", MARFAN, "--candidates", write("a.txt", "9-Sep\n1-Mar\nNOTAGENE\nOR4F5\n"))
    assert symbols(result) == ["SEPTIN9"]
    ambiguous, replaced, unknown, silent = result["problems"][:4]
    assert "MARCHF1 or MTARC1" in ambiguous
    assert "9-Sep as SEPTIN9" in replaced
    assert "NOTAGENE" in unknown
    assert "no annotations" in silent and "OR4F5" in silent


def test_candidates_that_are_all_unusable_do_not_mean_every_gene(rank, write):
    result = rank(write("a.csv", "hpo_ids,candidate_genes\nHP:0001166,NOTAGENE\n"))
    assert result["genes"] == []
    assert "Nothing is ranked" in result["problems"][-1]


def test_solved_cases_bring_in_a_gene_without_annotations(rank, write):
    solved = write("solved.tsv", "Gene\tHPO IDs\n" + f"OR4F5\t{MARFAN}\n" * 2)
    assert "OR4F5" in symbols(rank("--hpo-ids", MARFAN, "--solved", solved))


@pytest.mark.parametrize("chosen", ["tsv", "csv", "jsonl", "json"])
def test_what_extract_writes_ranks_like_the_note(cli, chosen):
    note = "Ataxia and possible scoliosis. No seizures. Her father has myopia."
    extracted = cli("extract", "--fast", "--text", note, "-f", chosen).out
    result = cli("rank", "-", "-f", "jsonl", stdin=extracted.encode()).result
    assert terms(result) == {"HP:0001251": "present", "HP:0002650": "uncertain", "HP:0001250": "excluded"}


def test_phen2gene_columns(cli):
    header, first, second = cli("rank", "--hpo-ids", MARFAN, "--top", "2", "-f", "phen2gene").out.splitlines()
    assert (header, first) == ("Rank\tGene\tID\tScore\tStatus", "1\tFBN1\t2200\t1.0\tSeedGene")
    assert 0 < float(second.split("\t")[3]) < 1


def test_users_text_stays_text(cli, write, tmp_path):
    cases = write("a.json", json.dumps({"id": "=1+1\x1b[2J[bold]", "text": "<script>alert(1)</script> Ataxia"}))
    for name in ("out.html", "out.xlsx", "out.csv"):
        assert cli("rank", "--fast", cases, "-o", name).status == 0
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page and "http" not in page.replace("http-equiv", "")
    assert ">Ataxia</mark>" in page
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"].data_type == "s"
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()[1].startswith("'=1+1")
    assert "Case =1+1 [2J[bold]" in cli("rank", "--fast", cases, "-f", "table").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.txt"], "missing.txt: there is no such file"),
        (["a.csv", "--id-column", "who"], "no column 'who'"),
        (["a.csv", "-o", "a.csv"], "would be overwritten"),
        (["a.csv", "-o", "out.pdf"], "use --format"),
        (["a.csv", "--inheritance", "sideways"], "not a mode of inheritance"),
        (["a.csv", "--sex", "2"], "female or male"),
        (["a.csv", "--top", "-1"], "top must be"),
        (["a.csv", "--solved", "a.csv"], "need a `gene` column"),
        (["a.csv", "--candidates", "plain.vcf"], "run VEP or SnpEff"),
        (["a.csv", "--hpo", "."], "has no hp.obo"),
        (["a.csv", "--hgnc", "a.csv"], "no `symbol` column"),
    ],
)
def test_a_refusal_is_one_message_and_no_results(cli, write, words, cause):
    write("a.csv", "id,hpo_ids\na,HP:0001250\n")
    write("plain.vcf", VCF_HEAD.format("##x") + f"{SITE}DP=3\n")
    run = cli("rank", *words)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err.splitlines()[-1]
