"""A small client that talks to the real language server over its pipes."""

import json
import subprocess

from tests.helpers import PROGRAM


class Editor:
    def __init__(self, folder, *arguments, encoding="utf-16"):
        self.folder, self.texts, self._version, self._latest = folder, {}, 0, []
        self.server = subprocess.Popen(
            [*PROGRAM, "lsp", *arguments], stdin=-1, stdout=-1, cwd=folder.parent
        )
        able = {"general": {"positionEncodings": [encoding]}}
        self.ask("initialize", {"processId": None, "rootUri": None, "capabilities": able})
        self.tell("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.server:
            self.server.kill()

    def tell(self, method, params, **more):
        data = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        self.server.stdin.flush()

    def _until(self, is_wanted):
        while True:
            headers = b"".join(iter(lambda: self.server.stdout.readline().strip(), b""))
            assert headers, "the server has ended"
            size = int(headers.split(b"Content-Length: ")[1].split(b"Content")[0])
            message = json.loads(self.server.stdout.read(size))
            self._latest = message.get("params", {}).get("diagnostics", self._latest)
            if is_wanted(message):
                return message

    def ask(self, method, params):
        self.tell(method, params, id=method)
        return self._until(lambda message: message.get("id") == method)["result"]

    def _document(self, name):
        return {"uri": (self.folder / name).as_uri()}

    def type(self, name, text):
        """Give a buffer a text, and wait for its final diagnostics."""
        self.start_typing(name, text)
        return self.settled(name)

    def start_typing(self, name, text):
        """Give a buffer a text, and wait for its first diagnostics."""
        self._version += 1
        document = self._document(name) | {"version": self._version}
        if name in self.texts:
            self.tell(
                "textDocument/didChange",
                {"textDocument": document, "contentChanges": [{"text": text}]},
            )
        else:
            self.tell(
                "textDocument/didOpen",
                {"textDocument": document | {"languageId": "", "text": text}},
            )
        self.texts[name] = text
        self._until(lambda message: message.get("params", {}).get("version") == self._version)
        return self._latest

    def settled(self, name):
        """A hover is answered only once the text is judged in full."""
        self.hover(name, {"line": 0, "character": 0})
        return self._latest

    def save(self, name):
        self.tell("textDocument/didSave", {"textDocument": self._document(name)})

    def hover(self, name, position):
        return self.ask(
            "textDocument/hover", {"textDocument": self._document(name), "position": position}
        )

    def actions(self, name, where, **context):
        params = {
            "textDocument": self._document(name),
            "range": where,
            "context": {"diagnostics": [], **context},
        }
        return self.ask("textDocument/codeAction", params)

    def applied(self, name, action):
        """The buffer's text after an action. It must hold no emoji, which count twice."""
        lines = self.texts[name].splitlines(keepends=True)
        text = self.texts[name]
        for edit in reversed(*action["edit"]["changes"].values()):
            start, end = (
                len("".join(lines[: at["line"]])) + at["character"]
                for at in (edit["range"]["start"], edit["range"]["end"])
            )
            text = text[:start] + edit["newText"] + text[end:]
        return text
