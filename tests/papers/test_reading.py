import json
import zipfile
from pathlib import Path
from urllib.parse import unquote_plus

import pytest
from loopback import serving
from reportlab.pdfgen.canvas import Canvas

import bioground

JATS = """<!DOCTYPE article SYSTEM "none.dtd" [<!ENTITY secret SYSTEM "file://{secret}">]>
<article><front><article-meta><title-group><article-title>A title</article-title></title-group>
<abstract><sec><title>Results</title><p>ABSTRACT</p></sec></abstract></article-meta></front><body>
<sec><title>1. Introduction</title><p>INTRO<fig><label>Fig 1</label><caption><p>LEGEND</p></caption></fig></p></sec>
<sec><title>Results and Discussion</title><p>RESULT 10<sup>3</sup> &alpha; &secret;</p><table-wrap><table>
<tr><th rowspan="2">Gene</th><th colspan="2">Cases</th></tr><tr><td>a|b</td><td>c</td></tr></table></table-wrap></sec>
<sec><title>Conclusions</title><p>DISCUSSION</p></sec><sec><title>Methods</title><p>METHOD</p></sec></body>
<back><ack><p>THANKS</p></ack><sec><title>Data availability</title><p>ACCESSION</p></sec>
<ref-list><ref>REFERENCE</ref></ref-list></back></article>"""
HTML = """<html><body><nav>MENU</nav><article><h1>A title</h1><h2>Abstract</h2><h3>Results</h3><p>ABSTRACT</p>
<h2>Background</h2><p>INTRO</p><figure><figcaption>LEGEND</figcaption></figure><h2>Results</h2><p>RESULT</p>
<h2>Discussion</h2>DISCUSSION<h2>Methods</h2><div>METHOD</div><h2>Declarations</h2><p>THANKS</p>
<h3>Availability of data and materials</h3><p>ACCESSION</p><h2>References</h2><ol><li>REFERENCE</li></ol></article>"""
SECTIONS = {
    "Abstract": "ABSTRACT",
    "Introduction": "INTRO",
    "Results": "RESULT",
    "Discussion": "DISCUSSION",
    "Methods": "METHOD",
}
SECTIONS |= {"Acknowledgements": "THANKS", "Data availability": "ACCESSION", "References": "REFERENCE"}
PASSAGES = [p for h, t in SECTIONS.items() for p in ({"infons": {"type": "title_1"}, "text": h}, {"text": t})]
FILES = {
    "a.xml": JATS,
    "a.html": HTML,
    "a.md": "".join(f"## {heading}\n{text}\n" for heading, text in SECTIONS.items()) + "\nFigure 1. LEGEND",
    "a.json": json.dumps(
        {"documents": [{"passages": [*PASSAGES, {"infons": {"type": "fig_caption"}, "text": "LEGEND"}]}]}
    ),
}


def markers(text):
    return {word for word in (*SECTIONS.values(), "LEGEND", "MENU") if word in text}


@pytest.mark.parametrize("name", FILES)
def test_sections(cli, write, name):
    path = write(name, FILES[name])
    assert markers(cli("read", path).out) == {"LEGEND", "RESULT", "METHOD", "ACCESSION"}
    assert markers(cli("read", path, "--sections", "abstract,discussion").out) == {"ABSTRACT", "DISCUSSION"}


def test_tables_superscripts_and_entities(cli, write):
    text = cli("read", write("a.xml", JATS.format(secret=write("secret.txt", "PASSWORD")))).out
    assert "| Gene | Cases | Cases |\n| --- | --- | --- |\n| Gene | a\\|b | c |" in text
    assert "RESULT 10^3 α &secret;" in text


def test_entities_are_not_multiplied(cli, write):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    run = cli(
        "read",
        write("a.xml", f'<!DOCTYPE article [<!ENTITY e0 "ha">{entities}]><article><body><p>&e9;</p></body></article>'),
    )
    assert "haha" not in run.out + run.err


def test_with_no_sections_all_is_kept(cli, write):
    run = cli("read", write("a.md", "Just a note.\n\nAnd another."))
    assert "And another" in run.out
    assert "whole text is kept" in run.err


def draw(path, pages, **settings):
    """Each page is a list of lines, and each line a list of (x, text). Headings are in capitals."""
    canvas = Canvas(str(path), **settings)
    for number, lines in enumerate(pages, 1):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(50, 820, f"Journal of Examples, page {number}" * bool(lines))
        for row, pieces in enumerate(lines):
            for x, text in pieces:
                canvas.setFont(*(("Helvetica-Bold", 12) if text.isupper() else ("Helvetica", 10)))
                canvas.drawString(x, 720 - 14 * row, text)
        if not lines:
            canvas.rect(50, 50, 300, 300, fill=1)
        canvas.showPage()
    canvas.save()
    return path


