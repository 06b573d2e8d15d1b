"""What the SDK sends again, as seen by a server that fails on cue."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from polyseme import Client, NotFoundError, UnavailableError


@pytest.fixture
def scripted():
    """A client that has had one answer, and the replies still to come. None hangs up."""
    replies = [""]

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            if (reason := replies.pop(0)) is not None:
                self.send_response(400 if reason else 200)
                self.end_headers()
                self.wfile.write(json.dumps({"error": {"reason": reason, "message": ""}}).encode())

        do_GET = do_POST = answer

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        client = Client(f"http://127.0.0.1:{server.server_port}", retry_seconds=3)
        client.models()
        yield client, replies
        server.shutdown()


def test_a_read_is_sent_until_it_is_answered(scripted):
    client, replies = scripted
    replies += [None, "UNAVAILABLE", "OVERLOADED", ""]
    assert (client.models(), replies) == ([], [])


@pytest.mark.parametrize("loss", [None, "UNAVAILABLE"])
def test_a_change_is_sent_again_only_if_it_was_refused(scripted, loss):
    client, replies = scripted
    replies += ["OVERLOADED", loss, ""]
    with pytest.raises(UnavailableError):
        client.delete_model("m")
    assert replies == [""]


def test_a_lasting_error_is_final_and_patience_ends(scripted):
    client, replies = scripted
    replies += ["NOT_FOUND", *["UNAVAILABLE"] * 50]
    with pytest.raises(NotFoundError):
        client.models()
    assert len(replies) == 50
    with pytest.raises(UnavailableError):
        client.models()
    assert 40 < len(replies) < 49
