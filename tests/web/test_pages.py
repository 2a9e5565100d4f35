import json
from pathlib import Path

from chat import chatting
from playwright.sync_api import expect

EXAMPLES = Path(__file__).parents[2] / "examples"


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return Path(started.value.path()).read_bytes()


def test_a_case(serve, page, write):
    server = serve()
    page.goto(server.address)
    expect(page.get_by_text("Genes appear here")).to_be_visible()
    page.shot("case-empty")
    page.get_by_label("Or drop").set_input_files(write("bad.json", "{"))
    expect(page.get_by_role("alert")).to_contain_text("bad.json, row 1: this is not valid JSON")
    page.shot("case-error")
    note = (EXAMPLES / "note.txt").read_text()
    page.get_by_label("Clinical note").fill(" ".join(note.split()))
    page.get_by_role("button", name="Find phenotypes").click()
    expect(page.locator(".gene b").first).to_have_text("FBN1")
    page.shot("case")

    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Clinical note").fill("😀 <img src=x> Zebedee has ataxia. His aunt has myopia.")
    page.get_by_role("button", name="Find phenotypes").click()
    expect(page.locator("mark")).to_have_text(["ataxia", "myopia"])
    expect(page.locator(".text")).to_contain_text("<img src=x>")
    page.get_by_label("Add a finding").fill("gowers")
    page.get_by_role("option", name="Gowers sign").click()
    page.locator("mark").first.click()
    expect(page.locator("th.term")).to_have_text(["Gowers sign", "No: Ataxia"])
    packet = download(page, page.get_by_role("button", name="Phenopacket"))
    assert [(f["type"]["label"], "excluded" in f) for f in json.loads(packet)["phenotypicFeatures"]] == [
        ("Gowers sign", False),
        ("Ataxia", True),
    ]
    assert b"&lt;img" in download(page, page.get_by_role("button", name="Report"))
    assert b"Zebedee" not in server.stored_bytes()

    page.on("dialog", lambda dialog: dialog.accept("My case"))
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Changes are saved")).to_be_visible()
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.get_by_label("Ataxia").select_option("ignored")
    page.reload()
    expect(page.locator("th.term")).to_have_text(["Gowers sign"])
    page.get_by_role("link", name="Saved work").click()
    expect(page.get_by_role("link", name="My case")).to_be_visible()
    page.shot("saved")
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Nothing is saved yet")).to_be_visible()
    assert b"Zebedee" not in server.stored_bytes()

    page.get_by_role("link", name="Case", exact=True).click()
    page.get_by_label("Or drop").set_input_files(write("packet.json", packet))
    expect(page.locator("th.term")).to_have_text(["Gowers sign", "No: Ataxia"])


def test_a_survey(serve, page, write, cli):
    server = serve()
    page.goto(f"{server.address}/#survey")
    page.get_by_label("Drop a table").set_input_files(write("wrong.csv", "a,b\n1,2\n"))
    expect(page.get_by_role("alert")).to_contain_text("no `question` column")
    page.shot("survey-error")
    survey = write("survey.csv", "id,question\nq1,Myopia\nq2,Ataxia or tremor\nq3,Email\n")
    page.route(
        "**/jobs/*",
        lambda route: route.fulfill(json={"status": "running", "name": "survey.csv", "done": 1, "total": 3}),
        times=4,
    )
    page.get_by_label("Drop a table").set_input_files(survey)
    expect(page.get_by_text("Mapping: 1 of 3")).to_be_visible()
    page.shot("survey-loading")
    expect(page.get_by_text("1 of 3 left to review")).to_be_visible()
    expect(page.get_by_text("Abnormality of the nervous system ›").first).to_be_visible()
    page.shot("survey")
    second = page.context.new_page()
    second.goto(page.url)
    expect(second.get_by_text("1 of 3 left to review")).to_be_visible()

    page.keyboard.type("r")
    expect(page.get_by_text("All 3 are settled")).to_be_visible()
    page.keyboard.type("u")
    expect(page.get_by_text("1 of 3 left to review")).to_be_visible()
    page.keyboard.type("/chorea")
    expect(page.get_by_role("option", name="Chorea HP:0002072")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Myopia")).to_be_visible()
    page.keyboard.type("a")
    expect(second.get_by_text("✓ mapped")).to_have_count(2)

    server.kill()
    page.keyboard.type("r")
    expect(page.get_by_role("alert")).to_contain_text("not carried out")
    server.start(server.address.rpartition(":")[2])
    page.reload()
    expect(page.get_by_text("✓ mapped")).to_have_count(2)
    assert b"HP:0002072" in download(page, page.get_by_role("link", name="SSSOM"))
    for link, name in (("Curated file", "c.tsv"), ("Workbook", "c.xlsx")):
        curated = write(name, download(page, page.get_by_role("link", name=link)))
        results = cli("map", "--fast", survey, "--curated", curated, "-f", "jsonl").results
        assert [(r["label"], r["source"]) for r in results] == [
            ("Myopia", "curator"),
            ("Chorea", "curator"),
            (None, "automatic"),
        ]


def test_papers(serve, page):
    said = [{"id": f"q{n}", "answer": None, "quotes": []} for n in range(2, 6)]
    with chatting(
        lambda body: {"answers": [{"id": "q1", "answer": 11, "quotes": ["a series of 12 affected patients"]}, *said]}
    ) as chat:
        page.goto(f"{serve(*chat.options).address}/#papers")
        page.get_by_label("Drop papers").set_input_files(sorted((EXAMPLES / "papers").iterdir()))
        page.shot("papers-empty")
        page.get_by_label("Drop a table").set_input_files(EXAMPLES / "questions.csv")
        page.get_by_role("button", name="Ask").click()
        expect(page.get_by_text("not found in the paper")).to_be_visible(timeout=20_000)
    page.get_by_role("button", name="11", exact=True).click()
    expect(page.locator("mark")).to_have_text("a series of 12 affected patients")
    page.get_by_label("Answer").fill("a dozen")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not an answer of the type number")
    page.get_by_label("Answer").fill("12")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="✓ 12")).to_be_visible()
    page.shot("papers")
    assert download(page, page.get_by_role("link", name="as gold")) == b"paper,question,expected\nseries,patients,12\n"
    assert download(page, page.get_by_role("link", name="Workbook")).startswith(b"PK")


def test_studies_and_the_api_page(serve, page, cli):
    address = serve().address
    page.goto(f"{address}/#studies")
    expect(page.get_by_text("No finished run")).to_be_visible()
    page.shot("studies-empty")
    cli("bench", "init", "quiz")
    cli("bench", "run", "study.toml")
    page.reload()
    page.get_by_role("link", name="study.run").click()
    expect(page.frame_locator("iframe").get_by_role("heading", name="Leaderboard")).to_be_visible(timeout=60_000)
    page.shot("studies")
    page.goto(f"{address}/#survey/gone")
    expect(page.get_by_text("no such saved work")).to_be_visible()
    page.shot("missing")
    page.goto(f"{address}/docs")
    page.get_by_text("POST /api/v1/rank").click()
    expect(page.get_by_text("excluded_hpo_ids").first).to_be_visible()
    page.shot("api")
