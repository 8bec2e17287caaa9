"""Checks ONNX files, and runs them on ONNX Runtime.

Usage: predict.py JOBS.json, which lists { file, batches }, where a batch has { data, shape } for each input by name.
It prints, for each job, the outputs for each batch in that form, or the error.
"""

import json
import sys

import numpy
import onnx
import onnxruntime


def run(file, batches):
    onnx.checker.check_model(file, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    types = {each.name: each.type.removeprefix("tensor(").removesuffix(")").replace("float", "float32") for each in session.get_inputs()}
    names = [each.name for each in session.get_outputs()]
    for batch in batches:
        outputs = session.run(names, {name: numpy.array(x["data"], types[name]).reshape(x["shape"]) for name, x in batch.items()})
        yield {name: {"data": y.astype(float).ravel().tolist(), "shape": y.shape} for name, y in zip(names, outputs)}


def attempt(job):
    try:
        return list(run(**job))
    except Exception as error:
        return str(error)


print(json.dumps([attempt(job) for job in json.load(open(sys.argv[1]))]))
