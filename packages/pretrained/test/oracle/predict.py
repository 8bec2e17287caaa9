"""Opens folders that we saved in transformers and PEFT, and prints their outputs. Each job is a model, an adapter and a batch."""
import json
import sys
import warnings

import peft
import torch
from common import inputs_in, open_model, output_of
from safetensors.torch import load_file

warnings.filterwarnings("error", message=".*missing adapter keys.*")


def predict(folder, adapter, batch):
    model = open_model(folder)
    if adapter:
        model = peft.PeftModel.from_pretrained(model, adapter)
    return output_of(model.eval(), inputs_in(load_file(batch))).flatten().tolist()


with torch.no_grad():
    print(json.dumps([predict(*job) for job in json.loads(sys.argv[1])]))
