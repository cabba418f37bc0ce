// openaclnn._walker: the work of each call, which Python does too slowly. _walker.pyi describes the
// functions. They are few and on the stable ABI, and so do not need nanobind.
#include <memory>
#include <new>
#include <optional>
#include <span>

#include "call.h"
#include "dlpack.h"
#include "interpreter.h"
#include "library.h"

namespace walker {
namespace {

constexpr const char* kBuffer = "openaclnnBuffer";
constexpr const char* kStream = "openaclnnStream";

// The import sets these, and they last as long as the process.
Library library;
Package package;
Gate gate;

template <class... Targets>
void parse(PyObject* arguments, const char* format, Targets... targets) {
  if (PyArg_ParseTuple(arguments, format, targets...) == 0) throw PythonError();
}

// Calls a function of the library, and raises its failure.
template <class Function, class... Values>
void call_library(const Arrays* arrays, Function function, Values... values) {
  openaclnnError error;
  aclError status = 0;
  without_gil([&] { gate.pass([&] { status = function(values..., &error); }); });
  // A refused call has written nothing, but a device may fail half way.
  if (arrays != nullptr && (status == 0 || error.kind == OPENACLNN_ERROR_OTHER))
    arrays->mark_written();
  if (status == 0) return;
  const Reference exception =
      call_python(package.as_error, "iiy", int{error.kind}, status, error.message);
  PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(exception.get())), exception.get());
  throw PythonError();
}

Reference none() { return Reference(Py_NewRef(Py_None)); }

Reference as_python(const openaclnnForm& form) {
  const Reference shape = own(PyTuple_New(form.rank));
  for (int axis = 0; axis < form.rank; ++axis)
    PyTuple_SetItem(shape.get(), axis, checked(PyLong_FromLongLong(form.shape[axis])));
  return own(Py_BuildValue("iO", int{form.dtype}, shape.get()));
}

Reference forms_of(const Call& call) {
  Reference all = own(PyDict_New());
  for (size_t position = 0; position < call.arguments().size(); ++position) {
    const openaclnnArgument& argument = call.arguments()[position];
    if (argument.forms == nullptr) continue;
    const Reference forms = own(PyList_New(static_cast<Py_ssize_t>(argument.count)));
    for (Py_ssize_t member = 0; const auto& form : std::span(argument.forms, argument.count))
      PyList_SetItem(forms.get(), member++, as_python(form).release());
    if (PyDict_SetItem(all.get(), own(PyLong_FromSize_t(position)).get(), forms.get()) != 0)
      throw PythonError();
  }
  return all;
}

template <class Handle>
Handle* handle_in(PyObject* capsule, const char* name) {
  return static_cast<Handle*>(checked(PyCapsule_GetPointer(capsule, name)));
}

void require_count(std::span<PyObject* const> values, size_t least) {
  if (values.size() >= least) return;
  PyErr_SetString(PyExc_TypeError, "arguments are missing");
  throw PythonError();
}

template <Call::Forms kForms>
Reference run(std::span<PyObject* const> values) {
  require_count(values, 2);
  const Call call(package, values[0], values.subspan(2), kForms);
  auto* const stream =
      values[1] == Py_None ? nullptr : handle_in<openaclnnStream>(values[1], kStream);
  call_library(&call.arrays(), library.run, call.name(), call.arguments().data(),
               call.arguments().size(), stream);
  return kForms == Call::Forms::none ? none() : forms_of(call);
}

Reference infer(std::span<PyObject* const> values) {
  require_count(values, 1);
  const Call call(package, values[0], values.subspan(1), Call::Forms::of_omitted);
  call_library(nullptr, library.infer_outputs, call.name(), call.arguments().data(),
               call.arguments().size());
  return forms_of(call);
}

Reference copy(std::span<PyObject* const> views) {
  require_count(views, 2);
  Arena arena;
  Arrays arrays(package, arena);
  openaclnnArray to;
  openaclnnArray from;
  arrays.read_view(Reference(Py_NewRef(views[0])), /*written=*/true, to);
  arrays.read_view(Reference(Py_NewRef(views[1])), /*written=*/false, from);
  call_library(&arrays, library.copy, &to, &from);
  return none();
}

