// A Python extension that compiles the loop of a small stack machine, through Transom's C interface.
//
//     bytecode.run(program, n)
//
// starts the program with n in register 0, and gives the top of the stack at HALT. An instruction is a byte, which some
// follow with a signed byte. Programs are trusted to stay within their code, 8 registers and 64 words of stack.
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <transom/jit_c.h>

enum { HALT, PUSH, GET, SET, ADD, SUB, MUL, AND, XOR, SHIFT, JUMP, JUMP_IF, OPCODE_COUNT };
enum { REGISTER_COUNT = 8, STACK_SIZE = 64, WORD = sizeof(int64_t) };

typedef int64_t Loop(const char* program, int64_t n);

typedef struct {
    TransomFunction* f;
    TransomVariable next, top;  // The addresses of the next byte of the program, and of the next free word.
    TransomValue registers;
} Machine;

static TransomValue number(const Machine* m, int64_t value) { return transom_integer(m->f, TRANSOM_I64, value); }

static TransomValue advance(const Machine* m, TransomVariable pointer, TransomValue distance) {
    const TransomValue moved = transom_add(m->f, transom_get(m->f, pointer), distance);
    transom_set(m->f, pointer, moved);
    return moved;
}

static TransomValue fetch(const Machine* m, TransomMemory kind) {
    const TransomValue byte = transom_load(m->f, kind, transom_get(m->f, m->next), 0);
    advance(m, m->next, number(m, 1));
    return byte;
}

static TransomValue operand(const Machine* m) {
    return transom_convert(m->f, TRANSOM_I64, fetch(m, TRANSOM_MEMORY_S8));
}

static TransomValue named_register(const Machine* m) {
    return transom_add(m->f, m->registers, transom_mul(m->f, operand(m), number(m, WORD)));
}

static void push(const Machine* m, TransomValue value) {
    transom_store(m->f, TRANSOM_MEMORY_I64, transom_get(m->f, m->top), value, 0);
    advance(m, m->top, number(m, WORD));
}

static TransomValue pop(const Machine* m) {
    return transom_load(m->f, TRANSOM_MEMORY_I64, advance(m, m->top, number(m, -WORD)), 0);
}

static void describe_instruction(const Machine* m, int opcode, TransomBlock dispatch) {
    static TransomValue (*const arithmetic[OPCODE_COUNT])(TransomFunction*, TransomValue, TransomValue) = {
        [ADD] = transom_add,     [SUB] = transom_sub,     [MUL] = transom_mul,
        [AND] = transom_bit_and, [XOR] = transom_bit_xor, [SHIFT] = transom_shift_right_unsigned};
    TransomFunction* const f = m->f;
    if (opcode == HALT) {
        transom_ret(f, pop(m));
        return;
    }
    if (opcode == PUSH) {
        push(m, operand(m));
    } else if (opcode == GET) {
        push(m, transom_load(f, TRANSOM_MEMORY_I64, named_register(m), 0));
    } else if (opcode == SET) {
        const TransomValue address = named_register(m);
        transom_store(f, TRANSOM_MEMORY_I64, address, pop(m), 0);
    } else if (opcode == JUMP) {
        advance(m, m->next, operand(m));
    } else if (opcode == JUMP_IF) {
        const TransomValue distance = operand(m);
        // A cold block stays a branch, which the processor can predict, where a short one would become a selection.
        const TransomBlock stay = transom_block(f, TRANSOM_COLD), go = transom_block(f, TRANSOM_HOT);
        transom_branch(f, pop(m), go, stay);
        transom_start(f, stay);
        transom_jump(f, dispatch);
        transom_start(f, go);
        advance(m, m->next, distance);
    } else {
        const TransomValue right = pop(m);
        push(m, arithmetic[opcode](f, pop(m), right));
    }
    transom_jump(f, dispatch);
}

static void describe_loop(TransomFunction* f) {
    const Machine m = {f, transom_variable(f, TRANSOM_I64), transom_variable(f, TRANSOM_I64),
                       transom_stack_area(f, REGISTER_COUNT * WORD)};
    transom_set(f, m.next, transom_parameter(f, 0));
    transom_set(f, m.top, transom_stack_area(f, STACK_SIZE * WORD));
    for (int i = 0; i < REGISTER_COUNT; ++i)
        transom_store(f, TRANSOM_MEMORY_I64, m.registers, i == 0 ? transom_parameter(f, 1) : number(&m, 0), i * WORD);

    const TransomBlock dispatch = transom_block(f, TRANSOM_HOT), unknown = transom_block(f, TRANSOM_COLD);
    TransomCase cases[OPCODE_COUNT];
    for (int opcode = 0; opcode < OPCODE_COUNT; ++opcode)
        cases[opcode] = (TransomCase){opcode, transom_block(f, TRANSOM_HOT)};
    transom_start(f, dispatch);
    transom_switch_on(f, fetch(&m, TRANSOM_MEMORY_U8), cases, OPCODE_COUNT, unknown);
    for (int opcode = 0; opcode < OPCODE_COUNT; ++opcode) {
        transom_start(f, cases[opcode].target);
        describe_instruction(&m, opcode, dispatch);
    }
    transom_start(f, unknown);
    transom_ret(f, number(&m, -1));
}

static PyObject* run(PyObject* Py_UNUSED(self), PyObject* arguments) {
    const char* program;
    Py_ssize_t size;
    long long n;
    if (!PyArg_ParseTuple(arguments, "y#L", &program, &size, &n)) return NULL;

    const TransomSignature signature = {TRANSOM_I64, (TransomType[]){TRANSOM_I64, TRANSOM_I64}, 2, 0};
    TransomModule* const module = transom_module_new();
    describe_loop(transom_function(module, "loop", &signature));
    TransomCode* const code = transom_compile(module, 0);
    if (!code) PyErr_SetString(PyExc_RuntimeError, transom_module_error(module));
    transom_module_free(module);
    if (!code) return NULL;

    Loop* const loop = (Loop*)transom_code_function(code, "loop", &signature);
    const int64_t result = loop(program, n);
    transom_code_free(code);
    return PyLong_FromLongLong(result);
}

PyMODINIT_FUNC PyInit_bytecode(void) {
    static PyMethodDef methods[] = {{"run", run, METH_VARARGS, "Compiles the loop, and runs a program."}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "bytecode", .m_methods = methods};
    return PyModule_Create(&definition);
}
