import gzip
import re
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pyarrow
import pytest
from distributed import Client, LocalCluster
from pyarrow import parquet

from bioground.cohorts import job, workers
from bioground.errors import DataError

FINDINGS = ["ataxia", "no seizures", "myopia and short fingers", "=low set ears é", "", "a\u2028cough"]
COMMAND = [sys.executable, "-m", "bioground"]


def notes(count):
    return "id,text\n" + "".join(f"p{n},{FINDINGS[n % 6]}. {FINDINGS[n % 5]}\n" for n in range(count))


def wait_for_chunks(process):
    resume = Path("out.tsv.resume")
    while not resume.exists() or resume.stat().st_size < 1000:
        assert process.poll() is None
        time.sleep(0.01)


@pytest.mark.parametrize("command", ["extract", "rank"])
@pytest.mark.parametrize("format", ["tsv", "jsonl", "json"])
def test_results_are_the_same_however_they_are_computed(cli, write, command, format):
    words = command, write("notes.csv", notes(230) + "p1,ataxia\n"), "-f", format
    plain = cli(*words).out
    assert "An earlier case also has the id" in plain
    assert cli(*words, "--jobs", 2).out == plain


def test_gzip_and_parquet(cli, write):
    plain = cli("rank", write("notes.csv", notes(7)))
    assert cli("rank", write("notes.csv.gz", gzip.compress(notes(7).encode()))).out == plain.out
    ids, texts = zip(*(line.split(",") for line in notes(7).split("\n")[1:-1]), strict=True)
    parquet.write_table(pyarrow.table({"ID": ids, "Note text": texts}), "notes.parquet")
    assert cli("rank", "notes.parquet").out == plain.out
    assert cli("rank", "notes.parquet", "-o", "genes.parquet").status == 0
    first = parquet.read_table("genes.parquet").to_pylist()[0]
    assert [first["id"], str(first["rank"]), first["symbol"]] == plain.out.split("\n")[1].split("\t")[:3]
    assert "bad.parquet: this is not a readable Parquet" in cli("rank", write("bad.parquet", "id,text")).err


@pytest.mark.parametrize("changed", [False, True])
def test_a_killed_run_resumes_unless_its_input_changed(cli, write, changed):
    words = ["extract", write("notes.csv", notes(8000)), "--fast"]
    process = subprocess.Popen([*COMMAND, *words, "-o", "out.tsv"])
    wait_for_chunks(process)
    process.kill()
    process.wait()
    assert not Path("out.tsv").exists()
    with Path("out.tsv.resume").open("ab") as resume:
        resume.write(b"half a chunk")
    if changed:
        write("notes.csv", notes(8000).replace("ataxia", "tremor"))
    assert ("kept from an interrupted run" in cli(*words, "-o", "out.tsv").err) != changed
    assert Path("out.tsv").read_text(encoding="utf-8") == cli(*words).out
    assert sorted(path.name for path in Path().iterdir() if "out" in path.name) == ["out.tsv"]


def test_a_cluster_that_loses_a_worker(cli, write):
    words = ["rank", write("notes.csv", notes(3000)), "--fast", "--top", "2"]
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster) as client:
        address = cluster.scheduler_address
        start = [sys.executable, "-m", "dask", "worker", address, "--no-nanny", "--nthreads=1", "--no-dashboard"]
        doomed, other = (subprocess.Popen([*start, "--host=127.0.0.1"], stderr=subprocess.DEVNULL) for _ in range(2))
        try:
            client.wait_for_workers(2, timeout=60)
            run = subprocess.Popen([*COMMAND, *words, "--scheduler", address, "-o", "out.tsv"])
            wait_for_chunks(run)
            doomed.kill()
            assert run.poll() is None
            assert run.wait(120) == 0
            stale = job.Job("extract", (), "tsv", None, None, "another release")
            with pytest.raises(DataError, match="another release"), workers.open_workers(stale, 1, address):
                pass
        finally:
            for worker in (doomed, other):
                worker.kill()
                worker.wait()
    assert Path("out.tsv").read_text(encoding="utf-8") == cli(*words).out


def test_a_closed_pipe_and_a_full_disk_give_no_traceback(cli, write):
    words = [*COMMAND, "extract", write("notes.csv", notes(5000)), "--fast"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b"Reading notes ...\n"
    full = subprocess.run(["sh", "-c", 'ulimit -f 40; exec "$@"', "-", *words, "-o", "out.tsv"], capture_output=True)
    assert (full.returncode, full.stderr.splitlines()[-1]) == (2, b"Error: File too large")
    assert sorted(path.name for path in Path().iterdir()) == ["notes.csv", "out.tsv.resume"]


def test_limits(cli, write):
    write("bomb.txt.gz", gzip.compress(b"a" * 110_000_000, 6))
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet.xml", b"a" * 110_000_000)
    write("long.txt", "a" * 50_000_001)
    write("deep.json", '{"text":' + "[" * 100_000)
    causes = {"bomb.txt.gz": "unpacks", "bomb.xlsx": "unpacks", "long.txt": "50,000,000", "deep.json": "nested"}
    for name, cause in causes.items():
        assert re.search(f"{name}.*{cause}", cli("extract", name).err)
