#include "runtime/sim/deliberate_access.hpp"

#ifdef __x86_64__
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/auxv.h>
#include <unwind.h>

#include "runtime/sim/pages.hpp"

namespace overlap::runtime {
namespace {

// The versions that libc chose for this processor.
struct LibcFunctions {
  void* base = nullptr;
  void* copy = nullptr;
  std::array<void*, 2> compare{};
} libc_functions;

void* module_base(void* address) {
  Dl_info info{};
  dladdr(address, &info);
  return info.dli_fbase;
}

// The trap comes after the instruction, whose length is not known. So this tries every length, and
// errs towards yes.
bool follows_masked_instruction(std::uint64_t next) {
  constexpr std::uint64_t shortest = 5;
  constexpr std::uint64_t longest = 12;
  for (std::uint64_t at = std::max(next - longest, page_floor(next - 1)); at + shortest <= next;
       ++at) {
    const auto* code = reinterpret_cast<const unsigned char*>(pointer_to(at));
    const bool evex_with_mask = code[0] == 0x62 && (code[2] & 4) != 0 && (code[3] & 7) != 0;
    const bool vex_maskmov = code[0] == 0xC4 && (code[1] & 0x1F) == 2 &&
                             ((code[3] & 0xFC) == 0x2C || (code[3] & 0xFD) == 0x8C);
    if (evex_with_mask || vex_maskmov) return true;
  }
  return false;
}

}  // namespace

void prepare_deliberate_access() {
  void* libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  void* copy = dlsym(libc, "memmove");
  libc_functions = {module_base(copy), copy, {dlsym(libc, "memcmp"), dlsym(libc, "__memcmpeq")}};
  dlerror();  // Before glibc 2.35 there is no __memcmpeq, and the program must not see that error.
}

bool is_deliberate_access(const ucontext_t& context, const WatchedWords& words) {
  const auto value = [&](int name) {
    return static_cast<std::uint64_t>(context.uc_mcontext.gregs[name]);
  };
  void* const next = pointer_to(value(REG_RIP));
  void* const base = module_base(next);
  if (base != nullptr && base == pointer_to(getauxval(AT_BASE))) return false;
  if (base != libc_functions.base) return !follows_masked_instruction(value(REG_RIP));
  // memcpy and memmove are one function, which keeps within its bounds.
  void* const function = _Unwind_FindEnclosingFunction(next);
  if (function == nullptr) return false;
  if (function == libc_functions.copy) return true;
  // memcmp reads past the end of a short block, so one of its arguments must be the word, and
  // the length must not be 0.
  return std::ranges::count(libc_functions.compare, function) > 0 && value(REG_RDX) != 0 &&
         std::ranges::any_of(words, [&](trace::ByteRange word) {
           return word.begin == value(REG_RDI) || word.begin == value(REG_RSI);
         });
}

}  // namespace overlap::runtime
#else
namespace overlap::runtime {

void prepare_deliberate_access() {}
bool is_deliberate_access(const ucontext_t& /*context*/, const WatchedWords& /*words*/) {
  return false;
}

}  // namespace overlap::runtime
#endif
