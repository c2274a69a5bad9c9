// A program cannot tell the translator's ENOSYS from the kernel's. So the build tries some calls natively, and names
// those that this machine lacks.
#pragma once

#include <errno.h>
#include <string.h>

#ifndef MISSING_CALLS
#define MISSING_CALLS ""
#endif

// Whether a call that has just failed is one that the host itself lacks.
static inline int is_missing(const char* call) { return errno == ENOSYS && strstr(MISSING_CALLS, call); }
