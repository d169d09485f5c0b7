// The C library's functions that hand memory to the kernel. A system call raises no signal for a
// protected page and hits no watchpoint, so the watchers of host memory are told here instead.

// A sanitizer built into the runtime has to own these functions.
#ifndef OVERLAP_SANITIZED
#include <sys/socket.h>
#include <sys/uio.h>

#include <cerrno>
#include <climits>
#include <cstdio>

#include "runtime/record/interpose.hpp"
#include "runtime/record/memory_table.hpp"
#include "runtime/sim/pages.hpp"

namespace {

using overlap::runtime::Touch;
using overlap::trace::ByteRange;

void report_block(const void* data, std::size_t size, auto report) {
  if (size == 0) return;
  const int saved_errno = errno;
  const std::uint64_t address = overlap::runtime::address_of(data);
  report(ByteRange{address, address + size});
  errno = saved_errno;
}

void sends(const void* data, std::size_t size) {
  report_block(data, size, [](ByteRange bytes) { report_touch(bytes, Touch::read); });
}

void sends(const iovec* blocks, std::size_t count) {
  if (blocks == nullptr || count > IOV_MAX) return;
  for (std::size_t i = 0; i < count; ++i) sends(blocks[i].iov_base, blocks[i].iov_len);
}

void receives(void* data, std::size_t size) {
  report_block(data, size, overlap::runtime::report_input);
}

void receives_blocks(const iovec* blocks, std::size_t count) {
  if (blocks == nullptr || count == 0 || count > IOV_MAX) return;
  receives(blocks->iov_base, blocks->iov_len);
}

}  // namespace

// clang-format off
INTERPOSE(ssize_t, write, (int f, const void* p, size_t n), (f, p, n), sends(p, n))
INTERPOSE(ssize_t, pwrite, (int f, const void* p, size_t n, off_t at), (f, p, n, at), sends(p, n))
INTERPOSE(ssize_t, pwrite64, (int f, const void* p, size_t n, off64_t at), (f, p, n, at), sends(p, n))
INTERPOSE(ssize_t, writev, (int f, const iovec* v, int n), (f, v, n), sends(v, n))
INTERPOSE(ssize_t, pwritev, (int f, const iovec* v, int n, off_t at), (f, v, n, at), sends(v, n))
INTERPOSE(ssize_t, pwritev64, (int f, const iovec* v, int n, off64_t at), (f, v, n, at), sends(v, n))
INTERPOSE(ssize_t, send, (int f, const void* p, size_t n, int flags), (f, p, n, flags), sends(p, n))
INTERPOSE(ssize_t, sendto, (int f, const void* p, size_t n, int flags, const sockaddr* to, socklen_t length),
          (f, p, n, flags, to, length), sends(p, n))
INTERPOSE(ssize_t, sendmsg, (int f, const msghdr* m, int flags), (f, m, flags),
          if (m != nullptr) sends(m->msg_iov, m->msg_iovlen))
INTERPOSE(size_t, fwrite, (const void* p, size_t size, size_t n, FILE* f), (p, size, n, f), sends(p, size * n))
INTERPOSE(size_t, fwrite_unlocked, (const void* p, size_t size, size_t n, FILE* f), (p, size, n, f), sends(p, size * n))
INTERPOSE(ssize_t, read, (int f, void* p, size_t n), (f, p, n), receives(p, n))
INTERPOSE(ssize_t, pread, (int f, void* p, size_t n, off_t at), (f, p, n, at), receives(p, n))
INTERPOSE(ssize_t, pread64, (int f, void* p, size_t n, off64_t at), (f, p, n, at), receives(p, n))
INTERPOSE(ssize_t, readv, (int f, const iovec* v, int n), (f, v, n), receives_blocks(v, n))
INTERPOSE(ssize_t, preadv, (int f, const iovec* v, int n, off_t at), (f, v, n, at), receives_blocks(v, n))
INTERPOSE(ssize_t, preadv64, (int f, const iovec* v, int n, off64_t at), (f, v, n, at), receives_blocks(v, n))
INTERPOSE(ssize_t, recvmsg, (int f, msghdr* m, int flags), (f, m, flags),
          if (m != nullptr) receives_blocks(m->msg_iov, m->msg_iovlen))
INTERPOSE(ssize_t, recv, (int f, void* p, size_t n, int flags), (f, p, n, flags), receives(p, n))
INTERPOSE(ssize_t, recvfrom, (int f, void* p, size_t n, int flags, sockaddr* from, socklen_t* length),
          (f, p, n, flags, from, length), receives(p, n))
INTERPOSE(size_t, fread, (void* p, size_t size, size_t n, FILE* f), (p, size, n, f), receives(p, size * n))
INTERPOSE(ssize_t, __read_chk, (int f, void* p, size_t n, size_t room), (f, p, n, room), receives(p, n))
INTERPOSE(size_t, __fread_chk, (void* p, size_t room, size_t size, size_t n, FILE* f), (p, room, size, n, f),
          receives(p, size * n))
// clang-format on
#endif
