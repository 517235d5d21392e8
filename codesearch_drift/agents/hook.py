"""The hook's process. It runs before every tool call, so it imports nothing until it must.

Exit 2 would block the call in every host, so it always exits with 0.
"""

import os
import select
import sys
import time

from codesearch_drift.agents import protocols

DEADLINE_SECONDS = 0.95
_MAX_PAYLOAD_BYTES = 5_000_000
_MAX_CHARACTERS = 100_000
_LETTERS = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256))
# In JSON, `rg` may follow the escape for a line break or a tab. The last starts Antigravity's turn.
_WORDS = {b"rg", b"nrg", b"trg", b"codesearch", b"invocationnum"}


def run(host: str) -> None:
    """Judge the call on stdin, print the reply and exit."""
    deadline = time.monotonic() + DEADLINE_SECONDS

    def finish(output: str) -> None:
        try:
            if programs := sys.modules.get("codesearch_drift.core.process"):
                programs.stop_all()
            os.write(1, output.encode())
        finally:
            os._exit(0)

    try:
        data = _payload(deadline)
        if not _may_search(data):
            finish(protocols.silence(host))
        import signal

        for number in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: finish(protocols.silence(host)))
        signal.setitimer(signal.ITIMER_REAL, max(deadline - time.monotonic(), 0.001))
        output = respond(host, data)
        signal.setitimer(signal.ITIMER_REAL, 0)
        finish(output)
    except BaseException as error:
        try:
            print(f"codesearch-drift: the call was not checked: {str(error)!a}", file=sys.stderr)
        finally:
            finish(protocols.silence(host))


def _payload(deadline: float) -> bytes:
    """All of stdin is read, even past the limit: the host would fail on a closed pipe."""
    blocks, size = [], 0
    while select.select([0], [], [], max(deadline - time.monotonic(), 0))[0]:
        if not (block := os.read(0, 1 << 20)):
            break
        size += len(block)
        blocks += [block] * (size <= _MAX_PAYLOAD_BYTES)
        if time.monotonic() > deadline:
            break
    if size > _MAX_PAYLOAD_BYTES:
        raise ValueError(f"it is larger than {_MAX_PAYLOAD_BYTES:,} bytes")
    return b"".join(blocks)


def _may_search(data: bytes) -> bool:
    """A test on the raw bytes: importing `json` and `re` takes half as long as Python's start."""
    text = data.lower()
    if b"grep" in text or b"search_file" in text:
        return True
    return not _WORDS.isdisjoint(text.replace(b"codesearch-", b"").translate(_LETTERS).split())


def respond(host: str, data: bytes) -> str:
    """The reply to a payload."""
    import json
    from importlib import import_module

    if host not in protocols.HOSTS:
        raise ValueError(f"the host must be one of {', '.join(protocols.HOSTS)}")
    payload, protocol = json.loads(data), import_module(f"{protocols.__name__}.{host}")
    if host == "antigravity" and "toolCall" not in payload:
        return json.dumps(protocol.before_the_model(payload))

    from codesearch_drift.agents.advice import advise

    call = protocol.read(payload)
    if call and max(map(len, map(str, call.fields.values())), default=0) > _MAX_CHARACTERS:
        raise ValueError(f"it is longer than {_MAX_CHARACTERS:,} characters")
    message, deny = advise(call) if call else ("", False)
    reply = message and protocol.reply(payload, message, deny)
    return json.dumps(reply) if reply else protocols.silence(host)
