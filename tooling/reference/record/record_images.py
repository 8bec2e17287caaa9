"""Picture files that Pillow writes, and the pixels that it reads back from them."""

import base64
import io
import random

from PIL import Image, ImageCms

GROUPS = ["colours", "masks"]
SIZE = (6, 4)


def noise(mode, first=(), levels=256):
    rng = random.Random(mode)
    count = SIZE[0] * SIZE[1] * Image.getmodebands(mode)
    return Image.frombytes(mode, SIZE, bytes([*first, *(rng.randrange(levels) for _ in range(count))][:count]))


def with_palette(levels):
    picture = noise("P", [0, 1, levels - 1], levels)
    picture.putpalette(random.Random(levels).randbytes(3 * levels))
    return picture


def other_profile():
    """sRGB's profile with red and blue swapped, so that applying it shows."""
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    return swapped[:24] + bytes([7, 208, 0, 1, 0, 1] + [0] * 6) + swapped[36:]  # a fixed date


def saved(name, picture, file_format, **options):
    file = io.BytesIO()
    picture.save(file, file_format, **options)
    return {"name": name, "file": base64.b64encode(file.getvalue()).decode()}, Image.open(file)


def hand_picked():
    primaries = noise("RGB", [255, 0, 0, 0, 255, 0, 0, 0, 255])
    for case, picture in [
        saved("RGB", primaries, "PNG"),
        saved("RGB with a profile", primaries, "PNG", icc_profile=other_profile()),
        saved("grey", noise("L"), "PNG"),
        saved("a palette", with_palette(256), "PNG"),
        saved("JPEG", primaries, "JPEG", subsampling=0),
        saved("CMYK", noise("CMYK"), "JPEG"),
        saved("CMYK black", Image.new("CMYK", SIZE, (0, 0, 0, 255)), "JPEG"),
    ]:
        pixels = {key: list(picture.convert(mode).tobytes()) for key, mode in [("rgb", "RGB"), ("grey", "L")]}
        yield "colours", {**case, **pixels}

    for case, picture in [
        *(saved(f"a palette of {levels}", with_palette(levels), "PNG") for levels in [2, 4, 16, 256]),
        saved("a palette with a transparent entry", with_palette(21), "PNG", transparency=0),
        saved("grey", noise("L", levels=5), "PNG"),
    ]:
        yield "masks", {**case, "labels": list(picture.tobytes())}
