#pragma once

// The OpenCL functions that the monitor wraps, each with its number of parameters and its effect on
// the program's objects. The linker sends a whole program's calls of NAME to __wrap_NAME. The list
// needs every function that creates a context, a program or a kernel, because a new object may get
// the handle of a released one.

// clang-format off
#define OVERLAP_MONITORED(X) \
  X(clGetPlatformIDs, 3, none) X(clGetPlatformInfo, 5, none) \
  X(clGetDeviceIDs, 5, none) X(clGetDeviceInfo, 5, none) X(clGetContextInfo, 5, none) \
  X(clCreateContext, 6, creates) X(clCreateContextFromType, 5, creates) \
  X(clCreateCommandQueue, 4, creates) X(clCreateCommandQueueWithProperties, 4, creates) \
  X(clCreateBuffer, 5, creates) X(clCreateBufferWithProperties, 6, creates) \
  X(clCreateSubBuffer, 5, creates) X(clCreateProgramWithSource, 5, creates) \
  X(clCreateProgramWithBinary, 7, creates) X(clCreateProgramWithIL, 4, creates) \
  X(clCreateProgramWithBuiltInKernels, 5, creates) X(clLinkProgram, 9, creates) \
  X(clCreateKernel, 3, creates) X(clCloneKernel, 2, creates) \
  X(clCreateKernelsInProgram, 4, creates) \
  X(clRetainContext, 1, retains) X(clReleaseContext, 1, releases) \
  X(clRetainCommandQueue, 1, retains) X(clReleaseCommandQueue, 1, releases) \
  X(clRetainMemObject, 1, retains) X(clReleaseMemObject, 1, releases) \
  X(clRetainProgram, 1, retains) X(clReleaseProgram, 1, releases) \
  X(clRetainKernel, 1, retains) X(clReleaseKernel, 1, releases) \
  X(clSetKernelArg, 4, none) X(clEnqueueNDRangeKernel, 9, none) X(clEnqueueMapBuffer, 10, none) \
  X(clEnqueueWriteBuffer, 9, none) X(clEnqueueWriteBufferRect, 14, none) \
  X(clEnqueueReadBuffer, 9, none) X(clEnqueueReadBufferRect, 14, none) \
  X(clFlush, 1, none) X(clFinish, 1, none) X(clWaitForEvents, 2, none)
// clang-format on
