// Assembly with vector instructions, for a compiler that was not told of them.
#pragma once

#define V(text) ".option push\n.option arch,+v\n" text "\n.option pop"
