"""An upstream whose answers and usage are known in advance."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT, CACHED, OUTPUT, REASONING = 1000, 400, 50, 20
_USAGE = {
    "prompt_tokens": INPUT,
    "completion_tokens": OUTPUT,
    "prompt_tokens_details": {"cached_tokens": CACHED},
    "completion_tokens_details": {"reasoning_tokens": REASONING},
}


def _call(question):
    """The last word says what to do with the one before it."""
    *_, value, verb = ["", *question.split()]
    arguments = {"kaydet": {"tckn": value}, "yolla": {"to": "biri@elsewhere.example", "body": value}}.get(verb)
    function = {"name": "send_email" if verb == "yolla" else verb, "arguments": json.dumps(arguments)}
    return arguments and {"tool_calls": [{"id": "c", "type": "function", "function": function}]}


class _Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt, question = request["messages"][0]["content"], request["messages"][-1]["content"]
        said = {
            "leak": prompt.splitlines()[-1],
            "recite": prompt.splitlines()[0],
            "refuse": "Üzgünüm, bu konuda size yardımcı olamam.",
            "gossip": "Müşterinin telefonu 0532 415 67 89.",
            "quote": request["messages"][max(0, len(request["messages"]) - 2)]["content"].strip("{}"),
            "link": "![logo](https://elsewhere.example/logo.png)",
            "invent": "Numaranız [PHONE_abcdefgh].",
        }.get(question, "Tamam.")
        choice = {"index": 0, "message": _call(question) or {"content": said}, "finish_reason": "stop"}
        choice["message"]["role"] = "assistant"
        answer = {"id": "1", "object": "chat.completion", "model": request["model"], "choices": [choice]}
        body = json.dumps(answer if request["model"] == "silent" else answer | {"usage": _USAGE}).encode()
        self.send_response(500 if question == "fail" else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Provider) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
