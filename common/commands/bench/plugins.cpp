#include "bench/plugins.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/child.hpp"
#include "base/process/installation.hpp"
#include "base/process/scratch.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "bench/progress.hpp"
#include "course/compiler.hpp"
#include "course/workspace.hpp"
#include "lab/copy.hpp"
#include "lab/huge_pages.hpp"
#include "recording/recording.hpp"

namespace overlap::bench {
namespace {

void leave_out(std::string_view what, std::string_view why) {
  clear_progress();
  print_text(wrap(fmt::format("{} is left out: {}", what, why), 0), stderr);
}

// The library is never closed, because a driver may still hold callbacks that point into it.
void* open_library(const std::filesystem::path& file) {
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Error(dlerror());
  return library;
}

template <class Function>
Function* function_in(void* library, const char* name) {
  void* found = dlsym(library, name);
  if (found == nullptr) throw Error(dlerror());
  return reinterpret_cast<Function*>(found);
}

void check_cuda(const char* failure) {
  if (failure != nullptr) throw Error(fmt::format("CUDA failed: {}", failure));
}

Exercise compile_exercise(const std::filesystem::path& file) {
  course::BuildSettings recipe = course::exercise_build_settings(false);
  recipe.name = "exercise.so";
  recipe.compile.insert(recipe.compile.end(), {"-O2", "-fPIC"});
  recipe.link.emplace_back("-shared");
  const course::Compiler compiler(recipe, course::default_cache() / "bench");
  const process::ScratchFolder folder;
  void* library =
      open_library(compiler.fetch({file, read_file(file)}, folder.path(), course::default_cache()));
  return function_in<void(lab::Job&)>(library, "_Z8exerciseRN3lab3JobE");
}

void* compile_cuda() {
  const process::Installation& files = process::installation();
  const process::ScratchFolder folder;
  // nvcc passes its arguments to a shell, so use symbolic links to avoid paths with spaces.
  create_directory_symlink(files.headers() / "commands/bench", folder.path() / "bench");
  create_directory_symlink(recording::kernel_folder(), folder.path() / "kernels");
  const process::Result result = process::run(
      {.argv = {"nvcc", "-O3", "-std=c++17", "-arch=native", "-shared", "-Xcompiler", "-fPIC",
                "-I.", "-Ikernels", "bench/cuda_streams.cu", "-o", "cuda_streams.so"},
       .folder = folder.path()});
  if (!result.succeeded()) {
    throw Error("nvcc failed: " + result.errors.substr(0, result.errors.find('\n')));
  }
  return open_library(folder.path() / "cuda_streams.so");
}

}  // namespace

Exercise open_exercise(const std::string& lesson, bool solution) {
  const std::string name = "Lesson " + lesson;
  show_progress("Compiling lesson " + lesson, 0, 1);
  try {
    const course::Workspace workspace = course::find_workspace();
    const std::vector<course::LessonInfo> lessons = workspace.lessons();
    const course::LessonInfo& found = course::find_lesson(lessons, lesson);
    const std::filesystem::path file = solution ? found.solution() : workspace.exercise(found);
    if (exists(file)) return compile_exercise(file);
    leave_out(name, "there is no " + short_path(file));
  } catch (const course::CompileError& error) {
    leave_out(name, fmt::format("it does not compile.\n{}", error.what()));
  } catch (const Error& error) {
    leave_out(name, error.what());
  }
  return {};
}

std::optional<Cuda> Cuda::open(const cl::Device& device) {
  if (!lab::is_real_nvidia_gpu(device)) return std::nullopt;
  show_progress("Compiling the CUDA version", 0, 1);
  try {
    void* library = compile_cuda();
    check_cuda(function_in<decltype(overlapCudaOpen)>(
        library, "overlapCudaOpen")(pci_address(device).c_str()));
    return Cuda(library);
  } catch (const Error& error) {
    leave_out("CUDA", error.what());
    return std::nullopt;
  }
}

HostMemory Cuda::pin(std::size_t count) const {
  const auto one_way = [&] {
    void* start = nullptr;
    check_cuda(function_in<decltype(overlapCudaPin)>(library_, "overlapCudaPin")(
        &start, count * sizeof(lab::Element)));
    return std::span(static_cast<lab::Element*>(start), count);
  };
  return {one_way(), one_way()};
}

Exercise Cuda::on_streams(std::size_t streams, CudaPass pass) const {
  auto* const run = function_in<decltype(overlapCudaRun)>(library_, "overlapCudaRun");
  return [run, streams, pass](lab::Job& job) {
    std::vector<CudaChunk> chunks;
    for (const lab::Chunk& chunk : job.chunks()) {
      chunks.push_back({chunk.first, chunk.count, chunk.output_first, chunk.output_count});
    }
    const auto timed = [](void* of, CudaClosure body) { static_cast<lab::Job*>(of)->timed(body); };
    const auto copy = [](const lab::Element* from, lab::Element* to, std::size_t count,
                         bool for_upload, CudaClosure meanwhile) {
      lab::copy({from, count}, {to, count}, for_upload ? lab::NextUse::upload : lab::NextUse::later,
                meanwhile);
    };
    // The same kind of memory as Job::pinned gives to the lessons.
    const std::shared_ptr<void> ring =
        pass == CudaPass::staged ? lab::allocate_huge_pages(streams * job.slot_bytes()) : nullptr;
    const CudaJob order{.input = job.input().data(),
                        .output = job.output().data(),
                        .count = job.input().size(),
                        .chunks = chunks.data(),
                        .chunk_count = chunks.size(),
                        .slot_bytes = job.slot_bytes(),
                        .rounds = job.rounds(),
                        .width = static_cast<std::uint32_t>(image_width(job)),
                        .streams = streams,
                        .pass = pass,
                        .ring = static_cast<lab::Element*>(ring.get()),
                        .timed = timed,
                        .job = &job,
                        .copy = copy};
    check_cuda(run(&order));
  };
}

}  // namespace overlap::bench
