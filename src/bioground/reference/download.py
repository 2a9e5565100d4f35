"""Fetches a file over HTTP."""

import http.client
import urllib.error
import urllib.request
from pathlib import Path

from bioground import progress
from bioground.errors import DataError
from bioground.network import require_online

_TIMEOUT_SECONDS = 60
_CHUNK = 1 << 18


def download(url: str, target: Path) -> None:
    if not url.startswith(("https://", "http://")):
        raise DataError(f"{url} is not an http or https address.")
    require_online(url)
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response, target.open("wb") as file:
            size: int | None = response.length
            with progress.step(f"Downloading {target.name}", size) as advance:
                while chunk := response.read(_CHUNK):
                    advance(file.write(chunk))
    except urllib.error.HTTPError as error:
        raise DataError(f"{url} could not be downloaded: HTTP {error.code} {error.reason}.") from None
    except (OSError, http.client.HTTPException, ValueError) as error:
        raise DataError(f"{url} could not be downloaded: {getattr(error, 'reason', error)}.") from None
    if size is not None and target.stat().st_size != size:
        raise DataError(f"{url} was cut short: {target.stat().st_size:,} of {size:,} bytes arrived.")
