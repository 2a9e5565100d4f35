"""Speed and memory, whole process against whole process.

    python benchmarks/speed.py SHARED [NAME ...]

SHARED is the folder with the public `data` and the peers' wrappers in `tools`. Run it on an idle machine.
"""

import argparse
import csv
import itertools
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from app_load import app_load
from measure import BIOGROUND, Command, median_costs, report, run
from slow_server import DELAY, SlowServer

EXAMPLE_NOTE = Path(__file__).parent.parent / "examples/note.txt"
CALLS = """
import sys
from bioground import Model
from bioground.genes.suggesting import suggest

model = Model("slow", base_url=sys.argv[1], concurrency=64)
list(model.each(lambda number: suggest(model, [], None, f"Patient {number}", ()), range(3000)))
"""


@dataclass(frozen=True)
class Setting:
    shared: Path
    scratch: Path
    repeats: int

    def peer(self, name: str, *words: str | Path) -> Command:
        return [self.shared / "tools" / f"peer-{name}", *words]

    def notes_file(self, name: str, texts: list[str]) -> Path:
        path = self.scratch / name
        path.write_text("".join(json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts)))
        return path

    def race(self, name: str, ours: Command, peer: Command, factor: float, megabytes: float | None = None) -> bool:
        run(ours), run(peer)  # both build their index first
        mine, theirs = median_costs([ours, peer], self.repeats)
        ratio = theirs.seconds / mine.seconds
        figures = (
            f"{mine.seconds:.2f} s and {mine.megabytes:.0f} MB; the peer {theirs.seconds:.2f} s "
            f"and {theirs.megabytes:.0f} MB; {ratio:.1f} times as fast"
        )
        target = f"{factor} times" + (f", under {megabytes} MB" if megabytes else "")
        return report(name, figures, target, ratio >= factor and mine.megabytes < (megabytes or float("inf")))


def first_run(setting: Setting) -> bool:
    cost = run([BIOGROUND, "rank", EXAMPLE_NOTE], {"BIOGROUND_HOME": str(setting.scratch / "home")})
    return report("first run", f"{cost.seconds:.1f} s and {cost.megabytes:.0f} MB", "under 60 s", cost.seconds < 60)


def rank_cohort(setting: Setting) -> bool:
    cases = setting.shared / "data/genes/clinic.tsv"
    ours: Command = [BIOGROUND, "rank", cases, "--top", "10", "--format", "jsonl"]
    return setting.race("rank 943 cases", ours, setting.peer("hpo3", "rank", cases), 25)


def rank_note(setting: Setting) -> bool:
    note = setting.notes_file("one.jsonl", [EXAMPLE_NOTE.read_text(encoding="utf-8")])
    ours: Command = [BIOGROUND, "rank", "--fast", note, "--format", "jsonl"]
    return setting.race("rank one note", ours, setting.peer("fasthpocr", "extract", note), 5)


def extract_corpus(setting: Setting) -> bool:
    files = sorted(setting.shared.glob("data/notes/*.jsonl"))
    texts = [json.loads(line)["text"] for path in files for line in path.read_bytes().splitlines()]
    sizes = itertools.accumulate(len(text.encode()) for text in itertools.cycle(texts))
    count = next(number for number, size in enumerate(sizes, 1) if size >= 10_000_000)
    notes = setting.notes_file("corpus.jsonl", list(itertools.islice(itertools.cycle(texts), count)))
    ours: Command = [BIOGROUND, "extract", "--fast", notes, "--format", "jsonl"]
    return setting.race("extract 10 MB", ours, setting.peer("fasthpocr", "extract", notes), 1.5, 400)


def default_tier(setting: Setting) -> bool:
    """Each note is read once, so that no cache flatters it. The time includes starting up."""
    files = sorted(setting.shared.glob("data/notes/*.jsonl"))
    texts = [json.loads(line)["text"] for path in files for line in path.read_bytes().splitlines()]
    notes = setting.notes_file("distinct.jsonl", texts)
    commands: list[Command] = [
        [BIOGROUND, "extract", EXAMPLE_NOTE],
        [BIOGROUND, "extract", notes],
        setting.peer("fasthpocr", "extract", notes),
    ]
    run(commands[0])
    one, ours, peer = median_costs(commands, setting.repeats)
    size = sum(map(len, texts))
    figures = f"{size / ours.seconds:,.0f} characters a second, the peer {size / peer.seconds:,.0f}; "
    figures += f"one note in {one.seconds:.2f} s"
    return report("default tier", figures, "20,000, and 2 s", size / ours.seconds >= 20_000 and one.seconds < 2)


