import pytest
from loopback import serving
from tiny_release import DISEASES, FILES, GENES

from bioground.reference import update

pytestmark = pytest.mark.usefixtures("empty_home")


@pytest.fixture
def small_releases_allowed(monkeypatch):
    monkeypatch.setattr(update, "_FEWEST", dict.fromkeys(update._FEWEST, 2))


def mirror(files, folder="/download/v2030-01-01/", missing_bytes=0):
    def respond(request):
        text = files.get(request.path.removeprefix(folder))
        return (404, b"") if text is None else (200, text.encode(), {"Content-Length": len(text) + missing_bytes})

    return serving(respond)


@pytest.mark.usefixtures("small_releases_allowed")
def test_an_update_is_used_until_reset(cli, empty_home):
    with mirror(FILES) as address:
        assert cli("data", "update", "v2030-01-01", "--mirror", address).status == 0
    with mirror(FILES, "/latest/download/") as address:
        assert "2030-01-01" in cli("data", "update", "--mirror", address).out
    assert len(list(empty_home.glob("releases/hpo/2030*"))) == 1
    assert cli("rank", "--hpo-ids", "Seizure", "-f", "jsonl").result["releases"]["hpo"] == "2030-01-01"
    cli("data", "reset")
    assert "2025-01-16" in cli("term", "HP:0001250", "-f", "table").out


@pytest.mark.usefixtures("small_releases_allowed")
@pytest.mark.parametrize(
    ("changed", "missing_bytes", "cause"),
    [
        ({"genes_to_phenotype.txt": GENES.replace("SCN1A", "-").replace("ATM", "-")}, 0, "genes have no symbol"),
        ({"genes_to_phenotype.txt": ""}, 0, "genes_to_phenotype.txt: the file is empty"),
        ({"genes_to_phenotype.txt": GENES.splitlines()[0]}, 0, "holds no annotations"),
        ({"phenotype.hpoa": None}, 0, "HTTP 404"),
        ({"phenotype.hpoa": DISEASES.replace("2030", "2028")}, 0, "not the release asked for"),
        ({"phenotype.hpoa": DISEASES.replace("HP:0001", "HP:0777")}, 0, "terms that hp.obo lacks"),
        ({"hp.obo": "<html>Sign in</html>"}, 0, "holds no HP: terms"),
        ({}, 10, "cut short"),
    ],
)
def test_a_faulty_release_leaves_the_old_one(cli, empty_home, changed, missing_bytes, cause):
    with mirror(FILES) as address:
        cli("data", "update", "2030-01-01", "--mirror", address)
    before = {path: path.read_bytes() for path in empty_home.rglob("*") if path.is_file()}
    with mirror(FILES | changed, missing_bytes=missing_bytes) as address:
        run = cli("data", "update", "2030-01-01", "--mirror", address)
    assert run.status == 2
    assert cause in run.err
    assert {path: path.read_bytes() for path in empty_home.rglob("*") if path.is_file()} == before


def test_a_release_that_is_far_too_small_is_refused(cli):
    with mirror(FILES) as address:
        assert "only 6 terms" in cli("data", "update", "2030-01-01", "--mirror", address).err


@pytest.mark.usefixtures("small_releases_allowed")
def test_hgnc_is_updated_too(cli):
    with mirror({"table": 'symbol\tprev_symbol\nAAA\t"B1|B2"\nCCC\t\n'}, "/") as address:
        assert cli("data", "update-hgnc", "--mirror", f"{address}/table").status == 0
    assert "2 symbols" in cli("data", "status").out