def prose(word, count):
    return [f"the {word} {chr(97 + n) * 3} was seen with the others" for n in range(count)]


def test_a_pdf_with_line_numbers_and_running_heads(tmp_path):
    pages = [["INTRODUCTION", *prose("start", 9)], ["METHODS", *prose("tool", 9)], ["RESULTS", *prose("fact", 9)]]
    numbered = [[[(20, str(10 * p + n)), (60, text)] for n, text in enumerate(page)] for p, page in enumerate(pages, 1)]
    (paper,) = bioground.read_papers(draw(tmp_path / "a.pdf", [*numbered, []]))
    assert [(b.page, b.text) for b in paper.blocks if b.kind == "paragraph"] == [
        (2, " ".join(prose("tool", 9))),
        (3, " ".join(prose("fact", 9))),
    ]
    assert "page 4" in paper.problems[0]


def test_two_columns_that_are_stored_line_by_line(tmp_path):
    rows = [[(50, left), (320, right)] for left, right in zip(prose("left", 12), prose("right", 12), strict=True)]
    (paper,) = bioground.read_papers(draw(tmp_path / "a.pdf", [rows]))
    assert " ".join(prose("left", 12) + prose("right", 12)) in " ".join(paper.markdown.split())


def test_each_unreadable_paper_says_why_and_the_others_go_on(cli, write, tmp_path):
    paths = [
        draw(tmp_path / "scan.pdf", [[]]),
        draw(tmp_path / "locked.pdf", [[[(50, "text")]]], encrypt="password"),
        write("cut.pdf", b"%PDF-1.4 broken"),
        write("closed.xml", "<article><front/></article>"),
        write("fine.md", FILES["a.md"]),
    ]
    run = cli("read", *paths, "-f", "jsonl")
    causes = ("OCR", "encrypted", "damaged", "not open access", "")
    assert [cause in "".join(result["problems"]) for cause, result in zip(causes, run.results, strict=True)] == [
        True
    ] * 5
    assert (run.status, "RESULT" in run.results[-1]["markdown"]) == (1, True)


def test_fetching_by_id(cli, write, empty_home, monkeypatch):
    asked = []

    def respond(request):
        asked.append(path := unquote_plus(request.path))
        if path.startswith("/search"):
            hits = [{"pmid": "11", "doi": "10.1000/Open", "pmcid": "PMC1"}, {"pmid": "22"}]
            return 200, json.dumps({"resultList": {"result": hits}}).encode()
        return (200, JATS.encode()) if path == "/PMC1/fullTextXML" else (404, b"")

    ris = write("a.ris", "TY  - JOUR\nDO  - 10.1000/open\nER  - \n\nTY  - JOUR\nTI  - No ids\nER  - \n")
    with serving(respond) as address:
        monkeypatch.setenv("EUROPE_PMC_URL", address)
        results = cli("read", "pmc1", write("ids.txt", "PMID\n11\n22\n33\nPMC2\n"), ris, "-f", "jsonl").results
        count = len(asked)
        assert "RESULT" in cli("read", "https://doi.org/10.1000/open").out
    assert len(asked) == count
    causes = [(result["problems"] or ["fine"])[0].split(": ")[-1][:16] for result in results]
    assert causes == [
        "fine",
        "fine",
        "its full text is",
        "Europe PMC does ",
        "its full text is",
        "fine",
        "it has no PMID, ",
    ]


def test_letters(cli, tmp_path):
    def cell(text):
        return f"<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>"

    with zipfile.ZipFile("a.docx", "w") as docx:
        body = "<w:p><w:r><w:t>He has ata</w:t></w:r><w:r><w:t>xia.</w:t></w:r>"
        body += "<w:del><w:r><w:t>Myopia.</w:t></w:r></w:del></w:p>"
        docx.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="w">{body}<w:tbl><w:tr>{cell("Seizures")}{cell("No")}</w:tr></w:tbl></w:document>',
        )
    draw(tmp_path / "b.pdf", [[[(50, "He has ataxia. There is no")], [(50, "history of seizures.")]]])
    for result in cli("extract", "--fast", "a.docx", "b.pdf", "-f", "jsonl").results:
        assert [(m["label"], m["status"]) for m in result["mentions"]] == [
            ("Ataxia", "present"),
            ("Seizure", "excluded"),
        ]


def test_real_papers_in_other_formats(shared):
    papers = list(bioground.read_papers(shared / "papers/other"))
    assert [(paper.problems, len(paper.markdown) > 5000) for paper in papers] == [((), True)] * 8
    sizes = {Path(paper.id).name: len(paper.markdown) for paper in papers}
    for twin in ("PMC8885717", "elife-04407"):
        assert sizes[f"{twin}.html"] == pytest.approx(sizes[f"{twin}.xml"], rel=0.05)
