#include "runtime/record/python_stack.hpp"

#include <dlfcn.h>

#include <utility>

#include "runtime/record/call_sites.hpp"

namespace overlap::runtime {
namespace {

constexpr std::size_t most_python_frames = 64;

// The functions are looked up by name, so that the runtime needs no Python to build or to run.
// Their names and types are those of CPython's C API, with `void*` for each kind of object.
class Python {
 public:
  static const Python* find() {
    static const Python python;
    return python.complete_ ? &python : nullptr;
  }

  [[nodiscard]] const void* address() const { return reinterpret_cast<void*>(is_initialized_); }

  [[nodiscard, gnu::noinline]] std::vector<trace::Frame> stack(bool may_wait) const {
    if (is_initialized_() == 0 || !may_take_lock(may_wait)) return {};
    const int lock = take_lock_();
    // A collection could release OpenCL objects, and an exception may be on its way up.
    const bool collects = disable_collection_() != 0;
    std::array<void*, 3> error{};
    fetch_error_(&error[0], &error[1], &error[2]);
    std::vector<trace::Frame> frames = read_frames();
    restore_error_(error[0], error[1], error[2]);
    if (collects) enable_collection_();
    release_lock_(lock);
    return frames;
  }

 private:
  // A library that has given up the interpreter's lock may hold a mutex of its own, for which the
  // lock's next owner waits. PyOpenCL holds none.
  [[nodiscard]] bool may_take_lock(bool may_wait) const {
    void* const thread = this_thread_();
    if (thread == nullptr) return false;
    const bool alone =
        first_thread_(interpreter_of_(thread)) == thread && next_thread_(thread) == nullptr;
    return alone || holds_lock_() != 0 ||
           (may_wait && calling_module().find("/pyopencl/") != std::string_view::npos);
  }

  [[nodiscard]] std::vector<trace::Frame> read_frames() const {
    std::vector<trace::Frame> frames;
    void* frame = current_frame_();
    retain_(frame);
    while (frame != nullptr && frames.size() < most_python_frames) {
      void* const code = code_of_(frame);
      frames.push_back({text_of(code, "co_filename"),
                        static_cast<std::uint64_t>(std::max(line_of_(frame), 0)),
                        text_of(code, "co_name"), true});
      release_(code);
      release_(std::exchange(frame, caller_of_(frame)));
    }
    release_(frame);
    return frames;
  }

  [[nodiscard]] std::string text_of(void* object, const char* attribute) const {
    void* const text = attribute_of_(object, attribute);
    void* const bytes = text != nullptr ? encode_(text) : nullptr;
    std::string result = bytes != nullptr ? characters_of_(bytes) : "";
    release_(bytes);
    release_(text);
    return result;
  }

  template <class Signature>
  Signature* function(const char* name) {
    void* const found = complete_ ? dlsym(RTLD_DEFAULT, name) : nullptr;
    complete_ = found != nullptr;
    return reinterpret_cast<Signature*>(found);
  }
  using Getter = void*(void*);

  bool complete_ = true;
  int (*is_initialized_)() = function<int()>("Py_IsInitialized");
  void* (*this_thread_)() = function<void*()>("PyGILState_GetThisThreadState");
  Getter* interpreter_of_ = function<Getter>("PyThreadState_GetInterpreter");
  Getter* first_thread_ = function<Getter>("PyInterpreterState_ThreadHead");
  Getter* next_thread_ = function<Getter>("PyThreadState_Next");
  int (*holds_lock_)() = function<int()>("PyGILState_Check");
  int (*take_lock_)() = function<int()>("PyGILState_Ensure");
  void (*release_lock_)(int) = function<void(int)>("PyGILState_Release");
  int (*disable_collection_)() = function<int()>("PyGC_Disable");
  int (*enable_collection_)() = function<int()>("PyGC_Enable");
  void (*fetch_error_)(void**, void**,
                       void**) = function<void(void**, void**, void**)>("PyErr_Fetch");
  void (*restore_error_)(void*, void*,
                         void*) = function<void(void*, void*, void*)>("PyErr_Restore");
  void* (*current_frame_)() = function<void*()>("PyEval_GetFrame");
  Getter* caller_of_ = function<Getter>("PyFrame_GetBack");
  Getter* code_of_ = function<Getter>("PyFrame_GetCode");
  int (*line_of_)(void*) = function<int(void*)>("PyFrame_GetLineNumber");
  void* (*attribute_of_)(void*, const char*) =
      function<void*(void*, const char*)>("PyObject_GetAttrString");
  Getter* encode_ = function<Getter>("PyUnicode_EncodeFSDefault");
  char* (*characters_of_)(void*) = function<char*(void*)>("PyBytes_AsString");
  // These two accept null.
  void (*retain_)(void*) = function<void(void*)>("Py_IncRef");
  void (*release_)(void*) = function<void(void*)>("Py_DecRef");
};

}  // namespace

std::vector<trace::Frame> python_stack(bool may_wait) {
  const Python* python = Python::find();
  return python != nullptr ? python->stack(may_wait) : std::vector<trace::Frame>{};
}

const void* python_interpreter() {
  const Python* python = Python::find();
  return python != nullptr ? python->address() : nullptr;
}

}  // namespace overlap::runtime