// A call holds the capsules that it uses, so none is destroyed while another thread uses it.
template <class Handle, auto kDestroy>
Reference as_capsule(Handle* handle, const char* name) {
  PyObject* const capsule = PyCapsule_New(handle, name, [](PyObject* dying) {
    void* const held = PyCapsule_GetPointer(dying, PyCapsule_GetName(dying));
    (library.*kDestroy)(static_cast<Handle*>(held), nullptr);
  });
  if (capsule == nullptr) (library.*kDestroy)(handle, nullptr);
  return own(capsule);
}

Reference create_buffer(PyObject* arguments) {
  unsigned long long size = 0;
  int cleared = 0;
  parse(arguments, "Kp", &size, &cleared);
  openaclnnBuffer* buffer = nullptr;
  call_library(nullptr, library.create_buffer, size, cleared != 0, &buffer);
  const Reference capsule = as_capsule<openaclnnBuffer, &Library::destroy_buffer>(buffer, kBuffer);
  return own(Py_BuildValue("ON", capsule.get(), PyLong_FromVoidPtr(buffer)));
}

Reference host_address(PyObject* buffer) {
  void* address = nullptr;
  call_library(nullptr, library.get_host_address, handle_in<openaclnnBuffer>(buffer, kBuffer),
               &address);
  return own(PyLong_FromVoidPtr(address));
}

Reference create_stream(PyObject* /*unused*/) {
  openaclnnStream* stream = nullptr;
  call_library(nullptr, library.create_stream, &stream);
  return as_capsule<openaclnnStream, &Library::destroy_stream>(stream, kStream);
}

Reference synchronize(PyObject* stream) {
  call_library(nullptr, library.synchronize_stream, handle_in<openaclnnStream>(stream, kStream));
  return none();
}

Reference before_fork(PyObject* /*unused*/) {
  without_gil([] { gate.close(); });
  return none();
}

Reference after_fork_in_parent(PyObject* /*unused*/) {
  gate.open();
  return none();
}

Reference after_fork_in_child(PyObject* /*unused*/) {
  gate.reset();
  return none();
}

Reference use_library(PyObject* handle) {
  Symbols symbols{checked(PyLong_AsVoidPtr(handle))};
  library.find(symbols);
  if (symbols.missing != nullptr) return own(PyUnicode_FromString(symbols.missing));
  Py_AtExit([] {
    gate.close();
    gate.open();
  });
  return none();
}

Reference use_package(PyObject* arguments) {
  parse(arguments, "OOOOOOOO", &package.ndarray_class, &package.numpy_types, &package.device_class,
        &package.view_attribute, &package.as_view, &package.as_plain, &package.as_tuple,
        &package.as_error);
  Py_INCREF(arguments);
  return none();
}

Reference use_torch(PyObject* arguments) {
  auto torch = std::make_unique<Torch>();
  unsigned long long handle = 0;
  parse(arguments, "KnOOOO", &handle, &torch->handle_offset, &torch->tensor_class,
        &torch->parameter_class, &torch->types, &torch->needs_python);
  Symbols symbols{reinterpret_cast<void*>(handle)};
  torch->find(symbols);
  if (symbols.missing != nullptr) return own(PyBool_FromLong(0));
  Py_INCREF(arguments);
  package.torch.store(torch.release(), std::memory_order_release);
  return own(PyBool_FromLong(1));
}

// Null for anything but an unused capsule of a known version.
dlpack::Tensor* open_capsule(PyObject* capsule, std::optional<uint64_t>& flags) {
  if (PyCapsule_IsValid(capsule, "dltensor") != 0)
    return handle_in<dlpack::Tensor>(capsule, "dltensor");
  if (PyCapsule_IsValid(capsule, "dltensor_versioned") == 0) return nullptr;
  auto* const versioned = handle_in<dlpack::VersionedTensor>(capsule, "dltensor_versioned");
  if (versioned->version.major != dlpack::kMajorVersion) return nullptr;
  flags = versioned->flags;
  return &versioned->tensor;
}

