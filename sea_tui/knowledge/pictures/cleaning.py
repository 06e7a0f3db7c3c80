"""Makes of any picture an upright, bounded JPEG that holds its pixels and nothing else."""

import io
import os
import warnings
from contextlib import suppress
from pathlib import Path

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from sea_tui.audit.values import Jpeg
from sea_tui.knowledge.documents import Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.plain import one_line
from sea_tui.store.pictures import LONGEST_SIDE, id_of

_FORMATS = ("JPEG", "PNG", "WEBP")
_QUALITY = 92
_TOO_MANY = f"more than {limits.PICTURE_PIXELS // 10**6} million pixels, the limit; shrink it"


def clean(path: str) -> Jpeg:
    """Raises `Unreadable`. The limits are tested before any pixel is decoded."""
    try:
        if os.path.getsize(path) > limits.PICTURE_BYTES:
            raise Unreadable(f"larger than {limits.PICTURE_BYTES // limits.MB} MB, the limit")
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > limits.PICTURE_PIXELS:
                raise Unreadable(_TOO_MANY)
            if min(image.size) < limits.PICTURE_SIDE:
                raise Unreadable(f"a side is under {limits.PICTURE_SIDE} pixels")
            if _is_clean(image, path):
                image.load()
                return Jpeg(Path(path).read_bytes(), *image.size)
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG can be decoded smaller
            shown = _as_shown(ImageOps.exif_transpose(image))
    except Unreadable:
        raise
    except Image.DecompressionBombError:
        raise Unreadable(_TOO_MANY) from None
    except UnidentifiedImageError:
        raise Unreadable("damaged, or not a JPEG, PNG or WebP picture") from None
    except Exception as error:  # on a damaged file, a decoder may raise anything
        cause = getattr(error, "strerror", None) or f"damaged ({one_line(str(error))[:100]})"
        raise Unreadable(cause) from error
    shown.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    data = io.BytesIO()
    shown.save(data, "JPEG", quality=_QUALITY, subsampling=0)
    return Jpeg(data.getvalue(), *shown.size)


def _is_clean(image: Image.Image, path: str) -> bool:
    """As one that sea exported is. Saving it again would make it another picture."""
    if not isinstance(image, JpegImageFile) or image.mode != "RGB":
        return False
    if max(image.size) > LONGEST_SIDE or [name for name, _ in image.applist] != ["APP0"]:
        return False
    data = Path(path).read_bytes()
    ends_at_once = data.find(b"\xff\xd9") == len(data) - 2
    return ends_at_once and id_of(data) == Path(path).stem


def _as_shown(image: Image.Image) -> Image.Image:
    """In sRGB, on a new canvas, which inherits no metadata."""
    if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
        image = image.point(lambda value: value / 257).convert("L")
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    colours = image if image.mode in ("CMYK", "L", "RGB") else image.convert("RGB")
    if profile := image.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # viewers ignore a bad profile too
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                colours, io.BytesIO(profile), srgb, outputMode="RGB"
            )
            colours = converted or colours
    canvas = Image.new("RGB", image.size, _backdrop(colours, alpha))
    canvas.paste(colours.convert("RGB"), mask=alpha)
    return canvas


def _backdrop(colours: Image.Image, alpha: Image.Image | None) -> str:
    """White, unless all that is drawn is too pale to be seen on it."""
    drawn = colours.convert("L").histogram(alpha) if alpha else [1]
    return "white" if sum(drawn[:230]) >= 0.01 * sum(drawn) else "dimgray"
