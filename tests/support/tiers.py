"""A loopback endpoint with OpenAI's flex tier and its batches, each at half price."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field
from email.parser import BytesParser
from urllib.parse import parse_qs

from sea_tui.audit.events import CallSettled
from sea_tui.models.base import REPLY_LIMIT
from tests.support.endpoint import Endpoint
from tests.support.faults import error
from tests.support.wire import Answer

NO_CAPACITY = error(429, "Resource Unavailable", "resource_unavailable", {"retry-after-ms": "10"})

# What can become of a batch. Its results always come in another order.
FATES = ("expired", "cancelled", "failed", "repeated", "gaps", "oversized")
# What can befall a request about one. Only the first two come before it takes effect.
MISHAPS = ("rate_limit", "server_error", "bad_gateway", "drop", "torn")

_PAGE = 3
_STAGES = {
    ("POST", "files"): "upload",
    ("POST", "batches"): "create",
    ("GET", "batches"): "list",
    ("GET", "batches", "ID"): "look",
    ("POST", "batches", "ID", "cancel"): "cancel",
    ("GET", "files", "ID", "content"): "download",
}


@dataclass
class Job:
    id: str
    file: str
    lines: list
    fate: str | None
    status: str = "validating"
    created_at: int = field(default_factory=lambda: int(time.time()))
    completed: int = 0
    more: dict = field(default_factory=dict)
    delivered: list = field(default_factory=list)  # the lines whose sound replies can be read

    def shown(self):
        counts = {"total": len(self.lines), "completed": self.completed}
        fields = {"id": self.id, "object": "batch", "status": self.status, "request_counts": counts}
        return fields | {"input_file_id": self.file, "created_at": self.created_at, **self.more}


class Tiered(Endpoint):
    """
    fates:   a list that is used up batch by batch, or `() -> fate`
    mishaps: `stage -> mishap`, or an `Answer` to send instead; a stage is a value of `_STAGES`
    held:    while it is true, no batch ends unless it is cancelled
    serves:  the tier in which a flex request is really served
    queue:   the most lines that it takes in one batch
    """

    def __init__(self, *args, fates=(), held=False, serves="flex", queue=10**6, **options):
        super().__init__(*args, **options)
        self.fates = fates if callable(fates) else list(fates)
        self.held, self.serves, self.queue = held, serves, queue
        self.mishaps = lambda stage: None
        self.files, self.jobs, self.exchanges = {}, {}, 0
        self._tasks = set()

    @property
    def direct(self):
        return [request for request in self.requests if "batch" not in request.headers]

    def dress(self, request, body, thought):
        flex = request.body.get("service_tier") == "flex"
        body["service_tier"] = self.serves if flex else "default"
        if "batch" in request.headers or body["service_tier"] == "flex":
            request.usd /= 2

    async def respond(self, method, path, headers, content):
        self.exchanges += 1
        route, _, query = path.partition("?")
        kind, *rest = route.split("/")[2:]
        stage = _STAGES.get((method, kind, *["ID"] * bool(rest), *rest[1:]))
        if stage is None:
            return await super().respond(method, path, headers, content)
        if self.key and headers.get("authorization") != f"Bearer {self.key}":
            return error(401, "Incorrect API key provided", "invalid_api_key")
        if isinstance(mishap := self.mishaps(stage), Answer):
            return mishap
        if mishap in MISHAPS[:2]:
            return error(429 if mishap == "rate_limit" else 500, mishap, None, {"retry-after": "0"})
        await asyncio.sleep(self.latency)  # so that a kill can come on either side of its effect
        try:
            body = getattr(self, f"_{stage}")(*rest[:1] or (headers, content, parse_qs(query)))
        except KeyError:
            return error(404, "No such object")
        await asyncio.sleep(self.latency)
        if mishap == "bad_gateway":
            return Answer("<html><h1>502 Bad Gateway</h1></html>", 502)
        return Answer(body, delivery=mishap or "whole")

    def _upload(self, headers, content, _):
        form = BytesParser().parsebytes(
            f"content-type: {headers['content-type']}\r\n\r\n".encode() + content
        )
        parts = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        assert parts["purpose"] == b"batch"
        return {"id": self._keep(parts["file"]), "object": "file"}

    def _keep(self, content):
        self.files[id := f"file-{len(self.files)}"] = content
        return id

    def _create(self, headers, content, _):
        order = json.loads(content)
        lines = [json.loads(line) for line in self.files[order["input_file_id"]].splitlines()]
        assert {line["url"] for line in lines} == {order["endpoint"]}
        fates = self.fates
        fate = fates() if callable(fates) else fates.pop(0) if fates else None
        job = Job(f"batch_{len(self.jobs)}", order["input_file_id"], lines, fate)
        self.jobs[job.id] = job
        self._tasks.add(asyncio.create_task(self._run(job, {**headers, "batch": job.id})))
        return job.shown()

    def _list(self, headers, content, query):
        ids = list(reversed(self.jobs))
        ids = ids[ids.index(query["after"][0]) + 1 :] if "after" in query else ids
        page = _PAGE + len(self.jobs) // 2
        return {"data": [self.jobs[id].shown() for id in ids[:page]], "has_more": len(ids) > page}

    def _look(self, id):
        return self.jobs[id].shown()

    def _cancel(self, id):
        if (job := self.jobs[id]).status in ("validating", "in_progress"):
            job.status, job.fate = "cancelling", "cancelled"
        return job.shown()

    def _download(self, id):
        return self.files[id]

    async def _run(self, job, headers):
        if job.fate == "failed" or len(job.lines) > self.queue:
            code = "server_error" if job.fate == "failed" else "token_limit_exceeded"
            job.more = {"errors": {"data": [{"code": code, "message": "It cannot be run"}]}}
            job.status = "failed"
            return
        job.status = "in_progress"
        while self.held and job.status == "in_progress":
            await asyncio.sleep(0.01)
        lines = random.Random(job.id).sample(job.lines, len(job.lines))
        stopped = job.fate in ("expired", "cancelled")
        run, left = (lines[::2], lines[1::2]) if stopped else (lines, [])
        results = await asyncio.gather(*(self._line(line, headers) for line in run))
        output = [each for each in results if each["response"]["status_code"] == 200]
        errors = [each for each in results if each["response"]["status_code"] != 200]
        if job.fate == "expired":  # whereas those of a cancelled one are in neither file
            expired = {"response": None, "error": {"code": "batch_expired", "message": "Expired"}}
            errors += [{"custom_id": line["custom_id"], **expired} for line in left]
        job.completed = len(output)
        if output and job.fate in ("gaps", "oversized"):
            self.requests[output[0]["request"]].fault = job.fate
            output[0] |= {"whole": job.fate != "gaps", "padding": " " * REPLY_LIMIT}
        requests = ((each["custom_id"], self.requests[each["request"]]) for each in output)
        job.delivered = [name for name, request in requests if request.fault is None]
        if job.fate == "repeated":
            output += [*output[::3], {**results[0], "custom_id": "another's"}]
        for name, some in (("output_file_id", output), ("error_file_id", errors)):
            text = "".join(f"{_written(each)}\n" for each in some)
            job.more[name] = self._keep(text.encode()) if some else None
        job.status = job.fate if stopped else "completed"

    async def _line(self, line, headers):
        number = len(self.requests)
        answer = await super().respond("POST", line["url"], headers, json.dumps(line["body"]))
        whole = answer.delivery == "whole" and not isinstance(answer.body, bytes)
        response = {"status_code": answer.status, "body": answer.body if whole else None}
        return {"custom_id": line["custom_id"], "response": response, "request": number}

    def check(self, run):
        """No line is in two batches, and every sound reply is on record or still to be read."""
        jobs = list(self.jobs.values())
        names = [line["custom_id"] for job in jobs for line in job.lines]
        assert len(names) == len(set(names)), "a batch was created twice"
        out = {each.news.file for each in run.state.shipping.out.values()}
        settled = (each for _, _, each in run.log.read() if isinstance(each, CallSettled))
        heard = {each.call for each in settled if each.reply or (each.usd and "cap" in each.fault)}
        for job in (each for each in jobs if each.file not in out):
            assert job.status not in ("validating", "in_progress"), "a batch was forgotten"
            calls = {int(name.rpartition("-")[2]) for name in job.delivered}
            assert calls <= heard, "a paid reply was lost"


def _written(result):
    return json.dumps(result) if result.get("whole", True) else json.dumps(result)[:40]
