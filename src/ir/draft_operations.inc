// The rows of operations.inc with which the JIT library drafts a function, before it has a frame or registers. It
// lowers them all, so no pass, interpreter or back end sees one.

OPERATION(copy, Draft, "*", "*", Pure)
OPERATION(entry_of, Draft, "i", "", Pure)      // Of the function that the immediate numbers.
OPERATION(data_of, Draft, "i", "", Pure)       // The address of the module's data that the immediate numbers.
OPERATION(stack_area, Draft, "i", "", Pure)    // The address of the one at the immediate.
OPERATION(receive, Draft, "*", "", Effect)     // The parameter that the immediate numbers.
OPERATION(argument, Draft, "", "*", Effect)    // The next of a call, which is variadic if the options say so.
// Calls a, or else the function that the immediate numbers. The options tell whether it is variadic.
OPERATION(invoke, Draft, "*", "I", Effect)
OPERATION(tail_invoke, Draft, "", "I", EndsBlock)  // The same, in place of this function.
OPERATION(dispatch, Draft, "", "i", EndsBlock)  // To entry a of the block's table.
OPERATION(fork, Draft, "", "i", HasEdge)       // To the block's first target unless a is zero, and else to the second.
OPERATION(give_back, Draft, "", "*", EndsBlock)  // Returns, with a if there is one.
