"""A stand-in for a language model, on loopback. It speaks OpenAI's and Anthropic's protocols."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

TOKENS_IN, TOKENS_OUT = 100, 20


class Status(NamedTuple):
    """An answer that is an HTTP error."""

    code: int
    message: str = "It went wrong."


class Reply(NamedTuple):
    """Answers, each a tool call. They may end "cut", "refused", or "broken" despite status 200."""

    answers: list
    ending: str = "whole"


class ModelServer(ThreadingHTTPServer):
    """`answer` takes the user's first message, and gives a value, text, `Reply` or `Status`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = lambda message: {"statements": []}
        self.tokens_in = lambda request: TOKENS_IN
        self.requests = []
        self.released = threading.Event()

    def hang(self):
        """Gives no answer for as long as the test lasts."""
        self.released.wait(120)
        return Status(500)

    def asked(self):
        """The messages that have come since this was last called."""
        requests, self.requests = self.requests, []
        return [_message(request) for request in requests]


def _message(request):
    messages = request.get("messages") or request["input"]
    content = next(each["content"] for each in messages if each["role"] == "user")
    return content if isinstance(content, str) else content[0]["text"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not (protocol := _PROTOCOLS.get(self.path.partition("?")[0])):
            return self._send(404, "404 page not found", "text/plain")
        self.server.requests.append(request)
        answer = self.server.answer(_message(request))
        if isinstance(answer, Status):
            return self._send(answer.code, json.dumps({"error": {"message": answer.message}}))
        reply = answer if isinstance(answer, Reply) else Reply([answer])
        texts = [each if isinstance(each, str) else json.dumps(each) for each in reply.answers]
        body = protocol(request, texts, reply.ending, self.server.tokens_in(request))
        if not request.get("stream"):
            return self._send(200, json.dumps(body))
        events = (f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in body)
        return self._send(200, "".join(events), "text/event-stream")

    def _send(self, status, text, media_type="application/json"):
        data = text.encode()
        # The client may have given up.
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "5")
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


def _completion(request, texts, ending, tokens_in):
    message, reason = {"role": "assistant", "content": "".join(texts)}, "stop"
    if tools := request.get("tools"):
        calls = [
            {
                "id": f"call-{len(request['messages'])}-{n}",
                "type": "function",
                "function": {"name": tools[0]["function"]["name"], "arguments": text},
            }
            for n, text in enumerate(texts)
        ]
        message, reason = {**message, "content": None, "tool_calls": calls}, "tool_calls"
    reason = {"cut": "length", "refused": "content_filter"}.get(ending, reason)
    choice = {"index": 0, "message": message, "finish_reason": reason}
    return {
        "id": "completion",
        "object": "chat.completion",
        "created": 1,
        "model": request["model"],
        "choices": [] if ending == "broken" else [choice],
        "usage": {
            "prompt_tokens": tokens_in,
            "completion_tokens": TOKENS_OUT,
            "total_tokens": tokens_in + TOKENS_OUT,
        },
    }


def _response(request, texts, ending, tokens_in):
    call = {"type": "function_call", "name": request["tools"][0]["name"]}
    reason = {"cut": "max_output_tokens", "refused": "content_filter"}.get(ending)
    return {
        "id": "response",
        "object": "response",
        "created_at": 1,
        "model": request["model"],
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": [{**call, "call_id": f"call-{n}", "arguments": t} for n, t in enumerate(texts)],
        "usage": {"input_tokens": tokens_in, "output_tokens": TOKENS_OUT},
    }


def _anthropic_message(request, texts, ending, tokens_in):
    """A message or, since pydantic-ai streams from Claude's current models, a list of events."""
    reason = {"cut": "max_tokens", "refused": "refusal"}.get(ending, "tool_use")
    call = {"type": "tool_use", "name": request["tools"][0]["name"], "input": {}}
    calls = [{**call, "id": f"call-{len(request['messages'])}-{n}"} for n in range(len(texts))]
    usage = {"input_tokens": tokens_in, "output_tokens": TOKENS_OUT}
    message = {"id": "message", "type": "message", "role": "assistant", "model": request["model"]}
    if not request.get("stream"):
        content = [{**c, "input": json.loads(t)} for c, t in zip(calls, texts, strict=True)]
        return {**message, "content": content, "stop_reason": reason, "usage": usage}
    events = [{"type": "message_start", "message": {**message, "content": [], "usage": usage}}]
    for index, text in enumerate(texts):
        delta = {"type": "input_json_delta", "partial_json": text}
        events += [
            {"type": "content_block_start", "index": index, "content_block": calls[index]},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    if ending == "broken":
        error = {"type": "overloaded_error", "message": "Overloaded"}
        return [*events, {"type": "error", "error": error}]
    end = {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    return [*events, end, {"type": "message_stop"}]


_PROTOCOLS = {
    "/v1/chat/completions": _completion,
    "/v1/responses": _response,
    "/v1/messages": _anthropic_message,
}


@contextmanager
def serving():
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()
