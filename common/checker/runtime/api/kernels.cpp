// Kernels: their arguments, and what a launch touches and costs.

#include "base/error.hpp"
#include "base/files.hpp"
#include "runtime/api/compilation.hpp"
#include "runtime/api/declarations.hpp"
#include "runtime/api/enqueue.hpp"

using namespace overlap;
using namespace overlap::runtime;

namespace {

bool is_in_constant_memory(cl_kernel kernel, cl_uint index) {
  return query_value<cl_uint>(real().clGetKernelArgInfo, kernel, index,
                              CL_KERNEL_ARG_ADDRESS_QUALIFIER) == CL_KERNEL_ARG_ADDRESS_CONSTANT;
}

bool has_read_only_type(cl_kernel kernel, cl_uint index) {
  const auto info = real().clGetKernelArgInfo;
  return (query_value<cl_bitfield>(info, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER) &
          CL_KERNEL_ARG_TYPE_CONST) != 0 ||
         is_in_constant_memory(kernel, index) ||
         query_value<cl_uint>(info, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER) ==
             CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

// What the user's file leaves out is taken from the source.
model::KernelDeclaration overlay(model::KernelDeclaration given,
                                 const std::optional<model::KernelDeclaration>& own) {
  if (!own) return given;
  if (given.cost.empty()) given.cost = own->cost;
  if (given.ranges.empty()) given.ranges = own->ranges;
  if (given.signed_bits.empty()) given.signed_bits = own->signed_bits;
  return given;
}

bool is_counter_argument(cl_kernel kernel, cl_uint index) {
  std::array<char, 16> name{};
  real().clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, name.size() - 1, name.data(),
                            nullptr);
  constexpr std::array<std::string_view, 6> counters{"int*",   "uint*",       "long*",
                                                     "ulong*", "atomic_int*", "atomic_uint*"};
  return std::ranges::count(counters, std::string_view(name.data())) > 0;
}

void add_kernels(cl_program program, std::span<const cl_kernel> kernels) {
  const std::string source = source_of(program);
  const std::uint64_t source_hash = source.empty() ? 0 : hash_bytes(source);
  std::vector<model::KernelDeclaration> declarations;
  try {
    declarations = model::parse_declarations(source);
  } catch (const Error& error) {
    note_unchecked(std::string("A program's \"overlap\" comments were ignored: ") + error.what() +
                   ".");
  }
  for (cl_kernel handle : kernels) {
    const auto info = real().clGetKernelInfo;
    const trace::Kernel kernel{query_text(info, handle, CL_KERNEL_FUNCTION_NAME), source_hash};
    KernelEntry entry{.name = kernel.name};
    entry.arguments.resize(query_value<cl_uint>(info, handle, CL_KERNEL_NUM_ARGS));
    entry.objects.resize(entry.arguments.size());
    for (cl_uint i = 0; i < entry.arguments.size(); ++i) {
      entry.read_only_type.push_back(has_read_only_type(handle, i));
      entry.constant_memory.push_back(is_in_constant_memory(handle, i));
      entry.counters.push_back(is_counter_argument(handle, i));
    }
    const auto declared =
        std::ranges::find(declarations, kernel, &model::KernelDeclaration::kernel);
    if (declared != declarations.end()) entry.declaration = *declared;
    if (auto given = given_declaration(kernel.name, entry.arguments.size())) {
      entry.declaration = overlay(*std::move(given), entry.declaration);
    }

    const ApiCall call(__func__);
    const auto [known, added] = call.state.kernel_ids.try_emplace({kernel.name, source_hash});
    if (added) known->second = call.state.recorder.write(trace::Tag::kernel, kernel);
    entry.id = known->second;
    call.state.kernels[handle] = std::move(entry);
  }
}

// `svm` is the pointer of clSetKernelArgSVMPointer.
void set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value,
                  const void* svm = nullptr) {
  RuntimeState& state = runtime_state();
  const Lock lock(state.recorder.mutex());
  const auto found = state.kernels.find(kernel);
  if (found == state.kernels.end() || index >= found->second.arguments.size()) return;
  KernelEntry& entry = found->second;
  trace::Argument argument;
  if (value != nullptr && size <= sizeof argument.value) std::memcpy(&argument.value, value, size);
  auto* const object = size == sizeof(cl_mem) ? reinterpret_cast<cl_mem>(argument.value) : nullptr;
  const Memory* memory = object != nullptr ? state.memory.find(object) : nullptr;
  entry.objects[index] = memory != nullptr ? object : nullptr;
  if (memory != nullptr) {
    memory->storage->on_device = true;
    argument = {memory->storage->id, memory->range, 0,
                memory->kernel_access == CL_MEM_READ_ONLY || entry.read_only_type[index],
                memory->sub_buffer()};
  }
  entry.svm.erase(index);
  if (svm != nullptr) entry.svm.emplace(index, svm);
  const bool changes =
      argument != entry.arguments[index] || size > sizeof argument.value || svm != nullptr;
  entry.setters.set(this_thread(), index, changes, [&] { return state.recorder.site(); });
  entry.arguments[index] = argument;
}

// A number may happen to equal a dead handle, so the argument's type decides.
bool is_dead_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  if (size != sizeof(cl_mem) || value == nullptr) return false;
  cl_mem object = nullptr;
  std::memcpy(static_cast<void*>(&object), value, size);
  RuntimeState& state = runtime_state();
  if (const Lock lock(state.recorder.mutex()); state.memory.destroyed(object) == trace::none)
    return false;
  const auto space = query_value<cl_uint>(real().clGetKernelArgInfo, kernel, index,
                                          CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  return (space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT) &&
         ApiCall("clSetKernelArg").is_dead(object);
}

