"""The stand-in's device: XLA's real compiler for the CPU, behind the rules that a GPU holds its caller to.

Work goes into one queue, and is done as late as PJRT allows: when an event behind it is awaited. So a caller who
forgets to wait always reads rubbish. A buffer that was donated or freed is refused, as is one of the wrong type.

STAND_IN_MEMORY is the device's size in bytes. STAND_IN_LOG names a file that gets a line for each thing it does.
"""

import collections
import ctypes
import itertools
import math
import os
import pickle
import platform
import re
from dataclasses import dataclass

import jax
import numpy as np
from jaxlib import xla_client

# A GPU's runtime also makes its caller wait once so much is queued.
MAX_QUEUED = 32
BY_CODE = {1: "i1", 4: "i32", 11: "f32", 14: "complex<f32>"}
DTYPES = {"i1": np.bool_, "i32": np.int32, "f32": np.float32, "complex<f32>": np.complex64}
TENSOR = r"tensor<((?:\d+x)*)(complex<f32>|\w+)>"

jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_cpu_enable_async_dispatch", False)
cpu = jax.devices()[0]
devices = xla_client.DeviceList((cpu,))
objects, handles, queue = {}, itertools.count(16), collections.deque()


@dataclass(frozen=True)
class Type:
    element: str
    shape: tuple

    @property
    def size(self):
        return math.prod(self.shape) * np.dtype(DTYPES[self.element]).itemsize


class Work:
    """One entry of the queue, which is also its event."""

    def __init__(self, action):
        self.action, self.error = action, None
        queue.append(self)
        while len(queue) > MAX_QUEUED:
            queue[0].finish()

    def finish(self):
        while self.action:
            work = queue.popleft()
            action, work.action = work.action, None
            try:
                action()
            except Exception as error:
                work.error = error


@dataclass
class Buffer:
    type: Type
    array: object = None
    producer: Work = None
    is_donated: bool = False

    def value(self):
        """What a failed execution should have made fails whoever reads it."""
        if self.array is None:
            raise self.producer.error
        return self.array


@dataclass
class Executable:
    compiled: object
    args: list
    donated: list
    results: list


def log(line):
    if path := os.environ.get("STAND_IN_LOG"):
        with open(path, "a") as file:
            print(line, file=file)


def create(kind, value=None):
    objects[kind, handle := next(handles)] = value
    return handle


def find(kind, handle):
    if (kind, handle) not in objects:
        raise ValueError(f"The {kind} has been freed, or never was one.")
    return objects[kind, handle]


def destroy(kind, handle):
    if handle:
        find(kind, handle)
        del objects[kind, handle]


def usable(handle):
    buffer = find("buffer", handle)
    if buffer.is_donated:
        raise ValueError("The buffer has been donated.")
    return buffer


def platform_name():
    return "cpu"


def version():
    return f"jaxlib {jax.__version__}"


def device_kind():
    """It names the processor, since a cached executable is made for one, and the GPU that CUDA would take."""
    with open("/proc/cpuinfo") as file:
        model = re.search(r"model name\s*: (.*)", file.read())
    gpu = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    log(f"device {gpu}")
    return f"a stand-in for a GPU ({model[1] if model else platform.machine()})"


def bytes_in_use():
    return sum(each.type.size for each in objects.values() if isinstance(each, Buffer) and not each.is_donated)


def bytes_limit():
    return int(os.environ.get("STAND_IN_MEMORY", 2**40))


def reserve(size):
    if "STAND_IN_MEMORY" in os.environ and bytes_in_use() + size > bytes_limit():
        raise MemoryError(f"Out of memory while trying to allocate {size} bytes.")


def finished_event():
    return create("event")


def await_event(handle):
    if work := find("event", handle):
        work.finish()
        if work.error:
            raise work.error


def upload(address, code, dims):
    type = Type(BY_CODE[code], tuple(dims))
    reserve(type.size)
    log("upload")
    array = np.frombuffer(ctypes.string_at(address, type.size), DTYPES[type.element]).reshape(dims)
    return create("buffer", Buffer(type, jax.device_put(array, cpu, may_alias=False)))


def download(handle, address, size):
    buffer = usable(handle)
    if not address or size < buffer.type.size:
        raise ValueError("The destination is too small.")
    ctypes.memset(address, 0xFF, size)

    def copy():
        log("download")
        ctypes.memmove(address, np.asarray(buffer.value()).tobytes(), buffer.type.size)

    return create("event", Work(copy))


def types_in(text):
    return [Type(element, tuple(map(int, dims.split("x")[:-1]))) for dims, element in re.findall(TENSOR, text)]


def compile_module(text, options):
    log("compile")
    compiled = cpu.client.compile_and_load(text, devices, xla_client.CompileOptions.ParseFromString(options))
    args, results = re.search(r"@main\((.*)\) -> (.*)", text).groups()
    donated = [at for at, arg in enumerate(args.split("%")[1:]) if "tf.aliasing_output" in arg]
    return create("loaded executable", Executable(compiled, types_in(args), donated, types_in(results)))


def get_executable(handle):
    return create("executable", find("loaded executable", handle))


def serialize(handle):
    executable = find("executable", handle)
    code = cpu.client.serialize_executable(executable.compiled)
    return pickle.dumps((code, executable.args, executable.donated, executable.results))


def deserialize(serialized):
    code, *signature = pickle.loads(serialized)
    return create("loaded executable", Executable(cpu.client.deserialize_executable(code, devices, None), *signature))


def execute(handle, arg_handles):
    """Gives the event, and then the results."""
    executable, args = find("loaded executable", handle), [usable(each) for each in arg_handles]
    if [arg.type for arg in args] != executable.args:
        raise ValueError("The arguments are not of the types that the executable takes.")
    uses = collections.Counter(arg_handles)
    if any(uses[arg_handles[at]] > 1 for at in executable.donated):
        raise ValueError("A buffer is donated, and used again in the same call.")
    reserve(sum(type.size for type in executable.results) - sum(args[at].type.size for at in executable.donated))
    for at in executable.donated:
        args[at].is_donated = True
    results = [Buffer(type) for type in executable.results]

    def run():
        log(f"execute, donating {len(executable.donated)}")
        for result, array in zip(results, executable.compiled.execute([arg.value() for arg in args]), strict=True):
            result.array = array.block_until_ready()

    work = Work(run)
    for result in results:
        result.producer = work
    return [create("event", work), *(create("buffer", result) for result in results)]
