// Preloaded into a process, it fails writes and syncs to files under FAIL_UNDER at random, while FAIL_WHILE exists.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <unistd.h>

static unsigned long calls;

// 0 to go on, 1 to fail at once, and 2 to do some or all of the work and then fail.
static int fate(const char *path) {
  const char *under = getenv("FAIL_UNDER");
  if (strncmp(path, under, strlen(under)) != 0 || access(getenv("FAIL_WHILE"), F_OK) != 0) return 0;
  unsigned long mixed = strtoul(getenv("FAIL_SEED"), NULL, 10) + __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED);
  mixed *= 0x9e3779b97f4a7c15UL;
  mixed = (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9UL;
  mixed ^= mixed >> 29;
  return mixed % strtoul(getenv("FAIL_ONE_IN"), NULL, 10) == 0 ? 1 + (mixed >> 40) % 2 : 0;
}

static int fate_of(int file) {
  char link[32], path[4096] = {0};
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  return readlink(link, path, sizeof path - 1) > 0 ? fate(path) : 0;
}

#define FAILING(type, name, parameters, decided, code, whole, partly) \
  type name parameters {                                              \
    type(*real) parameters = dlsym(RTLD_NEXT, #name);                 \
    int outcome = decided;                                            \
    if (outcome == 0) return real whole;                              \
    if (outcome == 2) real partly;                                    \
    errno = code;                                                     \
    return -1;                                                        \
  }

FAILING(ssize_t, write, (int f, const void *b, size_t n), fate_of(f), ENOSPC, (f, b, n), (f, b, n / 2))
FAILING(ssize_t, pwrite, (int f, const void *b, size_t n, off_t at), fate_of(f), ENOSPC, (f, b, n, at), (f, b, n / 2, at))
FAILING(ssize_t, pwrite64, (int f, const void *b, size_t n, off64_t at), fate_of(f), ENOSPC, (f, b, n, at), (f, b, n / 2, at))
FAILING(int, fsync, (int f), fate_of(f), EIO, (f), (f))
FAILING(int, fdatasync, (int f), fate_of(f), EIO, (f), (f))
FAILING(int, ftruncate64, (int f, off64_t length), fate_of(f), EIO, (f, length), (f, length))
