"""A model behind any OpenAI-compatible endpoint."""

import difflib
import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt, Reply, Role, Usage
from sea_tui.errors import BadInput
from sea_tui.models.address import base_url
from sea_tui.models.base import CallFault, Completion, name_of, no_pictures, size
from sea_tui.models.credentials import read_credentials
from sea_tui.models.endpoint.batch_api import BatchApi, Outcome
from sea_tui.models.endpoint.batch_lines import Line, SnugCaps
from sea_tui.models.endpoint.dialect import Body, Dialect, characters_in
from sea_tui.models.endpoint.failures import Failure, read_failure
from sea_tui.models.endpoint.provider import tariff_of
from sea_tui.models.endpoint.responses import (
    CUT_OFF,
    CUT_OFF_THINKING,
    Bill,
    dig,
    read_bill,
    read_rejected_reply,
    read_reply,
)
from sea_tui.models.endpoint.shutdowns import shutdown_warning
from sea_tui.models.endpoint.sight import Sight, listed_as_blind
from sea_tui.models.endpoint.wire import NoResponse, Response
from sea_tui.models.pricing.ceiling import Ceiling
from sea_tui.models.pricing.pixels import PictureTokens

if TYPE_CHECKING:
    from sea_tui.models.endpoint.transport import Transport

PROMPT_CUT = "prompt cut by the server's context limit"

_REACH_SECONDS = 12.0
_FLEX_SECONDS = 900.0
_CAP_SLACK = 2  # some servers count an end-of-text token or two past the cap
_MOST_CHARACTERS_A_TOKEN = 12


