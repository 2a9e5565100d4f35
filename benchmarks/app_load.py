"""The review app under load."""

import os
import re
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
from measure import BIOGROUND, report


def app_load(cases: list[dict[str, str]], dictionary: Path) -> bool:
    server = subprocess.Popen([BIOGROUND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True, env=os.environ)
    try:
        address = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
        api = httpx2.Client(base_url=f"{address}/api/v1", trust_env=False, timeout=120)

        def rank(case: dict[str, str]) -> tuple[float, bool]:
            started = time.perf_counter()
            status = api.post("rank", json={"hpo_ids": case["hpo_ids"]}).status_code
            return 1000 * (time.perf_counter() - started), status == 200

        alone = statistics.quantiles([rank(case)[0] for case in cases[:300]], n=20)[-1]
        job = api.post("surveys", files={"file": (dictionary.name, dictionary.read_bytes())}).json()["id"]
        with ThreadPoolExecutor(32) as clients:
            times, fine = zip(*clients.map(rank, cases), strict=True)
        still_mapping = api.get(f"jobs/{job}").json()["status"] == "running"
        api.delete(f"work/{job}")
    finally:
        server.kill()
    crowded = f"{fine.count(False)} errors in {len(fine)} requests of 32 clients during a survey"
    figures = f"{alone:.1f} ms at the 95th percentile; {crowded}, {statistics.quantiles(times, n=20)[-1]:.0f} ms"
    return report("re-rank in the app", figures, "under 50 ms, no errors", alone < 50 and all(fine) and still_mapping)
