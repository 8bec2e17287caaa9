// A PJRT plug-in for machines with no GPU. It unpacks the real header's structs, and device.py does the rest.
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <dlfcn.h>

#include <mutex>
#include <string>

#include "pjrt_c_api.h"

struct PJRT_Error {
  PJRT_Error_Code code;
  std::string message;
};

struct PJRT_SerializedExecutable {
  std::string bytes;
};

namespace {

PyObject *device, *result;
std::once_flag started;
std::mutex oneAtATime;

/** The environment is left alone, so that other Pythons that the command starts are not affected. */
void startPython() {
  dlopen(PYTHON_HOME "/lib/libpython3.so", RTLD_NOW | RTLD_GLOBAL);
  PyConfig config;
  PyConfig_InitIsolatedConfig(&config);
  PyConfig_SetBytesString(&config, &config.home, PYTHON_HOME);
  config.write_bytecode = 0;
  Py_InitializeFromConfig(&config);
  PyConfig_Clear(&config);
  PyList_Append(PySys_GetObject("path"), PyUnicode_FromString(PLUGIN_FOLDER));
  if (!(device = PyImport_ImportModule("device"))) PyErr_Print();
  PyEval_SaveThread();
}

/** Throws Python's exception as a PJRT_Error. */
void check(bool succeeded) {
  if (succeeded) return;
  PyObject* exception = PyErr_GetRaisedException();
  const bool isMemory = PyErr_GivenExceptionMatches(exception, PyExc_MemoryError);
  throw PJRT_Error{isMemory ? PJRT_Error_Code_RESOURCE_EXHAUSTED : PJRT_Error_Code_INVALID_ARGUMENT,
                   PyUnicode_AsUTF8(PyObject_Str(exception))};
}

void require(bool holds, const char* message) {
  if (!holds) throw PJRT_Error{PJRT_Error_Code_INVALID_ARGUMENT, message};
}

/** Calls a function of device.py. Its result lives until the next call. */
template <class... Args>
PyObject* ask(const char* name, const char* format, Args... args) {
  Py_XSETREF(result, PyObject_CallMethod(device, name, format, args...));
  check(result);
  return result;
}

/** A handle is a number that device.py never gives out twice, so it knows one that was freed. */
template <class Handle>
void assign(Handle*& handle, PyObject* number) {
  handle = static_cast<Handle*>(PyLong_AsVoidPtr(number));
}

/** The text is never freed, as it must live as long as the client. */
void assign(const char*& text, size_t& size, PyObject* string) {
  text = PyUnicode_AsUTF8(Py_NewRef(string));
  size = strlen(text);
}

template <class Item>
PyObject* listOf(const Item* items, size_t count) {
  PyObject* list = PyList_New(count);
  for (size_t i = 0; i < count; i++) PyList_SET_ITEM(list, i, PyLong_FromLongLong((long long)items[i]));
  return list;
}

template <class Body>
PJRT_Error* guarded(Body body) {
  std::call_once(started, startPython);
  if (!device) return new PJRT_Error{PJRT_Error_Code_INTERNAL, "device.py cannot be imported."};
  const std::lock_guard lock(oneAtATime);
  const PyGILState_STATE state = PyGILState_Ensure();
  PJRT_Error* error = nullptr;
  try {
    body();
  } catch (const PJRT_Error& thrown) {
    error = new PJRT_Error(thrown);
  }
  PyGILState_Release(state);
  return error;
}

#define CHECK_SIZE(value, type) require((value)->struct_size >= type##_STRUCT_SIZE, #type " is too short.")
#define DEFINE(name, ...) \
  api.name = [](name##_Args* a) { return guarded([a] { CHECK_SIZE(a, name##_Args); __VA_ARGS__; }); }

void createClient(PJRT_Client_Create_Args* a) {
  for (size_t i = 0; i < a->num_options; i++) CHECK_SIZE(&a->create_options[i], PJRT_NamedValue);
  assign(a->client, ask("create", "s", "client"));
}

void compile(PJRT_Client_Compile_Args* a) {
  CHECK_SIZE(a->program, PJRT_Program);
  require(std::string(a->program->format, a->program->format_size) == "mlir", "The format must be mlir.");
  assign(a->executable, ask("compile_module", "s#y#", a->program->code, a->program->code_size, a->compile_options,
                            a->compile_options_size));
}

void upload(PJRT_Client_BufferFromHostBuffer_Args* a) {
  require(a->host_buffer_semantics == PJRT_HostBufferSemantics_kImmutableOnlyDuringCall && a->device &&
              !a->num_byte_strides && !a->device_layout,
          "The stand-in only copies dense arrays to its device, during the call.");
  assign(a->buffer, ask("upload", "niN", a->data, int(a->type), listOf(a->dims, a->num_dims)));
  assign(a->done_with_host_buffer, ask("finished_event", "()"));
}

void execute(PJRT_LoadedExecutable_Execute_Args* a) {
  CHECK_SIZE(a->options, PJRT_ExecuteOptions);
  require(a->num_devices == 1 && a->device_complete_events, "The stand-in needs one device and its event.");
  PyObject* handles = ask("execute", "nN", a->executable, listOf(a->argument_lists[0], a->num_args));
  assign(a->device_complete_events[0], PyList_GetItem(handles, 0));
  for (Py_ssize_t i = 1; i < PyList_Size(handles); i++) assign(a->output_lists[0][i - 1], PyList_GetItem(handles, i));
}

void serialize(PJRT_Executable_Serialize_Args* a) {
  PyObject* bytes = ask("serialize", "n", a->executable);
  a->serialized_executable = new PJRT_SerializedExecutable{{PyBytes_AsString(bytes), size_t(PyBytes_Size(bytes))}};
  a->serialized_bytes = a->serialized_executable->bytes.data();
  a->serialized_bytes_size = a->serialized_executable->bytes.size();
  a->serialized_executable_deleter = [](PJRT_SerializedExecutable* serialized) { delete serialized; };
}

void describeMemory(PJRT_Device_MemoryStats_Args* a) {
  a->bytes_in_use = PyLong_AsLongLong(ask("bytes_in_use", "()"));
  a->bytes_limit = PyLong_AsLongLong(ask("bytes_limit", "()"));
  a->bytes_limit_is_set = true;
}

PJRT_Api makeApi() {
  static PJRT_Device* const onlyDevice = reinterpret_cast<PJRT_Device*>(1);
  PJRT_Api api{PJRT_Api_STRUCT_SIZE, nullptr, {PJRT_Api_Version_STRUCT_SIZE, nullptr, PJRT_API_MAJOR, PJRT_API_MINOR}};
  api.PJRT_Error_Destroy = [](PJRT_Error_Destroy_Args* a) { delete a->error; };
  api.PJRT_Error_Message = [](PJRT_Error_Message_Args* a) {
    a->message = a->error->message.data();
    a->message_size = a->error->message.size();
  };
  DEFINE(PJRT_Error_GetCode, a->code = a->error->code);
  DEFINE(PJRT_Plugin_Initialize);
  DEFINE(PJRT_Event_Await, ask("await_event", "n", a->event));
  DEFINE(PJRT_Event_Destroy, ask("destroy", "sn", "event", a->event));
  DEFINE(PJRT_Client_Create, createClient(a));
  DEFINE(PJRT_Client_PlatformName, assign(a->platform_name, a->platform_name_size, ask("platform_name", "()")));
  DEFINE(PJRT_Client_PlatformVersion, assign(a->platform_version, a->platform_version_size, ask("version", "()")));
  DEFINE(PJRT_Client_AddressableDevices, a->addressable_devices = &onlyDevice, a->num_addressable_devices = 1);
  DEFINE(PJRT_Client_Compile, compile(a));
  DEFINE(PJRT_Client_BufferFromHostBuffer, upload(a));
  DEFINE(PJRT_Device_GetDescription, assign(a->device_description, ask("create", "s", "description")));
  DEFINE(PJRT_DeviceDescription_Kind, assign(a->device_kind, a->device_kind_size, ask("device_kind", "()")));
  DEFINE(PJRT_Device_MemoryStats, describeMemory(a));
  DEFINE(PJRT_LoadedExecutable_Execute, execute(a));
  DEFINE(PJRT_LoadedExecutable_GetExecutable, assign(a->executable, ask("get_executable", "n", a->loaded_executable)));
  DEFINE(PJRT_LoadedExecutable_Destroy, ask("destroy", "sn", "loaded executable", a->executable));
  DEFINE(PJRT_Executable_Serialize, serialize(a));
  DEFINE(PJRT_Executable_DeserializeAndLoad,
         assign(a->loaded_executable, ask("deserialize", "y#", a->serialized_executable, a->serialized_executable_size)));
  DEFINE(PJRT_Executable_Destroy, ask("destroy", "sn", "executable", a->executable));
  DEFINE(PJRT_Buffer_ToHostBuffer, assign(a->event, ask("download", "nnn", a->src, a->dst, a->dst_size)));
  DEFINE(PJRT_Buffer_Destroy, ask("destroy", "sn", "buffer", a->buffer));
  return api;
}

}  // namespace

extern "C" const PJRT_Api* GetPjrtApi() {
  static const PJRT_Api api = makeApi();
  return &api;
}
