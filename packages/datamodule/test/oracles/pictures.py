"""Writes pictures into a folder, and prints what Pillow and torchvision make of them."""
import json, sys
import numpy as np, torch
from PIL import Image, ImageOps
from torchvision import tv_tensors
from torchvision.transforms import v2
from torchvision.transforms.v2 import functional as F

rng = np.random.default_rng(0)
torch.manual_seed(0)
noise = lambda *shape: rng.integers(0, 256, shape, dtype=np.uint8)
flat = lambda values: np.asarray(values).ravel().tolist()
channels_last = lambda tensor: flat(tensor.permute(1, 2, 0))

resized = []
for number in range(30):
    old, new = rng.integers(1, 70, 2).tolist(), rng.integers(4, 50, 2).tolist()
    image = Image.fromarray(noise(*old, 3) if number % 3 else noise(*old))
    file = f"{sys.argv[1]}/{number}.png"
    image.save(file)
    for name in ["nearest", "box", "bilinear", "hamming", "bicubic", "lanczos"]:
        method, size = Image.Resampling[name.upper()], tuple(new[::-1])
        fits = {"fill": image.resize(size, method), "cover": ImageOps.fit(image, size, method)}
        if min(old) > 15:
            fits["contain"] = ImageOps.pad(image, size, method, color="white")
        for fit, result in fits.items():
            options = dict(size=new, fit=fit, filter=name, channels=3 if number % 3 else 1)
            resized.append(dict(file=file, options=options, pixels=flat(result)))

pixels, labels = noise(37, 52, 3), noise(37, 52) % 5
pixels[0, :4] = [[0, 0, 0], [255, 255, 255], [90, 90, 90], [255, 255, 0]]
picture, mask = Image.fromarray(pixels), Image.fromarray(labels)
floats = F.to_dtype(F.to_image(pixels), torch.float32, scale=True)
as_floats = lambda image: flat(np.asarray(image) / 255)
nearest = Image.Resampling.NEAREST
mean, std = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
transformed = [
    (dict(resize=24, centerCrop=[20, 21]), as_floats(F.center_crop(F.resize(picture, 24), [20, 21])), F.center_crop(F.resize(mask, 24, nearest), [20, 21])),
    (dict(randomResizedCrop=dict(size=[20, 30], scale=[1, 1], ratio=[2, 2])), as_floats(F.resized_crop(picture, 5, 0, 26, 52, [20, 30])), F.resized_crop(mask, 5, 0, 26, 52, [20, 30], nearest)),
    (dict(mean=mean, std=std), channels_last(F.normalize(floats, mean, std)), labels),
]
for angle in [-100, -31, 7, 45.5, 180]:
    turned = F.rotate(tv_tensors.Mask(labels[None]), angle, fill=255)
    transformed.append((dict(randomRotation=[angle, angle], maskFill=255), channels_last(F.rotate(floats, angle)), turned))
for name, amounts in dict(brightness=[0.4, 1.7], contrast=[0.4, 1.7], saturation=[0, 1.7], hue=[-0.5, -0.1, 0.3]).items():
    for amount in amounts:
        adjusted = getattr(F, f"adjust_{name}")(floats, amount)
        transformed.append((dict(colorJitter={name: [amount, amount]}), channels_last(adjusted), labels))

blank = torch.ones(1, 30, 48)
crop, erase = v2.RandomResizedCrop(8), v2.RandomErasing(p=1)
crops = [crop.make_params([blank]) for _ in range(3000)]
erased = [erase.make_params([blank]) for _ in range(3000)]
print(json.dumps(dict(
    resized=resized,
    pixels=flat(pixels),
    labels=flat(labels),
    transformed=[dict(options=options, x=x, y=flat(y)) for options, x, y in transformed],
    floatsResized=channels_last(F.resize(floats, [15, 70])),
    crops=[[one[key] for key in ["top", "left", "height", "width"]] for one in crops],
    erased=[[one[key] for key in "ijhw"] for one in erased if one["v"] is not None],
)))
