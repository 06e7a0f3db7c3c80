import gzip
import json

import pytest

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput, SeaError
from sea_tui.models.credentials import read_credentials
from sea_tui.models.endpoint.embeddings import REPLY_LIMIT, Embeddings
from tests.support.embeddings import EmbeddingServer
from tests.support.faults import error
from tests.support.wire import Answer

TEXTS = [f"text number {n}" for n in range(150)]


class Choosy(EmbeddingServer):
    def __init__(self, refuse=lambda texts: None):
        super().__init__()
        self.refuse, self.batches = refuse, []

    async def respond(self, method, path, headers, content):
        texts = json.loads(content)["input"]
        self.batches.append(len(texts))
        return self.refuse(texts) or await super().respond(method, path, headers, content)


def embed(server, texts):
    credentials = read_credentials(ModelSettings(), server.url, "embedder")
    batches = Embeddings(server.url, "scripted", credentials).batches(texts)
    return [row for rows in batches for row in rows]


def test_a_refused_batch_is_split_and_its_size_is_remembered():
    refusal = Answer({"message": "batch size 38 > maximum allowed batch size 32"}, 422)
    with Choosy(lambda texts: len(texts) > 32 and refusal) as server, Choosy() as lenient:
        assert embed(server, TEXTS) == embed(lenient, TEXTS)
    assert (server.texts, server.batches) == (TEXTS, [64, 32, 32, 32, 32, 22])


def test_a_text_too_large_for_the_server_is_shortened_alone():
    refusal = error(500, "input is too large to process. increase the physical batch size")
    with Choosy(lambda texts: max(map(len, texts)) > 2000 and refusal) as server:
        assert len(embed(server, ["word " * 700, *TEXTS])) == 151
    assert 1000 < len(server.texts[0]) <= 2000
    assert (server.texts[1:], server.batches[-2]) == (TEXTS, 64)


def test_a_refusal_of_every_size_is_reported():
    with Choosy(lambda _: error(400, "Nein.")) as server, pytest.raises(BadInput, match="Nein"):
        embed(server, TEXTS)
    assert server.batches == [64, 32, 16, 8, 4, 2, 1]


@pytest.mark.parametrize("packed", [False, True])
def test_a_reply_over_the_limit_is_refused_once(packed):
    answer = Answer(delivery="flood")
    if packed:
        answer = Answer(gzip.compress(bytes(REPLY_LIMIT + 1), 1), 200, {"content-encoding": "gzip"})
    with Choosy(lambda _: answer) as server, pytest.raises(SeaError, match="limit of 32 MB"):
        embed(server, TEXTS)
    assert len(server.batches) == 1