// A kernel does not keep its arguments alive. Returns the buffer of one that is gone, or none.
trace::BufferId released_argument(KernelEntry& kernel, MemoryTable& table) {
  if (kernel.destructions_checked == table.destructions()) return trace::none;
  for (std::size_t i = 0; i < kernel.objects.size(); ++i) {
    if (kernel.objects[i] == nullptr) continue;
    const Memory* memory = table.find(kernel.objects[i]);
    if (memory == nullptr || memory->storage->id != kernel.arguments[i].buffer ||
        memory->range != kernel.arguments[i].range) {
      return kernel.arguments[i].buffer;
    }
  }
  kernel.destructions_checked = table.destructions();
  return trace::none;
}

cl_int launch_kernel(const char* function, cl_command_queue queue, cl_kernel kernel,
                     cl_uint dimensions, const size_t* offset, const size_t* size, Events events,
                     auto submit) {
  Enqueue call(function, trace::CommandKind::kernel, queue, events);
  const auto found = call.state.kernels.find(kernel);
  if (found == call.state.kernels.end()) return call.checked(CL_INVALID_KERNEL);
  KernelEntry& entry = found->second;
  if (const trace::BufferId dead = released_argument(entry, call.state.memory);
      dead != trace::none) {
    call.record_dead(dead);
    // The CPU runtime would use freed memory.
    if (call.state.simulator != nullptr) return CL_INVALID_KERNEL_ARGS;
  }
  for (std::size_t i = 0; call.state.simulator != nullptr && i < entry.arguments.size(); ++i) {
    const trace::Argument& argument = entry.arguments[i];
    if (argument.buffer == trace::none) continue;
    call.request.arguments.push_back({argument.buffer, entry.counters[i],
                                      call.state.memory.find(entry.objects[i])->kernel_access,
                                      argument.range, argument.read_only,
                                      entry.constant_memory[i]});
  }
  for (const auto& [index, pointer] : entry.svm) call.svm.push_back(pointer);
  const auto overwrite = entry.setters.launch(this_thread());
  trace::Launch launch;
  for (cl_uint i = 0; i < std::min(dimensions, 3U); ++i) {
    launch.offset[i] = offset != nullptr ? offset[i] : 0;
    launch.size[i] = size != nullptr ? size[i] : 0;
  }
  trace::Command& command = call.command;
  command.kernel = entry.id;
  if (entry.declaration) {
    launch.arguments = entry.arguments;
    entry.declaration->apply(launch, command);
    command.launch = call.state.recorder.add(trace::Tag::launch, launch);
  } else {
    command.amount = launch.size[0] * launch.size[1] * launch.size[2];
    for (const trace::Argument& argument : entry.arguments) {
      if (argument.buffer == trace::none || command.amount == 0) continue;
      command.accesses.push_back(model::assumed_access(argument));
    }
  }
  if (const trace::Time cost = measured_costs().cost(entry.name, command.amount);
      cost > trace::Time{})
    command.cost = cost;
  return call.run(submit, [&] {
    if (!overwrite) return;
    call.state.recorder.incident({.kind = trace::IncidentKind::argument_overwritten,
                                  .site = overwrite->site,
                                  .command = call.id,
                                  .code = static_cast<std::int32_t>(overwrite->index)});
  });
}

}  // namespace

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
  const Compilation compilation;
  cl_kernel kernel = real().clCreateKernel(program, name, error);
  if (kernel != nullptr) add_kernels(program, {&kernel, 1});
  return kernel;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* kernels,
                                cl_uint* count) {
  const Compilation compilation;
  cl_uint made = 0;
  const cl_int error = real().clCreateKernelsInProgram(program, room, kernels, &made);
  if (error != CL_SUCCESS) return error;
  if (kernels != nullptr) add_kernels(program, {kernels, made});
  if (count != nullptr) *count = made;
  return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int* error) {
  cl_kernel clone = real().clCloneKernel(original, error);
  if (clone != nullptr) {
    const ApiCall call(__func__);
    call.state.kernels[clone] = call.state.kernels[original];
  }
  return clone;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (is_dead_argument(kernel, index, size, value) && runtime_state().simulator != nullptr) {
    return CL_INVALID_MEM_OBJECT;
  }
  const cl_int error = real().clSetKernelArg(kernel, index, size, value);
  if (error == CL_SUCCESS) set_argument(kernel, index, size, value);
  return error;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int error = real().clSetKernelArgSVMPointer(kernel, index, pointer);
  if (error == CL_SUCCESS) set_argument(kernel, index, 0, nullptr, pointer);
  return error;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                           const void* value) {
  const cl_int error = real().clSetKernelExecInfo(kernel, name, size, value);
  if (error != CL_SUCCESS || name != CL_KERNEL_EXEC_INFO_SVM_PTRS) return error;
  const ApiCall call(__func__);
  const auto found = call.state.kernels.find(kernel);
  if (found == call.state.kernels.end()) return error;
  found->second.svm.erase(trace::none);
  for (const void* pointer : std::span(static_cast<void* const*>(value), size / sizeof(void*))) {
    found->second.svm.emplace(trace::none, pointer);
  }
  return error;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* size, const size_t* local_size,
                              cl_uint count, const cl_event* waits, cl_event* event) {
  return launch_kernel(__func__, queue, kernel, dimensions, offset, size, {count, waits, event},
                       [&](Submission& state) {
                         return real().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset,
                                                              size, local_size, state.count,
                                                              state.waits, &state.event);
                       });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                     cl_event* event) {
  const size_t one = 1;
  return launch_kernel(
      __func__, queue, kernel, 1, nullptr, &one, {count, waits, event}, [&](Submission& state) {
        return real().clEnqueueTask(queue, kernel, state.count, state.waits, &state.event);
      });
}
