"""`bioground mcp`."""

from bioground.cli import options
from bioground.reference import load_reference


def mcp(
    fast: options.Fast = False, offline: options.Offline = False, hpo: options.Hpo = None, hgnc: options.Hgnc = None
) -> None:
    """Serve term search, extract, map, rank and paper reading to an assistant, over stdio.

    Example: bioground mcp --fast
    """
    from bioground.mcp_server import build_server

    build_server(load_reference(hpo, hgnc), fast).run("stdio")