def scale(setting: Setting) -> bool:
    lines = (setting.shared / "data/notes/exams.jsonl").read_bytes().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    few, many = (
        setting.notes_file(f"{count}.jsonl", list(itertools.islice(itertools.cycle(texts), count)))
        for count in (10_000, 100_000)
    )
    rank: Command = [BIOGROUND, "rank", "--fast", "-o", setting.scratch / "genes.tsv"]
    commands: list[Command] = [[*rank, few], [*rank, many], [*rank, many, "--jobs", "2"]]
    small, large, spread = median_costs(commands, setting.repeats)
    time, memory, gain = (
        large.seconds / small.seconds,
        large.megabytes / small.megabytes,
        large.seconds / spread.seconds,
    )
    figures = (
        f"{large.seconds:.0f} s and {large.megabytes:.0f} MB, {time:.1f} and {memory:.2f} times those of 10,000; "
        f"--jobs 2 is {gain:.2f} times as fast"
    )
    return report("rank 100,000 notes", figures, "about 10, 1.2 and 1.6", time < 11 and memory <= 1.2 and gain >= 1.6)


def map_dictionary(setting: Setting) -> bool:
    dictionary = max(setting.shared.glob("data/redcap/*.csv"), key=lambda path: path.stat().st_size)
    run([BIOGROUND, "data", "fetch"])
    (cost,) = median_costs([[BIOGROUND, "map", dictionary, "--format", "jsonl"]], setting.repeats)
    figures = f"{cost.seconds:.1f} s and {cost.megabytes:.0f} MB"
    return report("map 1,903 fields", figures, "under 60 s and 1,000 MB", cost.seconds < 60 and cost.megabytes < 1000)


def model_calls(setting: Setting) -> bool:
    """The model layer with typed replies and its store; and for comparison `rank`, which has more to do for a row."""
    server, ideal = SlowServer(), 64 / DELAY
    store = {"BIOGROUND_REPLIES": str(setting.scratch / "replies.sqlite")}
    run([sys.executable, "-c", CALLS, server.address], store)
    rate = server.rate
    server.arrivals.clear()
    notes = setting.notes_file("calls.jsonl", [f"Patient {number} has ataxia and myopia." for number in range(3000)])
    options = "--model", "slow", "--base-url", server.address, "--concurrency", "64", "--format", "jsonl"
    run([BIOGROUND, "rank", "--fast", notes, *options], store)
    figures = f"{rate:.0f} a second, {rate / ideal:.0%} of the ideal; through rank {server.rate / ideal:.0%}"
    return report("3,000 model calls", figures, "80%", rate >= 0.8 * ideal)


def bench_report(setting: Setting) -> bool:
    table, page = setting.shared / "data/verdicts/gene_prioritization.csv", setting.scratch / "report.html"
    (cost,) = median_costs(
        [[BIOGROUND, "bench", "report", table, "--by", "model,prompt,top", "-o", page]], setting.repeats
    )
    return report("report on 26,466 verdicts", f"{cost.seconds:.1f} s", "under 15 s", cost.seconds < 15)


def read_pdfs(setting: Setting) -> bool:
    """The peer is pdfium's plain text, which tells no sections apart."""
    import pypdfium2

    files = sorted(setting.shared.glob("data/papers/*.pdf"))
    pages = sum(len(pypdfium2.PdfDocument(path)) for path in files)
    plain = "import sys, pypdfium2 as p\nfor f in sys.argv[1:]: "
    plain += "[page.get_textpage().get_text_range() for page in p.PdfDocument(f)]"
    ours, peer = median_costs([[BIOGROUND, "read", *files], [sys.executable, "-c", plain, *files]], setting.repeats)
    figures = f"{pages / ours.seconds:.0f} pages a second; pdfium's plain text {pages / peer.seconds:.0f}"
    return report(f"read {pages} PDF pages", figures, "40", pages / ours.seconds >= 40)


def app(setting: Setting) -> bool:
    with (setting.shared / "data/genes/clinic.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    return app_load(cases, max(setting.shared.glob("data/redcap/*.csv"), key=lambda path: path.stat().st_size))


JOBS = (
    first_run,
    rank_cohort,
    rank_note,
    extract_corpus,
    default_tier,
    scale,
    map_dictionary,
    model_calls,
    bench_report,
    read_pdfs,
    app,
)
BENCHMARKS = {job.__name__: job for job in JOBS}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; default: all")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(arguments.shared.resolve(), Path(scratch), arguments.repeats)
        outcomes = [BENCHMARKS[name](setting) for name in arguments.names or BENCHMARKS]
    sys.exit(not all(outcomes))
