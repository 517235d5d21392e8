"""Run a command beside a scripted model: model_server.py SCRIPT LOG COMMAND...

SCRIPT is a JSON list of turns, each the event stream that answers one request. Every request's
body is appended to LOG, one a line.
"""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

# The namespace is ours alone, so a fixed port is always free.
ADDRESS = ("127.0.0.1", 8399)
URL = "http://{}:{}".format(*ADDRESS)
_ENDPOINTS = ("/responses", ":streamGenerate", "/messages?", "/chat/completions")


def handler(turns, log):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if not turns or not any(endpoint in self.path for endpoint in _ENDPOINTS):
                self.send_error(400, "Not in the script")
                return
            with log.open("a") as file:
                print(json.dumps(body), file=file)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in turns.pop(0):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_):
            pass

    return Handler


def main(script, log, *command):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("refusing to start an agent where there is more than loopback")
    server = HTTPServer(ADDRESS, handler(json.loads(Path(script).read_text()), Path(log)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return subprocess.call(command, stdin=subprocess.DEVNULL)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
