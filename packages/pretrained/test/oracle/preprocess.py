"""Prints what transformers' processor of each folder makes of a picture, with Pillow."""
import json
import sys

import numpy as np
from common import transformers

height, width = 37, 50
picture = (np.arange(height * width * 3) ** 2 % 251).astype(np.uint8).reshape(height, width, 3)
processors = [transformers.AutoImageProcessor.from_pretrained(folder, backend="pil") for folder in sys.argv[1:]]
outputs = [processor(picture, return_tensors="np")["pixel_values"][0] for processor in processors]
print(json.dumps([{"shape": output.shape, "data": output.flatten().tolist()} for output in outputs]))
