// Transom's compiler for C, and for any language that calls C: the shared library libtransom-jit. Each function does
// what its namesake in jit.h does, where the operations are described. docs/jit.md is the tutorial.
//
// A module remembers its first error. From then on its operations do nothing and give zeros, and it does not compile,
// so one check at the end is enough. Other pointers must be valid, except where a comment allows null.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TransomModule TransomModule;
typedef struct TransomFunction TransomFunction;  // Owned by its module.
typedef struct TransomCode TransomCode;

// Handles, which last as long as their module. None has the number 0.
// clang-format off
typedef struct { uint32_t number; } TransomValue;
typedef struct { uint32_t number; } TransomVariable;
typedef struct { uint32_t number; } TransomBlock;
typedef struct { uint32_t number; } TransomData;
// clang-format on

typedef int TransomType;
enum { TRANSOM_VOID, TRANSOM_I32, TRANSOM_I64, TRANSOM_F32, TRANSOM_F64 };

typedef int TransomMemory;
enum {
    TRANSOM_MEMORY_S8,
    TRANSOM_MEMORY_U8,
    TRANSOM_MEMORY_S16,
    TRANSOM_MEMORY_U16,
    TRANSOM_MEMORY_I32,
    TRANSOM_MEMORY_I64,
    TRANSOM_MEMORY_F32,
    TRANSOM_MEMORY_F64
};

typedef int TransomCondition;
enum {
    TRANSOM_EQUAL,
    TRANSOM_NOT_EQUAL,
    TRANSOM_LESS,
    TRANSOM_GREATER_EQUAL,
    TRANSOM_GREATER,
    TRANSOM_LESS_EQUAL,
    TRANSOM_BELOW,
    TRANSOM_ABOVE_EQUAL,
    TRANSOM_ABOVE,
    TRANSOM_BELOW_EQUAL
};

typedef int TransomAtomicOperation;
enum { TRANSOM_ATOMIC_EXCHANGE, TRANSOM_ATOMIC_ADD, TRANSOM_ATOMIC_AND, TRANSOM_ATOMIC_OR, TRANSOM_ATOMIC_XOR };

typedef int TransomHeat;
enum { TRANSOM_HOT, TRANSOM_COLD };

// The flags of transom_compile.
enum { TRANSOM_INTERPRET = 1, TRANSOM_PERF_MAP = 2, TRANSOM_LIST_IR = 4, TRANSOM_LIST_HOST_CODE = 8 };

typedef struct {
    TransomType result;
    const TransomType* parameters;
    size_t parameter_count;
    int is_variadic;
} TransomSignature;

typedef struct {
    TransomValue result, overflows;
} TransomChecked;

typedef struct {
    int64_t value;
    TransomBlock target;
} TransomCase;

// Gives null if there is no memory. That serves as a module that has this error.
TransomModule* transom_module_new(void);
void transom_module_free(TransomModule* module);
// Gives null if there has been none.
const char* transom_module_error(const TransomModule* module);
// After an error it gives null, which the operations accept.
TransomFunction* transom_function(TransomModule* module, const char* name, const TransomSignature* signature);
// With null for `initial`, the bytes are zeros.
TransomData transom_data(TransomModule* module, const char* name, size_t size, const void* initial);
TransomData transom_constant_data(TransomModule* module, const char* name, size_t size, const void* bytes);
// Gives null after an error.
TransomCode* transom_compile(TransomModule* module, unsigned flags);

// Accepts null.
void transom_code_free(TransomCode* code);
// These two give null if the code has nothing of that name, or the function has another signature.
void (*transom_code_function(const TransomCode* code, const char* name, const TransomSignature* signature))(void);
void* transom_code_data(const TransomCode* code, const char* name);
// What the flags have asked to be listed.
const char* transom_code_listing(const TransomCode* code);
// Gives whether the instruction has a tag.
int transom_code_mark_at(const TransomCode* code, const void* instruction, uint32_t* tag);

TransomType transom_type(TransomFunction* f, TransomValue value);
TransomValue transom_parameter(TransomFunction* f, size_t index);
// Constants. The first can be of any type, and the second of a float's.
TransomValue transom_integer(TransomFunction* f, TransomType type, int64_t number);
TransomValue transom_float(TransomFunction* f, TransomType type, double number);
TransomValue transom_pointer(TransomFunction* f, const void* address);
TransomValue transom_address_of(TransomFunction* f, TransomFunction* function);
TransomValue transom_address_of_data(TransomFunction* f, TransomData data);
TransomValue transom_stack_area(TransomFunction* f, size_t size);

TransomVariable transom_variable(TransomFunction* f, TransomType type);
TransomValue transom_get(TransomFunction* f, TransomVariable variable);
void transom_set(TransomFunction* f, TransomVariable variable, TransomValue value);

