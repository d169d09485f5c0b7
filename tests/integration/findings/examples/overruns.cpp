#include "setup.hpp"

namespace examples {
namespace {

// [one_item_too_many]
void one_item_too_many(Setup& s) {
  s.kernels.enqueueNDRangeKernel(s.kernel("negate", s.in, s.out), cl::NullRange, count + 1);
}
// [one_item_too_many]

// [an_item_for_each_number]
void an_item_for_each_number(Setup& s) {
  s.kernels.enqueueNDRangeKernel(s.kernel("negate", s.in, s.out), cl::NullRange, count);
}
// [an_item_for_each_number]

void negate_into(Setup& s, const cl::Buffer& from, const cl::Buffer& to, std::size_t items,
                 std::size_t offset = 0) {
  s.kernels.enqueueNDRangeKernel(s.kernel("negate", from, to), offset, items);
}

// The sub-buffer starts and ends in the middle of a page.
void sub_buffer_size_rounded_up(Setup& s) {
  negate_into(s, s.in, numbers_of(s.out, 256, 100), s.fixed ? 100 : 128);
}

void sub_buffer_indexed_like_its_parent(Setup& s) {
  negate_into(s, s.in, numbers_of(s.out, count / 4, 256), 256, s.fixed ? 0 : count / 2);
}

void sub_buffer_read_past_its_end(Setup& s) {
  negate_into(s, numbers_of(s.in, 0, count / 2), s.out, s.fixed ? count / 2 : count);
}

void sub_buffer_written_before_its_start(Setup& s) {
  cl::Program program(s.context, "kernel void store(global int* out, int at) { out[at] = 1; }");
  program.build("");
  const cl::Buffer part = numbers_of(s.out, 256, 256);
  cl::Kernel store(program, "store");
  store.setArg(0, part);
  store.setArg(1, s.fixed ? 0 : -1);
  s.kernels.enqueueNDRangeKernel(store, cl::NullRange, 1);
}

// The kernel's input starts where its output ends.
void sub_buffer_runs_into_the_input(Setup& s) {
  negate_into(s, numbers_of(s.in, 256, 512), numbers_of(s.in, 0, 256), s.fixed ? 256 : 257);
}

void launch_source(Setup& s, const char* name, std::size_t items, const char* source,
                   const std::vector<cl::Buffer>& arguments) {
  cl::Program program(s.context, source);
  program.build("");
  cl::Kernel kernel(program, name);
  for (cl_uint i = 0; i < arguments.size(); ++i) kernel.setArg(i, arguments[i]);
  s.kernels.enqueueNDRangeKernel(kernel, cl::NullRange, items);
}

// Launches the kernel `name` on two adjacent sub-buffers of `count` numbers each.
void launch_on_neighbours(Setup& s, const char* name, std::size_t items, const char* source,
                          std::size_t count = 256) {
  launch_source(s, name, items, source,
                {numbers_of(s.in, 0, count), numbers_of(s.in, count, count)});
}

// Neighbours that the kernel may both write are no overrun of each other.
void sub_buffers_swapped(Setup& s) {
  launch_on_neighbours(s, "swap", s.fixed ? 256 : 257, R"(
    kernel void swap(global int* a, global int* b) {
      const size_t i = get_global_id(0);
      const int old = a[i];
      a[i] = b[i] + 1;
      b[i] = old + 1;
    })");
}

void sub_buffer_runs_into_read_only_input(Setup& s) {
  const cl_buffer_region region{256 * sizeof(cl_int), 512 * sizeof(cl_int)};
  negate_into(s, s.in.createSubBuffer(CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &region),
              numbers_of(s.in, 0, 256), s.fixed ? 256 : 257);
}

// The output overruns the whole input, by one number or by several pages.
void sub_buffer_runs_through_the_input(Setup& s, std::size_t items, std::size_t count = 256) {
  launch_on_neighbours(
      s, "fill", items,
      "kernel void fill(global int* a, global const int* b) { a[get_global_id(0)] = -7; }", count);
}

// This is valid OpenCL C, but in memory it looks like an overrun of `a`.
void sub_buffer_const_cast_away(Setup& s) {
  launch_on_neighbours(s, "mark", 256, R"(
    kernel void mark(global int* a, global const int* b) {
      const size_t i = get_global_id(0);
      a[i] = b[i] + 1;
      ((global int*)b)[i] += 7;
    })");
}

// No cast can write to `constant` memory.
void sub_buffer_runs_into_constant_input(Setup& s) {
  launch_on_neighbours(s, "add", s.fixed ? 256 : 257, R"(
    kernel void add(global int* a, constant int* b) { a[get_global_id(0)] = b[0] + 5; })");
}

// Only `c` is overrun. The sub-buffers start at these numbers, and hold `count` numbers each.
template <std::size_t a, std::size_t b, std::size_t count>
void sub_buffer_overrun_beside_a_cast(Setup& s) {
  const char* source = R"(
    kernel void mark(global int* a, global const int* b, global int* c) {
      const size_t i = get_global_id(0);
      a[i] = -2;
      ((global int*)b)[i] = -3;
      c[i + 1] = -4;
    })";
  launch_source(
      s, "mark", count, source,
      {numbers_of(s.in, a, count), numbers_of(s.in, b, count), numbers_of(s.in, 8192, count)});
}

// Only `a` is overrun, through `b` and `c` and beyond.
template <std::size_t count>
void sub_buffer_runs_through_two(Setup& s) {
  const char* source = R"(
    kernel void fill(global int* a, global const int* b, global int* c) {
      a[get_global_id(0)] = -7;
    })";
  launch_source(s, "fill", 4 * count, source,
                {numbers_of(s.in, 0, count), numbers_of(s.in, count, count),
                 numbers_of(s.in, 2 * count, count)});
}

