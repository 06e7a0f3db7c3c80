"""Loads a Hugging Face model: quietly, and without asking the hub for what is already here."""

import logging
import os
import warnings
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput
from sea_tui.models.base import name_of
from sea_tui.plain import one_line


class TextOnly(BadInput):
    """Pictures were wanted of a model that has no part to see them with."""


def load(settings: ModelSettings, *, pictures: bool = False) -> tuple[Any, Any]:
    """The tokenizer, or a vision-language model's processor, and the model on its device."""
    transformers.logging.set_verbosity(logging.CRITICAL)
    transformers.logging.disable_progress_bar()
    huggingface_hub.logging.set_verbosity_error()
    name = os.path.expanduser(name_of(settings))
    device = _device(settings)
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                return _load(name, device, pictures, local_files_only=True)
            except (OSError, ValueError, TypeError):
                if Path(name).exists():
                    raise
                return _load(name, device, pictures, local_files_only=False)
    except BadInput:
        raise
    except Exception as error:  # the hub, the tokenizers and the weights each have their own
        cause = one_line(str(error).strip().partition("\n")[0])[:200]
        raise BadInput(
            f"cannot load the model {name}: {cause} Check its name and the network; "
            "a gated model needs HF_TOKEN, and a folder's path works too"
        ) from None


def _load(
    name: str, device: torch.device, pictures: bool, *, local_files_only: bool
) -> tuple[Any, Any]:
    options = {"local_files_only": local_files_only, "trust_remote_code": False}
    config = transformers.AutoConfig.from_pretrained(name, **options)
    sees = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    if pictures and not sees:
        raise TextOnly("it is a language model")
    reader: Any = None
    if pictures or (sees and not _reads_text_alone(config)):
        kind, reader = transformers.AutoModelForImageTextToText, _processor(name, config, options)
    elif config.is_encoder_decoder:
        kind = transformers.AutoModelForSeq2SeqLM
    elif all(a.endswith(("MaskedLM", "Classification")) for a in config.architectures or [""]):
        raise BadInput(f"{name} does not generate text: name a causal or seq2seq language model")
    else:
        kind = transformers.AutoModelForCausalLM
    # Half precision is extremely slow on most processors.
    dtype = torch.float32 if device.type == "cpu" else "auto"
    model, report = kind.from_pretrained(
        name, config=config, dtype=dtype, use_safetensors=True, output_loading_info=True, **options
    )
    if report["missing_keys"]:  # they would be random, and so would the answers
        raise BadInput(f"{name} lacks the weights to generate text: name a language model")
    reader = reader or transformers.AutoTokenizer.from_pretrained(name, **options)
    return reader, model.to(device).eval()


def _reads_text_alone(config: Any) -> bool:
    return config.is_encoder_decoder or type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING


def _processor(name: str, config: Any, options: dict[str, bool]) -> Any:
    try:
        processor = transformers.AutoProcessor.from_pretrained(name, **options)
    except ImportError as error:
        cause = one_line(str(error).strip()).partition(". ")[0][:200]
        raise BadInput(f"cannot load the model {name}: {cause}") from None
    chats = all(getattr(processor, key, None) for key in ("chat_template", "image_token"))
    if config.is_encoder_decoder or not chats:
        raise BadInput(f"{name} cannot be asked about a picture: name a chat or instruct model")
    return processor


def _device(settings: ModelSettings) -> torch.device:
    int8 = settings.precision == "int8"
    found = None if int8 else torch.accelerator.current_accelerator(check_available=True)
    try:
        device = torch.device(settings.device or found or "cpu")
        torch.empty(1, device=device)
    except Exception:  # torch raises a different error for each kind of device
        raise BadInput(
            f"device {settings.device!r} is not available: use cpu, cuda or mps, or leave it out"
        ) from None
    if int8 and device.type != "cpu":
        raise BadInput('precision = "int8" runs on the CPU only: remove it, or remove device')
    return device
