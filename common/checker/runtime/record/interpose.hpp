#pragma once

#include "runtime/record/next_function.hpp"

// Replaces a function of the C library with one that runs the statement `first` and then calls the
// original. It has another name in C++, so that it does not clash with the inline versions of
// _FORTIFY_SOURCE.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists.
#define INTERPOSE(Result, name, parameters, arguments, first)                     \
  extern "C" Result interposed_##name parameters __asm__(#name);                  \
  Result interposed_##name parameters {                                           \
    first;                                                                        \
    return overlap::runtime::next_function<#name, Result parameters>() arguments; \
  }
// NOLINTEND(bugprone-macro-parentheses)