class Endpoint:
    local = False

    def __init__(self, settings: ModelSettings, role: Role) -> None:
        self.concurrency = settings.concurrency
        self._settings = settings
        self._role = role
        self._url = base_url(settings)
        self._credentials = read_credentials(settings, self._url, role)
        self._dialect = Dialect(settings, role, self._url)
        self._tariff = tariff_of(settings)
        self._ceiling = Ceiling(self._tariff.dearest, settings)
        self._pixels = PictureTokens(name_of(settings))
        self._sight = Sight()
        self._transport: Transport | None = None
        self._has_answered = False
        self._snug = SnugCaps()
        self.batches = BatchApi(self._connect, self._credentials, role, settings.timeout)
        # A run's config states every default, so one cannot be told from a choice.
        patient = settings.tier == "flex" and settings.timeout == ModelSettings().timeout
        self._timeout = _FLEX_SECONDS if patient else settings.timeout
        self._served: dict[str, Any] = {}  # what /models says, by name

    def worst_case(self, prompt: Prompt) -> float:
        return self._ceiling.of(self._most_input(prompt), self._dialect.cap)

    def observe(self, prompt_size: int, usage: Usage, usd: float | None) -> None:
        self._ceiling.observe(prompt_size, usage, usd)
        if usage.reasoning:
            self._dialect.make_room_to_think(usage.output)

    def expect_pictures(self) -> None:
        self._sight.wanted = True

    async def start(self) -> None:
        # Any answer will do: many servers lack /models, and some keys may not read it.
        try:
            response = await self._connect().send("/models", None, _REACH_SECONDS)
        except NoResponse as silence:
            if silence.sent:
                return
            cause = self._credentials.quote(str(silence))
            raise BadInput(
                f"cannot reach the {self._role} at {self._url}: {cause}. "
                f"Start the server, or correct base_url in [{self._role}]"
            ) from None
        if isinstance(listed := dig(response.body, "data"), list):
            self._served = {str(dig(entry, "id")): entry for entry in listed}
        if self._settings.tier == "batch" and not await self.batches.exists():
            raise BadInput(f"{self._url} has no batch API; remove tier under [{self._role}]")
        if self._sight.wanted and listed_as_blind(self._served.get(name_of(self._settings))):
            raise BadInput(no_pictures(self._role, self._settings, "its endpoint lists it so"))

    def warnings(self) -> list[str]:
        name = name_of(self._settings)
        warning = shutdown_warning(name, dig(self._served.get(name), "shutdown_date"))
        return [warning] if warning else []

    async def complete(self, prompt: Prompt, reserved: float = math.inf) -> Completion:
        # The cap may have grown since the money was set aside.
        caps, most = list(self._dialect.caps()), self._most_input(prompt)
        cap = next((c for c in caps if self._ceiling.of(most, c) <= reserved), caps[-1])
        cap = min(cap, self._dialect.cap_for(prompt))
        sent = self._dialect.body(prompt, cap)
        try:
            response = await self._connect().send("/chat/completions", sent, self._timeout)
        except NoResponse as silence:
            raise silence.fault(self._credentials.quote(str(silence))) from None
        return self._read(response, read_bill(response.body), prompt, sent, cap)

    def line(self, prompt: Prompt) -> Line:
        """The same request, for a batch."""
        usual = min(self._dialect.cap, self._dialect.cap_for(prompt))
        cap = usual if self._settings.max_tokens else self._snug.cap(prompt, usual)
        usd = self._ceiling.of(self._most_input(prompt), cap, usual) * self._tariff.batch_share
        return Line(prompt, self._dialect.body(prompt, cap), cap, usd)

    def read_line(self, outcome: Outcome, line: Line | None, size: int, cap: int) -> Completion:
        """Raises `CallFault`. Of a `line` that an earlier engine sent, only the sizes are known."""
        if outcome.response is None:
            raise CallFault("flaky", outcome.said)
        prompt = line.prompt if line else Prompt("?" * size, "?")
        sent = line.body if line else self._dialect.body(prompt, cap)
        bill = replace(read_bill(outcome.response.body), tier="batch")
        done = self._read(outcome.response, bill, prompt, sent, cap)
        usual = min(self._dialect.cap, self._dialect.cap_for(prompt))
        filled = done.usage.output + _CAP_SLACK >= cap or not done.usage.input
        if done.reply.flaw == CUT_OFF and filled and cap < usual:
            self._ceiling.observe(size, done.usage, done.usd)
            raise CallFault("adjusted", f"the reply outgrew a cap of {cap} tokens", usd=done.usd)
        return done

    def _read(
        self, response: Response, bill: Bill, prompt: Prompt, sent: Body, cap: int
    ) -> Completion:
        reply = read_reply(response.body) if response.status == 200 else None
        if reply is None and response.status in (200, 400, 422):
            reply = read_rejected_reply(response.body)
        if reply is None:
            failure = read_failure(
                response.status, response.body, response.headers, has_answered=self._has_answered
            )
            if self._sight.denied(prompt, failure):
                raise self._blind(failure.quoted(self._credentials))
            fault = self._fault(failure, prompt, sent)
            if failure.maybe_billed or bill.usd or bill.usage.input:
                fault.usd = self._cost(bill)
            raise fault
        self._has_answered = True
        self._dialect.taken(prompt, sent)
        self._snug.observe(prompt, bill.usage, cut_off=reply.flaw.startswith(CUT_OFF))
        self._sight.taken(prompt)
        self._pixels.observe(prompt.pictures, bill.usage.input)
        return self._completion(reply, bill, prompt, sent, cap)

    async def close(self) -> None:
        if self._transport is not None:
            await self._transport.close()
            self._transport = None

    def _connect(self) -> "Transport":
        from sea_tui.models.endpoint.transport import Transport  # importing the SDK takes a second

        if self._transport is None:
            self._transport = Transport(self._url, self._credentials.headers)
        return self._transport

    def _most_input(self, prompt: Prompt) -> int:
        return size(prompt) + self._pixels.most(prompt.pictures)

    def _cost(self, bill: Bill) -> float | None:
        return self._tariff.cost(bill.usage, bill.cache_written, bill.usd, bill.tier)

    def _completion(
        self, reply: Reply, bill: Bill, prompt: Prompt, sent: Body, cap: int
    ) -> Completion:
        if bill.usd and not bill.usage.input:  # a cost without counts must still raise the ceiling
            bill = replace(bill, usage=Usage(size(prompt) // 4 + 1, len(reply.text) // 4))
        usd, usage = self._cost(bill), bill.usage
        over_cap = (
            bill.completion > cap + _CAP_SLACK
            if bill.completion
            else len(reply.text) > cap * _MOST_CHARACTERS_A_TOKEN
        )
        flaw = CUT_OFF_THINKING if reply.flaw == CUT_OFF and usage.reasoning else reply.flaw
        if over_cap:
            self._dialect.send_every_cap_field()
        elif flaw == CUT_OFF_THINKING:
            self._dialect.make_room_to_think(cap)
            if self._dialect.cap > cap:
                self._ceiling.observe(size(prompt), usage, usd)
                message = f"reasoning used all {cap} tokens; the cap is now {self._dialect.cap}"
                raise CallFault("adjusted", message, usd=usd)
        if _was_cut(sent, usage.input):
            flaw = PROMPT_CUT
        reply = Reply(self._credentials.hide(reply.text), flaw)
        return Completion(reply, usage, usd, over_cap, bill.tier)

    def _fault(self, failure: Failure, prompt: Prompt, sent: Body) -> CallFault:
        said = failure.quoted(self._credentials)
        where, table = f"the {self._role}'s endpoint", f"[{self._role}]"
        if fault := failure.of_any_request(self._role, self._credentials):
            if fault.kind == "busy" and self._settings.tier == "flex":
                fault.kind = "full"
            return fault
        if failure.cause in ("model", "address"):
            remedy = f"Check model and base_url (it often ends in /v1) in {table}"
            message = f"{self._url} does not serve {self._settings.model} ({said}). {remedy}"
            return CallFault("fatal", message + self._suggestion(), bad_input=True)
        if change := self._dialect.adjust(prompt, sent, failure):
            return CallFault("adjusted", f"the endpoint {change}")
        if failure.cause == "request" and (setting := self._dialect.setting_blamed(failure.said)):
            message = f"{where} refuses the request ({said}). Change {setting} in {table}"
            return CallFault("fatal", message, bad_input=True)
        if self._sight.hopeless(prompt, failure):
            return self._blind(f"every prompt with one was refused; {said}")
        return CallFault("refused", said)

    def _blind(self, cause: str) -> CallFault:
        return CallFault("fatal", no_pictures(self._role, self._settings, cause), bad_input=True)

    def _suggestion(self) -> str:
        name = name_of(self._settings)
        nearest = difflib.get_close_matches(name, self._served, n=5, cutoff=0)
        return f"; it lists {self._credentials.quote(', '.join(nearest))}" if nearest else ""


def _was_cut(sent: Body, tokens: int) -> bool:
    """Ollama cuts long prompts in silence. The sign: too few tokens, just a context's worth."""
    if tokens < 251 or abs(tokens - 2 ** round(math.log2(tokens))) > 5:
        return False
    return characters_in(sent) > 6 * tokens
