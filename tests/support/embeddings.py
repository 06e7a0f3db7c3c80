"""An embeddings endpoint on loopback. Texts that share words get similar vectors."""

import json
import zlib

from tests.support.wire import Answer, Server


class EmbeddingServer(Server):
    def __init__(self):
        self.texts = []  # every text that was embedded, and so would be billed
        self.headers = []
        self.fault = lambda: None  # may give an Answer to send instead

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    async def respond(self, method, path, headers, content):
        assert (method, path) == ("POST", "/v1/embeddings")
        self.headers.append(headers)
        if answer := self.fault():
            return answer
        texts = json.loads(content)["input"]
        self.texts += texts
        rows = [{"index": n, "embedding": _vector(text)} for n, text in enumerate(texts)]
        return Answer({"object": "list", "data": rows[::-1]})


def _vector(text):
    vector = [0] * 64
    for word in set(text.lower().split()):
        code = zlib.crc32(word.encode())
        vector[code % 64] += 1 if code & 64 else -1
    return vector