Reference read_capsule(PyObject* capsule) {
  std::optional<uint64_t> flags;
  const dlpack::Tensor* const tensor = open_capsule(capsule, flags);
  if (tensor == nullptr) return none();
  return own(Py_BuildValue("Ni(iii)iKKK",
                           flags ? PyLong_FromUnsignedLongLong(*flags) : Py_NewRef(Py_None),
                           tensor->device_type, tensor->type_code, tensor->bits, tensor->lanes,
                           tensor->rank, static_cast<unsigned long long>(tensor->address()),
                           reinterpret_cast<unsigned long long>(tensor->shape),
                           reinterpret_cast<unsigned long long>(tensor->strides)));
}

Reference retype_capsule(PyObject* arguments) {
  PyObject* capsule = nullptr;
  dlpack::Tensor type{};
  parse(arguments, "O(bbH)", &capsule, &type.type_code, &type.bits, &type.lanes);
  std::optional<uint64_t> flags;
  dlpack::Tensor* const tensor = open_capsule(capsule, flags);
  if (tensor == nullptr) return own(PyErr_Format(PyExc_BufferError, "%R is unknown", capsule));
  tensor->type_code = type.type_code;
  tensor->bits = type.bits;
  tensor->lanes = type.lanes;
  return none();
}

template <class Body>
PyObject* answer(Body body) try {
  return body().release();
} catch (const PythonError&) {
  return nullptr;
} catch (const std::bad_alloc&) {
  return PyErr_NoMemory();
} catch (const std::exception& error) {  // PyTorch's
  return PyErr_Format(PyExc_RuntimeError, "%s", error.what());
}

template <Reference (*kFunction)(PyObject*)>
PyMethodDef method(const char* name, int convention) noexcept {
  const PyCFunction entry = [](PyObject* /*module*/, PyObject* argument) {
    return answer([&] { return kFunction(argument); });
  };
  return {name, entry, convention, nullptr};
}

template <Reference (*kFunction)(std::span<PyObject* const>)>
PyMethodDef fast_method(const char* name) noexcept {
  const auto entry = +[](PyObject* /*module*/, PyObject* const* values, Py_ssize_t count) {
    return answer([&] { return kFunction({values, static_cast<size_t>(count)}); });
  };
  // By way of the one type of function that a compiler lets stand for any.
  return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(entry)), METH_FASTCALL,
          nullptr};
}

PyMethodDef methods[] = {
    fast_method<run<Call::Forms::none>>("run"),
    fast_method<run<Call::Forms::of_given>>("run_for_shapes"),
    fast_method<infer>("infer"),
    fast_method<copy>("copy"),
    method<create_buffer>("create_buffer", METH_VARARGS),
    method<host_address>("host_address", METH_O),
    method<create_stream>("create_stream", METH_NOARGS),
    method<synchronize>("synchronize", METH_O),
    method<before_fork>("before_fork", METH_NOARGS),
    method<after_fork_in_parent>("after_fork_in_parent", METH_NOARGS),
    method<after_fork_in_child>("after_fork_in_child", METH_NOARGS),
    method<use_library>("use_library", METH_O),
    method<use_package>("use_package", METH_VARARGS),
    method<use_torch>("use_torch", METH_VARARGS),
    method<read_capsule>("read_capsule", METH_O),
    method<retype_capsule>("retype_capsule", METH_VARARGS),
    {},
};

PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},  // After the import, only an atomic pointer changes.
#endif
    {},
};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_walker", nullptr, 0, methods, slots, nullptr, nullptr, nullptr,
};

}  // namespace
}  // namespace walker

// NOLINTNEXTLINE(bugprone-reserved-identifier): Python derives it from the name of the module.
PyMODINIT_FUNC PyInit__walker() { return PyModuleDef_Init(&walker::definition); }
