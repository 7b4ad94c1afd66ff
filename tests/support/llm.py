"""Stand-ins for models: a scripted server on loopback, `claude` and `codex` commands, and an embedder.

    with Server(lambda request: {"answer": request.prompt}) as server:
        server.choose(monkeypatch)          # or pass server.model() to the code under test

A script returns a dict (sent as the model's JSON), a str (sent as its text), or one of the faults below.
"""

import json
import os
import re
import sys
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tesserae_core.providers.choice import Endpoint
from tesserae_core.providers.embeddings import normalised
from tesserae_core.providers.llm import Reply
from tesserae_core.providers.servers import AnthropicServer, OpenAiServer


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def system(self):
        return self.body.get("system") or self.body["messages"][0]["content"]

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


@dataclass
class Status:
    """Any HTTP answer, as it stands."""

    code: int
    body: str = '{"error": {"type": "error", "message": "scripted"}}'
    headers: dict = field(default_factory=lambda: {"retry-after": "0"})


RATE_LIMITED = Status(429)
SERVER_ERROR = Status(500)
UNAUTHORIZED = Status(401)
WRONG_JSON = '{"unexpected": true}'
HANG = object()
DRIP = object()
"""A byte now and then, for ever."""
CUT = object()
"""A reply that ran into the token limit."""
DROP = object()
"""The connection closes halfway through the body."""


def in_turn(*replies):
    """A script that gives these replies in order, and the last one from then on."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class Server:
    """Speaks both chat protocols and /embeddings. `embeddings` scripts the latter, if it is to misbehave."""

    def __init__(self, script=lambda request: {}, embeddings=None):
        self.script = script
        self.embeddings = embeddings or _embed
        self.requests = []
        self.closing = threading.Event()
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.http.owner = self
        self.url = f"http://127.0.0.1:{self.http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.http.shutdown()
        self.http.server_close()

    def env(self, provider="openai"):
        return {
            "TESSERAE_LLM_PROVIDER": provider,
            "TESSERAE_LLM_BASE_URL": self.url,
            "TESSERAE_LLM_MODEL": "scripted",
        }

    def choose(self, monkeypatch, provider="openai"):
        for name, value in self.env(provider).items():
            monkeypatch.setenv(name, value)

    def model(self, provider="openai", seconds=30, key=None):
        kind = OpenAiServer if provider == "openai" else AnthropicServer
        return kind(Endpoint(self.url, key), "scripted", seconds)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        owner = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        owner.requests.append(request)
        reply = (owner.embeddings if self.path.endswith("/embeddings") else owner.script)(request)
        with suppress(OSError):
            if reply is HANG:
                owner.closing.wait()
            elif reply is DRIP or reply is DROP:
                self.send(Status(200, "{"), length=10**6)
                while reply is DRIP and not owner.closing.wait(0.02):
                    self.wfile.write(b" ")
            else:
                self.send(reply if isinstance(reply, Status) else _wrap(request, reply))

    def send(self, status, length=None):
        data = status.body.encode()
        self.send_response(status.code)
        for name, value in {**status.headers, "content-length": length or len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)


def _text(reply):
    return reply if isinstance(reply, str) else json.dumps(reply)


def _wrap(request, reply):
    text = '{"notes": [{"ti' if reply is CUT else _text(reply)
    read, written = len(request.prompt) // 4 + 1, len(text) // 4 + 1
    if request.path.endswith("/messages"):
        body = {
            "content": [{"type": "text", "text": text}],
            "stop_reason": "max_tokens" if reply is CUT else "end_turn",
            "usage": {"input_tokens": read, "output_tokens": written},
        }
    else:
        body = {
            "choices": [
                {"message": {"content": text}, "finish_reason": "length" if reply is CUT else "stop"}
            ],
            "usage": {"prompt_tokens": read, "completion_tokens": written},
        }
    return Status(200, json.dumps(body), {})


def _embed(request):
    rows = FakeEmbedder().embed(request.body["input"]).tolist()
    return Status(
        200, json.dumps({"data": [{"index": i, "embedding": row} for i, row in enumerate(rows)]}), {}
    )


class FakeModel:
    """A model with no server. `script(prompt)` returns a dict or a str, or raises `CallError`."""

    provider = "openai"

    def __init__(self, script, name="fake"):
        self.script = script
        self.name = name
        self.prompts = []

    def complete(self, system, prompt, schema, stop):
        self.prompts.append(prompt)
        text = _text(self.script(prompt))
        return Reply(text, len(prompt) // 4 + 1, len(text) // 4 + 1)


class FakeEmbedder:
    """Texts are as close as the words they share. `synonyms` maps a word to the one it stands for."""

    def __init__(self, synonyms=None, name="fake", size=256):
        self.synonyms = synonyms or {}
        self.name = name
        self.size = size
        self.embedded = []

    def embed(self, texts):
        import numpy as np

        self.embedded += texts
        rows = np.zeros((len(texts), self.size))
        for row, text in zip(rows, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()) or [""]:
                row[zlib.crc32(self.synonyms.get(word, word).encode()) % self.size] += 1
        return normalised(rows)


_STAND_IN = """
import json, os, subprocess, sys, time

