"""Schemathesis on every route of a real server.

Made-up names get little but 404s, so each case is sent a second time with things that exist.
SCHEMA_EXAMPLES=100 makes a longer run.
"""

import os
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, settings
from schemathesis import checks

import printed
import sketches
from glyphann.home.layout import Home
from glyphann.web.app import create_app
from serving import TOKEN, Server

config = schemathesis.Config.from_dict({"phases": {"coverage": {"enabled": False}}})
schema = schemathesis.openapi.from_dict(create_app(Home(Path()), token=TOKEN).openapi(), config=config)
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
PAGE = sketches.saved(printed.draw_lines(["the river and the garden", "quiet evening"]))
# These would take away what the other routes are asked about.
SPARED = ("DELETE", "PATCH")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    # Generated settings can ask for minutes of work.
    with Server(tmp_path_factory.mktemp("home"), limits={"LAB_SECONDS": 0}) as server:
        yield server


@pytest.fixture(scope="module")
def real(server):
    """Values for parameters, by name."""
    samples = server.add("real", sketches.class_files(count=2))["samples"]
    version = server.train("real", effort=0.02)["version"]
    server.admin.post("/admin/projects/real")
    server.finish(server.admin.post("/admin/projects/real/pages", files={"file": ("a.png", PAGE)}))
    [page] = server.admin.get("/admin/projects/real/pages").json()["pages"]
    job = server.admin.get("/admin/jobs").json()["jobs"][0]
    return {
        **dict.fromkeys(("model", "project"), "real"),
        **dict.fromkeys(("version", "first", "second"), version),
        **dict.fromkeys(("glyph", "cluster", "line", "index"), 1),
        **{"file": samples[0]["file"], "page": page["id"], "id": job["id"]},
    }


@schema.parametrize()
@settings(
    max_examples=int(os.environ.get("SCHEMA_EXAMPLES", 3)),
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
def test_no_answer_is_a_5xx_or_outside_the_schema(case, server, real):
    def check():
        response = case.call_and_validate(server.url, headers=dict(server.admin.headers), checks=CHECKS)
        if response.status_code == 202 and "id" in response.json():
            server.admin.post(f"/admin/jobs/{response.json()['id']}/cancel")
            server.ended(response.json()["id"])

    check()
    if case.method.upper() in SPARED:
        return
    for values, parameters in (
        (case.path_parameters, case.operation.path_parameters),
        (case.query, case.operation.query),
    ):
        values.update({p.name: real[p.name] for p in parameters if p.name in real})
    if case.path.startswith("/read"):
        case.query.pop("model", None)
    if "multipart/form-data" in case.operation.get_request_payload_content_types():
        case.media_type = "application/octet-stream"
        case.body = PAGE if case.path.startswith(("/read", "/admin/projects")) else sketches.png("star")
    check()
