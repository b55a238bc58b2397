"""The multilingual encoder reaches the cache whole, or not at all. The hub is a server of the test's own."""

import errno
import hashlib
import io
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from parser_core import InputError
from parser_core.basics import disk
from parser_core.encoder import cache
from parser_core.encoder.fetching import cached_encoder, fetch_encoder
from parser_core.encoder.pretrained import read_pretrained
from parser_core.models.weights import quantize
from tests.tiny import write_encoder


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        name, server = self.path.rsplit("/", 1)[1], self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:].split("-")[0])
        server.requests.append((self.path, start))
        data = server.files[name]
        if server.is_down and start:
            return self.send_error(404)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        self.wfile.write(data[start : 50_000 if server.is_down else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def folder(tmp_path):
    return write_encoder(tmp_path / "tiny", width=96)


@pytest.fixture
def hub(folder, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Hub)
    server.files = {file.name: file.read_bytes() for file in folder.iterdir()}
    server.requests, server.is_down = [], False
    pinned = {name: (len(data), hashlib.sha256(data).hexdigest()) for name, data in server.files.items()}
    monkeypatch.setattr(cache, "FILES", pinned)
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_url", lambda repository, name, revision: f"{address}/{revision}/{name}"
    )
    monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 10_000)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.file_download.time.sleep", lambda _: None)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_broken_download_goes_on_where_it_stopped_and_only_the_int8_file_stays(hub):
    hub.is_down, seen = True, []
    with pytest.raises(InputError, match="check the network"):
        fetch_encoder(progress=lambda *counts: seen.append(counts))
    assert cached_encoder() is None
    hub.is_down, hub.requests = False, []
    fetch_encoder(progress=lambda *counts: seen.append(counts))
    assert (f"/{cache.REVISION}/model.safetensors", 50_000) in hub.requests
    assert seen == sorted(seen) and seen[-1] == (sum(map(len, hub.files.values())),) * 2
    encoder = cached_encoder()
    assert encoder.name == cache.NAME and encoder.weights["layers.0.expand.weight"].dtype == np.int8
    assert not (cache.encoder_file().parent / "download").exists()


def test_a_download_that_is_not_the_pinned_one_is_thrown_away(hub):
    good = hub.files["model.safetensors"]
    hub.files["model.safetensors"] = good[:-1] + bytes([good[-1] ^ 1])
    with pytest.raises(InputError, match="damaged on its way"):
        fetch_encoder()
    hub.files["model.safetensors"] = good
    fetch_encoder()
    assert cached_encoder()


def test_a_terminal_is_asked_first_and_told_the_size(hub, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})("n\n"))
    with pytest.raises(InputError, match="ESPALIER_ENCODER"):
        fetch_encoder()
    assert "1.1 GB" in capsys.readouterr().err and not hub.requests


def test_a_full_disk_is_named_before_the_download_and_after_it(hub, folder, monkeypatch):
    usage = shutil.disk_usage(folder)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(InputError, match="disk is too full"):
        fetch_encoder()

    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(disk, "sync", fail)
    with pytest.raises(InputError, match="the disk is full"):
        fetch_encoder(folder)
    assert not hub.requests and cached_encoder() is None


def test_a_named_folder_needs_no_network_and_a_mistyped_one_is_never_sent(hub, folder, monkeypatch):

    monkeypatch.setenv("ESPALIER_ENCODER", "absent")
    with pytest.raises(InputError, match="no such folder"):
        cached_encoder()
    monkeypatch.setenv("ESPALIER_ENCODER", str(folder))
    wanted = quantize({name: it.numpy() for name, it in read_pretrained(str(folder)).weights.items()})
    stored = cached_encoder().weights
    assert stored.keys() == wanted.keys() and all(np.array_equal(stored[key], wanted[key]) for key in wanted)
    assert not hub.requests


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: data[:-1] + bytes([data[-1] ^ 1])])
def test_a_damaged_cache_is_named_and_removed(folder, damage):
    fetch_encoder(folder)
    cache.encoder_file().write_bytes(damage(cache.encoder_file().read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        cached_encoder()
    assert cached_encoder() is None
