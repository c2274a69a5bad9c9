#include "supervision/debug_registers.h"
