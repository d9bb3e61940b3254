"""The nginx configuration in docs/deploy.md, with replicas and a path prefix."""

import re
import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

import sketches
from serving import PATIENCE, Server, browser_page, chromium, eventually

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
MAIN = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;
    %s
}
"""


@pytest.mark.skipif(not NGINX, reason="needs nginx")
def test_replicas_share_one_models_folder_under_a_prefix(server, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "deploy.md").read_text(encoding="utf-8")
    [site] = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "replica").mkdir()
    (tmp_path / "replica" / "models").symlink_to(server.home / "models")
    with ExitStack() as stack:
        replicas = [stack.enter_context(Server(tmp_path / "replica", "--read-only")) for _ in range(2)]
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        ports = {"8000": server.port, "8001": replicas[0].port, "8002": replicas[1].port}
        ports["8080"] = f"127.0.0.1:{port}"
        (tmp_path / "nginx.conf").write_text(MAIN % re.sub(r"80\d\d", lambda m: str(ports[m[0]]), site))
        nginx = stack.enter_context(
            subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        )
        stack.callback(nginx.kill)
        url = f"http://127.0.0.1:{port}/glyphann/"
        client = stack.enter_context(httpx.Client(base_url=url, timeout=PATIENCE))

        def up():
            assert nginx.poll() is None
            with suppress(httpx.ConnectError):
                return client.get("health").is_success

        def versions():
            answers = [
                client.post("recognize?model=за nginx", content=sketches.png("cross")) for _ in range(4)
            ]
            return {answer.json()["model"]["version"] for answer in answers}

        eventually(up)
        assert [client.get(path).status_code for path in ("admin/models", "metrics")] == [401, 403]
        client.post("admin/models/за nginx?copy=base", headers=server.admin.headers).raise_for_status()
        before = versions()
        trained = server.train("за nginx", effort=0.02)["version"]
        assert before != versions() == {trained}
        assert all("POST /recognize 200" in replica.log for replica in replicas)
        replicas[0].kill()
        assert versions() == {trained}

        page = stack.enter_context(browser_page(stack.enter_context(chromium())))
        responses = []
        page.on("response", lambda response: response.url.startswith("http") and responses.append(response))
        page.goto(f"{url}teach#token={server.token}")
        expect(page.locator(".tile img[src]").first).to_be_visible(timeout=PATIENCE * 1000)
        for name in reversed(page.locator(".masthead nav a").all_inner_texts()):
            page.locator(".masthead").get_by_role("link", name=name, exact=True).click()
            page.wait_for_load_state()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose a picture").click()
        chooser.value.set_files(sketches.write(tmp_path, {"a.png": sketches.png("circle")}) / "a.png")
        expect(page.locator("#label")).to_have_text("circle", timeout=PATIENCE * 1000)
        assert [r.url for r in responses if r.status >= 400 or not r.url.startswith(url)] == []
