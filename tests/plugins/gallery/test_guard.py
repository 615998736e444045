"""Who is refused, and what no request can reach."""

import json
import os
import socket
from urllib.parse import quote

import psutil
import pytest

from harness import save, scene
from huemap_plugins.gallery import launch, peers
from huemap_protocol import Client, limits, uri_of

NOBODY = 65534


def test_its_own_pages_are_served_under_strict_headers(library):
    library.start()
    reply = library.request("map", Origin=f"http://127.0.0.1:{library.record.port}")
    plain = library.request("map")
    assert plain.status == 200
    assert plain.headers["referrer-policy"] == "no-referrer"
    assert plain.headers["content-security-policy"].startswith("default-src 'none'")
    assert "unsafe" not in plain.headers["content-security-policy"]
    assert "set-cookie" not in plain.headers
    assert reply.status == 200


def test_it_listens_on_loopback_only(library):
    library.request("map")
    sockets = psutil.Process(library.record.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


@pytest.mark.parametrize("path", ["/", "/map", "/api/pulse", f"/{'0' * 32}/api/pulse", "/%ff"])
def test_a_request_without_the_secret_is_refused(library, path):
    reply = library.request(path)
    assert reply.status == 403
    assert library.record.secret.encode() not in reply.body


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "photos.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://photos.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(library, headers):
    assert library.request("api/pulse", **headers).status == 403
    assert library.request("api/ask", b'{"type": "ping"}', **headers).status == 403


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can connect as another user")
@pytest.mark.parametrize(("user", "status"), [(0, b"200"), (NOBODY, b"403")])
def test_another_user_is_refused_even_with_the_secret(library, user, status):
    library.start()
    record = library.record
    os.seteuid(user)
    try:
        connection = socket.socket()
    finally:
        os.seteuid(0)
    with connection:
        connection.connect((launch.HOST, record.port))
        head = f"GET /{record.secret}/map HTTP/1.1\r\nHost: {launch.HOST}:{record.port}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(1024).split()[1] == status


def test_a_peer_that_has_hung_up_is_nobody():
    with socket.create_server((launch.HOST, 0)) as server:
        caller = socket.create_connection(server.getsockname())
        ends = caller.getsockname(), server.getsockname()
        assert peers.user_at(*ends) == os.geteuid()
        caller.close()
        assert peers.user_at(*ends) is None


def test_no_request_can_name_a_file_or_change_the_library(library, tmp_path):
    private = save(scene(1), tmp_path / "private.jpg")
    uri = uri_of(private)
    with Client() as client:
        known = client.search("teal")[0].id
    for request in [
        {"type": "describe", "photo": uri},
        {"type": "render", "id": uri},
        {"type": "previews", "ids": [known, uri]},
        {"type": "similar", "like": [uri]},
        {"type": "similar", "like": [known], "unlike": [uri]},
        {"type": "map_at", "photo": uri},
        {"type": "copies", "photo": uri},
        {"type": "dismiss", "original": known, "copy": uri},
        {"type": "dismiss_group", "photos": [known, uri]},
        {"type": "photos", "ids": [uri]},
        {"type": "differences", "first": known, "second": uri},
        {"type": "plan_trash", "ticks": []},
        {"type": "tag", "keywords": {uri: ["word"]}},
        {"type": "untag", "keywords": {uri: ["word"]}},
        {"type": "list_keywords", "photos": [uri]},
        {"type": "add", "folders": [uri_of(tmp_path)]},
        {"type": "remove", "folders": [uri_of(library.home.photos)]},
        {"type": "stop"},
        "nonsense",
    ]:
        reply = library.request("api/ask", json.dumps(request).encode())
        assert (reply.status, json.loads(reply.body)["code"]) == (400, "bad-request"), request
    for reference in (uri, private):
        assert library.request(f"api/download?id={quote(reference)}").status == 400
    assert library.request("static/any/../launch.py").status == 404


def test_a_large_upload_is_refused_before_it_is_sent(library):
    too_long = str(limits.UPLOAD_MEGABYTES * limits.MEGABYTE + 1)
    reply = library.request("api/upload", b"", Content_Length=too_long)
    assert reply.status == 413
    assert f"{limits.UPLOAD_MEGABYTES} MB" in json.loads(reply.body)["message"]
    assert library.request("api/upload", iter([b"of no stated length"])).status == 400