const Family overruns_family{
    {"one_item_too_many", "overrun", one_item_too_many, an_item_for_each_number},
    {"sub_buffer_size_rounded_up", "overrun", sub_buffer_size_rounded_up},
    {"sub_buffer_indexed_like_its_parent", "overrun", sub_buffer_indexed_like_its_parent},
    {"sub_buffer_read_past_its_end", "overrun", sub_buffer_read_past_its_end},
    {"sub_buffer_written_before_its_start", "overrun", sub_buffer_written_before_its_start},
    {"sub_buffer_runs_into_the_input", "overrun", sub_buffer_runs_into_the_input},
    {"sub_buffer_runs_into_read_only_input", "overrun", sub_buffer_runs_into_read_only_input},
    {"sub_buffer_runs_just_through", "-",
     [](Setup& s) { sub_buffer_runs_through_the_input(s, 513); }},
    {"sub_buffer_runs_far_through", "-",
     [](Setup& s) { sub_buffer_runs_through_the_input(s, 3000); }},
    {"sub_buffer_const_cast_away", "-", sub_buffer_const_cast_away},
    {"sub_buffer_runs_into_constant_input", "overrun", sub_buffer_runs_into_constant_input},
    {"sub_buffer_cast_after", "-", sub_buffer_overrun_beside_a_cast<0, 256, 256>},
    {"sub_buffer_cast_before", "-", sub_buffer_overrun_beside_a_cast<256, 0, 256>},
    {"sub_buffer_cast_of_pages", "-", sub_buffer_overrun_beside_a_cast<0, 2048, 2048>},
    {"sub_buffer_runs_through_pages", "-",
     [](Setup& s) { sub_buffer_runs_through_the_input(s, 6000, 2048); }},
    {"sub_buffer_runs_through_two", "-", sub_buffer_runs_through_two<256>},
    {"sub_buffer_runs_through_two_pages", "-", sub_buffer_runs_through_two<2048>},
    {"sub_buffers_swapped", "overrun", sub_buffers_swapped}};

}  // namespace
}  // namespace examples
