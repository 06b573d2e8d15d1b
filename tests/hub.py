"""A stand-in for Hugging Face's hub, on loopback."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace


@contextmanager
def running_hub(files):
    """Serves `files`, which are bytes by name, while it `is_up`. It keeps all `requests`."""
    hub = SimpleNamespace(requests=[], is_up=True)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            hub.requests.append(self)
            *_, revision, name = self.path.split("/")
            content = files.get(name, b"") if hub.is_up else b""
            self.send_response(200 if content else 503)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("X-Repo-Commit", revision)
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        hub.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield hub
        finally:
            server.shutdown()
