import re

import pytest
from fastapi.routing import iter_route_contexts

import sketches
from glyphann.home.layout import Home
from glyphann.web.app import create_app
from serving import TOKEN, problem

# Every route that answers without the token. None of them shows anything that a user has stored.
PUBLIC = {
    *("/", "/teach", "/read", "/desk", "/lab", "/docs", "/openapi.json", "/static"),
    *("/recognize", "/recognize/batch", "/models", "/health", "/metrics"),
    *("/read/scan", "/lab/experiments", "/lab/alphabet", "/lab/runs"),
}
WRONG = [
    {},
    {"Authorization": "Bearer"},
    {"Authorization": f"Bearer {TOKEN[:-1]}"},
    {"Authorization": f"Basic {TOKEN}"},
    {"Authorization": "Bearer ї".encode()},
    {"Cookie": f"token={TOKEN}"},
]


@pytest.fixture
def routes(tmp_path):
    return list(iter_route_contexts(create_app(Home(tmp_path), token=TOKEN).routes))


def test_only_the_listed_routes_lie_outside_admin(routes):
    assert {route.path for route in routes if not route.path.startswith("/admin/")} == PUBLIC


def test_every_admin_route_needs_the_token(server, routes):
    admin = [(method, route.path) for route in routes if route.path not in PUBLIC for method in route.methods]
    assert {("GET", "/admin/samples/picture"), ("GET", "/admin/download")} < set(admin)
    for method, path in admin:
        for headers in WRONG:
            response = server.client.request(method, re.sub(r"\{.*?\}", "base", path), headers=headers)
            assert "token" in problem(response, 401), (method, path)
            assert response.headers["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize("path", ["/teach/base/circle", "/models/base.ann", "/static/%2e%2e/models/base.ann"])
def test_the_home_is_not_served_as_files(server, path):
    problem(server.client.get(path), 404)


def test_another_site_gets_no_permission_and_no_frame(server):
    asking = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
    for response in (
        server.client.options("/admin/retrain", headers=asking),
        server.admin.get("/admin/models", headers=asking),
    ):
        assert not [name for name in response.headers if name.startswith(("access-control", "set-cookie"))]
    assert "frame-ancestors 'none'" in server.client.get("/teach").headers["Content-Security-Policy"]


def test_the_log_has_requests_and_no_token(server):
    server.admin.post("/recognize/batch", params={"token": TOKEN}, content=sketches.png("circle"))
    problem(server.client.get("/admin/models", params={"token": TOKEN}), 401)
    server.client.get("/health")
    assert "POST /recognize/batch 200" in server.log
    assert TOKEN not in server.log
