// Compiles two functions, of which the second calls abort(), after other code has come and gone.
#include <stdlib.h>
#include <transom/jit_c.h>

static const TransomSignature plain = {TRANSOM_VOID, NULL, 0, 0};

static TransomCode* compile(const char* outer_name, const char* inner_name) {
    TransomModule* const module = transom_module_new();
    TransomFunction* const outer = transom_function(module, outer_name, &plain);
    TransomFunction* const inner = transom_function(module, inner_name, &plain);
    transom_call(outer, inner, NULL, 0);
    transom_ret_void(outer);
    transom_stack_area(inner, 10000);  // Also keeps it from being inlined.
    transom_call_address(inner, &plain, transom_pointer(inner, (void*)abort), NULL, 0);
    transom_trap(inner);
    TransomCode* const code = transom_compile(module, 0);
    transom_module_free(module);
    return code;
}

int main(void) {
    TransomCode* const earlier = compile("freed_outer", "freed_inner");
    TransomCode* const code = compile("compiled_outer", "compiled_inner");
    transom_code_free(earlier);
    transom_code_function(code, "compiled_outer", &plain)();
}
