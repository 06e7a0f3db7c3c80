"""Choosing an embedder, and the full model and the endpoint at work."""

import json

import pytest

from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.embedding import choose, open_embedder
from sea_tui.knowledge.embedding.spec import ENGLISH, MULTILINGUAL
from tests.support.bases import invented_documents, write_documents
from tests.support.embeddings import EmbeddingServer
from tests.support.wire import Answer

KEY = "sk-only-for-the-embedder"


@pytest.fixture
def source(tmp_path):
    return write_documents(tmp_path / "a.jsonl", invented_documents(8, separate=True))


@pytest.fixture
def server():
    with EmbeddingServer() as running:
        yield running


@pytest.fixture
def endpoint(server, monkeypatch):
    monkeypatch.setenv("EMBED_KEY", KEY)
    return "--embedder", "openai:embed", "--base-url", server.url, "--api-key-env", "EMBED_KEY"


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("The café in São Paulo was opened by Édouard Müller in 1920.", ENGLISH),
        ("Part 4471 torque 12 Nm valve bracket assembly", ENGLISH),
        ("Die Stadt liegt am Rhein und ist der Sitz einer alten Hochschule.", MULTILINGUAL),
        ("La ville est connue pour le port et les jardins de la reine.", MULTILINGUAL),
        ("Москва стоит на реке.", MULTILINGUAL),
        ("東京は日本の首都です。", MULTILINGUAL),
    ],
)
def test_the_model_follows_the_language(text, model):
    assert choose.choose_model(text) == model


@pytest.mark.parametrize(
    ("size", "device", "kind"),
    [
        (10**4, "cpu", "full"),
        (10**8, "cpu", "static"),
        (10**8, "cuda", "full"),
        (10**11, "cuda", "static"),
    ],
)
def test_the_kind_follows_size_and_hardware(size, device, kind):
    assert choose.choose_kind(ENGLISH, min(size, choose.SMALL), size, device) == kind


@pytest.mark.parametrize("kind", ["static", "quick"])
def test_a_table_knows_related_words(kind):
    texts = ["a kitten purred", "the cat slept", "share prices fell"]
    kitten, cat, market = open_embedder(kind).embed(texts)
    assert kitten @ cat > kitten @ market + 0.15


def test_a_small_base_gets_the_full_model_until_it_outgrows_it(sea, source):
    sea.index(source, "--embedder", "auto", "--device", "cpu")
    assert sea.info()["embedder"] == {"kind": "full", "model": ENGLISH, "dimensions": 384}
    assert "comet" in sea("kb", "search", sea.kb, "stars in the sky", "--limit=1").out
    write_documents(source, invented_documents(200))
    sea("index", source, "--kb", sea.kb, "--device", "cpu")
    assert sea.info()["embedder"]["kind"] == "static"


def test_an_unusable_device_or_model_is_named(sea, source, tmp_path):
    assert "'abacus'" in sea.index(source, "--embedder", "full", "--device=abacus", status=2).err
    missing = f"full:{tmp_path / 'no' / 'model'}"
    assert "cannot load the embedder" in sea.index(source, "--embedder", missing, status=2).err
    assert not sea.kb.exists()


def test_an_endpoint_is_paid_once_for_each_text(sea, source, server, endpoint, monkeypatch):
    sea.index(source, *endpoint)
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
    assert not any(KEY.encode() in p.read_bytes() for p in sea.kb.rglob("*") if p.is_file())

    server.texts.clear()
    documents = invented_documents(9, separate=True)
    write_documents(source, documents[::-1])
    sea("index", source, "--kb", sea.kb)
    assert [text.startswith(documents[8]["title"]) for text in server.texts] == [True] * 3

    server.texts.clear()
    monkeypatch.delenv("EMBED_KEY")
    with KnowledgeBase.open(sea.kb) as kb:
        passages = list(kb)
        assert len(kb.similar(passages[0], 5)) == 5
        assert len(kb.embed_cheaply(["a question"])) == 1
        assert server.texts == []
        stored = kb.vectors(passages)
        monkeypatch.setenv("EMBED_KEY", KEY)
        assert stored == pytest.approx(
            kb.embed([f"{p.title}. {p.text}" for p in passages]), abs=1e-3
        )


def test_a_key_goes_only_to_its_own_endpoint(sea, source, server, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-meant-for-openai")
    sea.index(source, *endpoint)
    write_documents(source, invented_documents(9, separate=True))
    with EmbeddingServer() as other:
        sea("index", source, "--kb", sea.kb, "--base-url", other.url)
    assert other.texts
    assert "sk-" not in json.dumps(other.headers)


def test_a_refusal_ends_the_build_and_what_was_bought_is_kept(sea, source, server, endpoint):
    write_documents(source, invented_documents(200, paragraphs=1))
    refusal = Answer({"error": {"message": f"bad key {KEY}"}}, 401)
    server.fault = lambda: refusal if len(server.headers) == 6 else None
    error = sea.index(source, *endpoint, status=2).err
    assert "refused" in error
    assert KEY not in error
    sea.index(source, *endpoint)
    bought = [text for text in server.texts if text != "sea"]
    assert (len(bought), sea.info()["documents"]) == (400, 200)


def test_an_overloaded_endpoint_is_tried_again(sea, source, server, endpoint):
    busy = Answer({}, 429, {"retry-after-ms": "1"})
    server.fault = lambda: busy if len(server.headers) % 2 else None
    assert "8 documents" in sea.index(source, *endpoint).out


@pytest.mark.parametrize("body", ["<html>", {"error": "no"}, {"data": []}, {"data": [{}]}])
def test_a_reply_without_embeddings_is_an_error(sea, source, server, endpoint, body):
    server.fault = lambda: Answer(body)
    assert "one embedding" in sea.index(source, *endpoint, status=1).err


def test_a_missing_key_is_named_before_any_request(sea, source, server, endpoint, monkeypatch):
    monkeypatch.delenv("EMBED_KEY")
    assert "EMBED_KEY" in sea.index(source, *endpoint, status=2).err
    assert server.headers == []
