"""Pictures of one colour, and an endpoint that is billed for them by their pixels."""

import base64
import io

from PIL import Image

from sea_tui.audit.values import Jpeg
from tests.support.endpoint import Endpoint


def jpeg(colour="red", width=64, height=48):
    file = io.BytesIO()
    Image.new("RGB", (width, height), colour).save(file, "JPEG")
    return Jpeg(file.getvalue(), width, height)


class PixelEndpoint(Endpoint):
    """`rule` gives a picture's tokens from its width and height. `shown` lists the parts sent."""

    def __init__(self, script=lambda request: "B", rule=lambda width, height: 85, **more):
        super().__init__(script, **more)
        self.rule, self.shown = rule, []

    def refuse(self, request):
        message = request.body["messages"][-1]
        request.sizes = []
        if isinstance(message["content"], list):
            *parts, text = message["content"]
            message["content"] = text["text"]
            self.shown += parts
            files = (base64.b64decode(part["image_url"]["url"].split(",")[1]) for part in parts)
            request.sizes = [Image.open(io.BytesIO(file)).size for file in files]

    def input_tokens(self, request):
        return super().input_tokens(request) + sum(self.rule(*size) for size in request.sizes)
