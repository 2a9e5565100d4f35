"""Puts the routes, the pages and the guard together."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles

from bioground.decoding import printable
from bioground.errors import BiogroundError, InputError, ModelError
from bioground.version import __version__
from bioground.web import cases, papers, surveys, work
from bioground.web.context import Context, as_json
from bioground.web.guard import Access, Guard


def build_app(context: Context, access: Access) -> FastAPI:
    # FastAPI's own documentation pages load scripts from another site, so the app has its own.
    app = FastAPI(
        title="bioground", version=__version__, openapi_url="/api/v1/openapi.json", docs_url=None, redoc_url=None
    )
    app.state.context = context
    for module in (cases, surveys, papers, work):
        app.include_router(module.router, prefix="/api/v1")
    app.add_api_route("/docs", lambda: RedirectResponse("/#api"), include_in_schema=False)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard, access=access)

    @app.exception_handler(BiogroundError)
    def refuse(request: Request, error: BiogroundError) -> Response:
        return as_json(
            {"detail": str(error)},
            400 if isinstance(error, InputError) else 502 if isinstance(error, ModelError) else 500,
        )

    @app.exception_handler(RequestValidationError)
    def refuse_shape(request: Request, error: RequestValidationError) -> Response:
        faults = (
            f"{'.'.join(map(str, fault['loc'][1:])) or 'the request'}: {fault['msg']}" for fault in error.errors()
        )
        return as_json({"detail": printable("; ".join(faults))}, 422)

    return app