TransomValue transom_neg(TransomFunction* f, TransomValue a);
TransomValue transom_sqrt(TransomFunction* f, TransomValue a);
TransomValue transom_leading_zeros(TransomFunction* f, TransomValue a);
TransomValue transom_trailing_zeros(TransomFunction* f, TransomValue a);
TransomValue transom_count_ones(TransomFunction* f, TransomValue a);
TransomValue transom_swap_bytes(TransomFunction* f, TransomValue a);
TransomValue transom_floor(TransomFunction* f, TransomValue a);
TransomValue transom_ceil(TransomFunction* f, TransomValue a);
TransomValue transom_trunc(TransomFunction* f, TransomValue a);
TransomValue transom_round_even(TransomFunction* f, TransomValue a);

TransomValue transom_add(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_sub(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_mul(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_div(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_rem(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_div_unsigned(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_rem_unsigned(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_bit_and(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_bit_or(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_bit_xor(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_shift_left(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_shift_right(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_shift_right_unsigned(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_rotate_left(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_rotate_right(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_mul_high(TransomFunction* f, TransomValue a, TransomValue b);
TransomValue transom_mul_high_unsigned(TransomFunction* f, TransomValue a, TransomValue b);

TransomChecked transom_add_checked(TransomFunction* f, TransomValue a, TransomValue b);
TransomChecked transom_sub_checked(TransomFunction* f, TransomValue a, TransomValue b);
TransomChecked transom_mul_checked(TransomFunction* f, TransomValue a, TransomValue b);
TransomChecked transom_add_checked_unsigned(TransomFunction* f, TransomValue a, TransomValue b);
TransomChecked transom_sub_checked_unsigned(TransomFunction* f, TransomValue a, TransomValue b);
TransomChecked transom_mul_checked_unsigned(TransomFunction* f, TransomValue a, TransomValue b);

TransomValue transom_fma(TransomFunction* f, TransomValue a, TransomValue b, TransomValue c);
TransomValue transom_compare(TransomFunction* f, TransomCondition condition, TransomValue a, TransomValue b);
TransomValue transom_select(TransomFunction* f, TransomValue condition, TransomValue if_true, TransomValue if_false);
TransomValue transom_convert(TransomFunction* f, TransomType type, TransomValue value);
TransomValue transom_convert_unsigned(TransomFunction* f, TransomType type, TransomValue value);
TransomValue transom_bit_cast(TransomFunction* f, TransomType type, TransomValue value);

TransomValue transom_load(TransomFunction* f, TransomMemory memory, TransomValue address, int32_t offset);
void transom_store(TransomFunction* f, TransomMemory memory, TransomValue address, TransomValue value, int32_t offset);
TransomValue transom_atomic_load(TransomFunction* f, TransomMemory memory, TransomValue address);
void transom_atomic_store(TransomFunction* f, TransomMemory memory, TransomValue address, TransomValue value);
TransomValue transom_atomic(TransomFunction* f, TransomAtomicOperation operation, TransomMemory memory,
                            TransomValue address, TransomValue value);
TransomValue transom_compare_exchange(TransomFunction* f, TransomMemory memory, TransomValue address,
                                      TransomValue expected, TransomValue desired);
void transom_fence(TransomFunction* f);

TransomValue transom_call(TransomFunction* f, TransomFunction* callee, const TransomValue* arguments, size_t count);
TransomValue transom_call_address(TransomFunction* f, const TransomSignature* signature, TransomValue address,
                                  const TransomValue* arguments, size_t count);

TransomBlock transom_block(TransomFunction* f, TransomHeat heat);
uint32_t transom_label(TransomFunction* f, TransomBlock block);
void transom_start(TransomFunction* f, TransomBlock block);
void transom_jump(TransomFunction* f, TransomBlock target);
void transom_branch(TransomFunction* f, TransomValue condition, TransomBlock if_true, TransomBlock if_false);
void transom_switch_on(TransomFunction* f, TransomValue value, const TransomCase* cases, size_t count,
                       TransomBlock otherwise);
void transom_jump_indirect(TransomFunction* f, TransomValue label, const TransomBlock* targets, size_t count);
void transom_tail_call(TransomFunction* f, TransomFunction* callee, const TransomValue* arguments, size_t count);
void transom_tail_call_address(TransomFunction* f, const TransomSignature* signature, TransomValue address,
                               const TransomValue* arguments, size_t count);
void transom_ret(TransomFunction* f, TransomValue value);
void transom_ret_void(TransomFunction* f);
void transom_trap(TransomFunction* f);
void transom_mark(TransomFunction* f, uint32_t tag);

#ifdef __cplusplus
}
#endif
