// What C++ cannot say: entering the kernel, reading the clock, and forgetting fetched code.
#pragma once

#include <own_instructions.h>  // The build names the host's folder.
