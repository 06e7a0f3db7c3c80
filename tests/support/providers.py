"""Loopback endpoints with the habits that real providers document, or that their users report."""

from tests.support.endpoint import Endpoint, tokens
from tests.support.faults import error
from tests.support.wire import Answer

_THOUGHTS = "It might be A, or D. Let me think about A."


def _message(body):
    return body["choices"][0]["message"]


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


class Uncapped(Endpoint):
    cap_fields = ()


PROVIDERS = (
    *(OpenAIReasoner, DeepSeek, Gemini, Anthropic, OpenRouter),
    *(Ollama, VLLM, OlderVLLM, LlamaCpp),
)
