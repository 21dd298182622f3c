"""An uploaded picture, drawn afresh as the site's icons. None of the file's own bytes is kept, nor its metadata."""

from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from PIL import Image, ImageOps, ImageStat

# With three legal pages at their longest, the form still fits the server's limit for a request.
MAX_BYTES = 400_000
MAX_SIDE = 4096
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
# Each icon's side, and how much of it the picture takes. A phone may crop the maskable one to a circle.
ICONS = {"small": (96, 1.0), "180": (180, 1.0), "192": (192, 1.0), "512": (512, 1.0), "maskable": (512, 0.56)}

TOO_HEAVY = f"A logo may have {MAX_BYTES // 1000} KB at most."
TOO_LARGE = f"A logo may be {MAX_SIDE:,} pixels wide and high at most."
UNREADABLE = "That file cannot be read as a PNG, JPEG, WebP or GIF picture."
BLANK = "That picture is wholly transparent."


@dataclass(frozen=True)
class Logo:
    icons: dict[str, bytes]

    @property
    def digest(self) -> str:
        return sha256(self.icons["512"]).hexdigest()[:16]


def from_upload(upload: UploadedFile[bytes]) -> Logo:
    if (upload.size or 0) > MAX_BYTES:
        raise ValidationError(TOO_HEAVY)
    picture = _read(upload.read())
    if not (visible := picture.getbbox()):
        raise ValidationError(BLANK)
    picture = picture.crop(visible)
    picture.thumbnail((1024, 1024))
    # A logo with a transparent ground is made for either a light or a dark page, and the header is dark.
    is_light = ImageStat.Stat(picture.convert("L"), picture.getchannel("A")).mean[0] > 200
    is_cut_out = picture.getchannel("A").histogram()[255] < picture.width * picture.height
    ground = "#1d2521" if is_light and is_cut_out else "#ffffff"
    margin = 0.86 if is_cut_out else 1
    return Logo({name: _icon(picture, ground, side, min(share, margin)) for name, (side, share) in ICONS.items()})


def _read(data: bytes) -> Image.Image:
    try:
        picture = Image.open(BytesIO(data), formats=FORMATS)
        if max(picture.size) > MAX_SIDE:
            raise ValidationError(TOO_LARGE)
        upright = ImageOps.exif_transpose(picture)
        # Pillow would clip 16-bit greys to white.
        return (upright.point(lambda grey: grey / 256) if upright.mode == "I;16" else upright).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise ValidationError(TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise ValidationError(UNREADABLE) from None


def _icon(picture: Image.Image, ground: str, side: int, share: float) -> bytes:
    scale = side * share / max(picture.size)
    width, height = (max(1, round(length * scale)) for length in picture.size)
    fitted = picture.resize((width, height), Image.Resampling.LANCZOS)
    icon, file = Image.new("RGB", (side, side), ground), BytesIO()
    icon.paste(fitted, ((side - width) // 2, (side - height) // 2), fitted)
    icon.save(file, "PNG")
    return file.getvalue()