def answer(prompt):
{script}

prompt = sys.stdin.read()
call = dict(argv=sys.argv[1:], prompt=prompt, cwd=os.getcwd(), env=dict(os.environ), pids=[os.getpid()])
mode = {mode!r}
if mode in ("hang", "litter"):
    call["pids"].append(subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"]).pid)
with open(sys.argv[0] + ".calls", "a") as log:
    log.write(json.dumps(call) + "\\n")
if mode == "hang":
    time.sleep(60)
reply = answer(prompt)
text = reply if isinstance(reply, str) else json.dumps(reply)
usage = dict(input_tokens=len(prompt) // 4 + 1, output_tokens=len(text) // 4 + 1)
if mode == "raw":
    print(text)
elif sys.argv[1] == "-p":
    result = dict(type="result", subtype="success", is_error=mode == "error", result=text, usage=usage)
    print(json.dumps(result | (dict(structured_output=reply) if isinstance(reply, dict) else dict())))
elif mode == "error":
    print(json.dumps(dict(type="turn.failed", error=dict(message=text))))
    sys.exit(1)
else:
    with open(sys.argv[sys.argv.index("-o") + 1], "w") as file:
        file.write(text)
    print(json.dumps(dict(type="turn.completed", usage=usage)))
"""


class StandIn:
    """A `claude` or `codex` command, which `choose` makes the only program on the PATH.

    It answers `reply`, or what `script` returns: the body of a Python function of `prompt`. Its `mode` is
    "answer", "error" (the reply is the failure's text), "raw" (the reply is printed bare), "hang" (with a
    child of its own) or "litter" (it answers, and leaves a child behind).
    """

    def __init__(self, folder, name, reply=None, *, script=None, mode="answer"):
        self.path = folder / name
        body = "".join(f"    {line}\n" for line in (script or f"return {reply!r}").splitlines())
        folder.mkdir(parents=True, exist_ok=True)
        self.path.write_text(f"#!{sys.executable} -S\n" + _STAND_IN.format(script=body, mode=mode))
        self.path.chmod(0o755)

    def choose(self, monkeypatch):
        monkeypatch.setenv("PATH", str(self.path.parent))
        monkeypatch.setenv("TESSERAE_LLM_PROVIDER", self.path.name)
        return self

    @property
    def calls(self):
        log = self.path.with_suffix(".calls")
        return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []

    def survivors(self):
        return [pid for call in self.calls for pid in call["pids"] if _is_alive(pid)]


def _is_alive(pid):
    """An orphan that was killed stays a zombie where nothing reaps it, as in many containers."""
    try:
        os.kill(pid, 0)
        if sys.platform == "linux":
            with open(f"/proc/{pid}/stat") as stat:
                return stat.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
    return True
