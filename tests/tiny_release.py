"""The files of a very small HPO release."""

OBO = """format-version: 1.2
data-version: hp/releases/2030-01-01

[Term]
id: HP:0000001
name: All

[Term]
id: HP:0000118
name: Phenotypic abnormality
is_a: HP:0000001 ! All


[Instance]
id: something:else

[Term]
id: HP:0001250
name: Seizure
alt_id: HP:0001275
def: "A \\"fit\\"." [source]
synonym: "Fits" EXACT layperson []
xref: UMLS:C0036572
new_tag: unknown
is_a: HP:0000118 {source="x"} ! Phenotypic abnormality

[Term]
id: HP:0001251
name: Ataxia
is_a: HP:0000118

[Term]
id: HP:0000002
name: obsolete Spells
is_obsolete: true
consider: HP:0001250
consider: HP:0001251

[Term]
id: HP:0000003
name: obsolete Wobble
is_obsolete: true
replaced_by: HP:0001251

[Typedef]
id: part_of
"""
DISEASES = """#version: 2030-01-01
database_id\tdisease_name\tqualifier\thpo_id\tfrequency\tsex\taspect
OMIM:1\tFirst\t\tHP:0001250\t3/4\t\tP
OMIM:1\tFirst\tNOT\tHP:0001251\t\t\tP
OMIM:2\tSecond\t\tHP:0001251\t50%\tMALE\tP
OMIM:2\tSecond\t\tHP:0001275\t0/9\t\tP
"""
GENES = """ncbi_gene_id\tgene_symbol\thpo_id\tdisease_id
6323\tSCN1A\tHP:0001250\tOMIM:1
472\tATM\tHP:0001251\tOMIM:2
"""
FILES = {"hp.obo": OBO, "phenotype.hpoa": DISEASES, "genes_to_phenotype.txt": GENES}


def write_release(folder, **replaced):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (FILES | replaced).items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder
