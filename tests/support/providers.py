"""Loopback endpoints with the habits that real providers document, or that their users report."""

from sea_tui.models.endpoint.responses import dig
from tests.support.endpoint import Endpoint, tokens
from tests.support.faults import error
from tests.support.wire import Answer

_THOUGHTS = "It might be A, or D. Let me think about A."


def _message(body):
    return body["choices"][0]["message"]


def _ran_out(answer):
    return dig(answer.body, "choices", 0, "finish_reason") == "length"


class OpenAIReasoner(Endpoint):
    """Also Azure's. It refuses max_tokens and sampling, and thinks inside the cap."""

    def __init__(self, *args, thinking=900, **options):
        super().__init__(*args, thinking=thinking, **options)

    def refuse(self, request):
        if "max_tokens" in request.body:
            said = (
                "Unsupported parameter: 'max_tokens' is not supported with this model. "
                "Use 'max_completion_tokens' instead."
            )
            return error(400, said, "unsupported_parameter", param="max_tokens")
        for key in ("temperature", "top_p"):
            if request.body.get(key, 1) != 1:
                said = f"Unsupported value: '{key}' does not support {request.body[key]}."
                return error(400, said, "unsupported_value", param=key)
        return None


class DeepSeek(Endpoint):
    cap_fields = ("max_tokens",)

    def __init__(self, *args, thinking=700, **options):
        super().__init__(*args, thinking=thinking, **options)

    def refuse(self, request):
        if request.body.get("response_format", {}).get("type") == "json_schema":
            return error(400, "This response_format type is unavailable now")
        return None

    def dress(self, request, body, thought):
        _message(body)["reasoning_content"] = _THOUGHTS
        hit = body["usage"]["prompt_cache_hit_tokens"] = body["usage"]["prompt_tokens"] // 2
        request.usd -= hit * self.price_in * 0.9 / 1e6  # a hit costs a tenth


class Gemini(Endpoint):
    _KNOWN = {"model", "messages", "max_tokens", "temperature", "top_p", "response_format"}

    def __init__(self, *args, thinking=300, **options):
        super().__init__(*args, thinking=thinking, **options)

    def refuse(self, request):
        for key in request.body.keys() - self._KNOWN:
            said = f'Invalid JSON payload received. Unknown name "{key}": Cannot find field.'
            return Answer([{"error": {"code": 400, "message": said}}], 400)
        return None

    def dress(self, request, body, thought):
        body["usage"]["completion_tokens"] -= thought
        del body["usage"]["completion_tokens_details"]


class Anthropic(Endpoint):
    models = None

    def refuse(self, request):
        if {"temperature", "top_p"} <= request.body.keys():
            return error(400, "`temperature` and `top_p` cannot both be specified for this model.")
        if "temperature" in request.body:
            return error(400, "`temperature` is deprecated for this model.")
        return None

    def dress(self, request, body, thought):
        if "response_format" in request.body:
            _message(body)["content"] = f"Here you are:\n```json\n{request.reply}\n```"


class OpenRouter(Endpoint):
    """Routes to a provider that costs half as much again as the listed price."""

    def dress(self, request, body, thought):
        request.usd = body["usage"]["cost"] = request.usd * 1.5

    async def respond(self, *args):
        answer = await super().respond(*args)
        if answer.status in (429, 500, 503):
            said = answer.body["error"]["message"]
            return Answer({"error": {"code": answer.status, "message": said}}, 200, answer.headers)
        return answer


class Ollama(Endpoint):
    cap_fields = ("max_tokens",)

    def input_tokens(self, request):
        return min(super().input_tokens(request), 2048)


class VLLM(Endpoint):
    field = "reasoning"
    context = 4096

    def __init__(self, *args, thinking=600, **options):
        super().__init__(*args, thinking=thinking, **options)

    def refuse(self, request):
        prompt, cap = tokens(request.system + request.user), request.body["max_tokens"]
        if prompt + cap > self.context:
            said = (
                f"This model's maximum context length is {self.context} tokens. However, you "
                f"requested {prompt + cap} tokens ({prompt} in the messages, {cap} in the "
                "completion). Please reduce the length of the messages or completion."
            )
            return Answer({"object": "error", "message": said, "code": 400}, 400)
        return None

    def dress(self, request, body, thought):
        _message(body).update({self.field: _THOUGHTS, "content": request.reply or None})
        del body["usage"]["completion_tokens_details"]


class OlderVLLM(VLLM):
    field = "reasoning_content"


class LlamaCpp(Endpoint):
    """Accepts a response format, and does not enforce it."""

    def dress(self, request, body, thought):
        if "response_format" in request.body:
            _message(body)["content"] = f"Sure! {request.reply[:-2]},]}} Hope that helps."


class NewerVLLM(VLLM):
    """Its refusal of a cap shares no wording with the older one's."""

    context = 8192

    def __init__(self, *args, thinking=2100, **options):
        super().__init__(*args, thinking=thinking, **options)

    def refuse(self, request):
        cap = request.body["max_tokens"]
        if cap > self.context:
            return error(400, f"max_tokens={cap} cannot be greater than max_model_len=8192")
        if cap + tokens(request.system + request.user) > self.context:
            said = f"maximum context length is 8192 tokens. However, you requested {cap} output"
            return error(400, f"This model's {said} tokens")
        return None


class Groq(Endpoint):
    """Counts the cap against a limit a minute, and turns unfinished JSON into an error."""

    def __init__(self, *args, thinking=2100, **options):
        super().__init__(*args, thinking=thinking, **options)

    def refuse(self, request):
        asked = tokens(request.system + request.user) + request.body["max_tokens"]
        if asked > 8000:
            said = f"Request too large on tokens per minute (TPM): Limit 8000, Requested {asked}"
            return error(413, said, "rate_limit_exceeded")
        return None

    async def respond(self, method, path, headers, content):
        answer = await super().respond(method, path, headers, content)
        if b"response_format" in content and _ran_out(answer):
            answer = error(400, "Failed to generate JSON", "json_validate_failed")
            said = "max completion tokens reached before generating a valid document"
            answer.body["error"]["failed_generation"] = said
        return answer


class UnfinishingOpenAI(OpenAIReasoner):
    """Reports a reply that ran out of tokens as an error."""

    async def respond(self, *args):
        answer = await super().respond(*args)
        said = "Could not finish the message because max_tokens or model output limit was reached"
        return error(400, said) if _ran_out(answer) else answer


class PriorityOpenAI(Endpoint):
    """A project that is set to the priority tier. Its table leaves the price to genai-prices."""

    def __init__(self, *args, price_in=12.5, price_out=75.0, **options):
        super().__init__(*args, price_in=price_in, price_out=price_out, **options)

    def table(self, **changes):
        listed = {"model": "openai:gpt-5.5", "price_in": None, "price_out": None}
        return super().table(**listed | changes)

    def dress(self, request, body, thought):
        body["service_tier"] = "priority"


class CostlessGateway(Endpoint):
    """Reports a cost of nothing for a model whose price it does not know."""

    def dress(self, request, body, thought):
        body["usage"]["cost"] = (0, False)[request.number % 2]


class LMStudio(Endpoint):
    def refuse(self, request):
        if request.body.get("response_format", {}).get("type") == "json_object":
            return Answer({"error": "'response_format.type' must be 'json_schema' or 'text'"}, 400)
        return None


class Uncapped(Endpoint):
    cap_fields = ()


PROVIDERS = (
    *(OpenAIReasoner, DeepSeek, Gemini, Anthropic, OpenRouter),
    *(Ollama, VLLM, OlderVLLM, LlamaCpp, NewerVLLM, LMStudio),
    *(Groq, UnfinishingOpenAI, PriorityOpenAI, CostlessGateway),
)
