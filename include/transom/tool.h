// Write a tool once, and run it on AArch64, RISC-V and x86-64 programs on any host.
//
// A tool's code runs on the guest's threads, on stacks of 512 KiB that the guest cannot see. Those threads have no
// thread-local state of their own, so a tool must not use thread_local, exceptions, malloc, stdio or iostreams.
// `new` and the standard containers are safe, as is everything here.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace transom::tool {

using std::uint64_t;

// ---- The program's files. Names and paths have C escapes for whatever is not printable.

struct Symbol {
    std::string name;  // As the linker knows it.
    uint64_t address = 0;
    uint64_t size = 0;

    std::string demangled_name() const;
};

// A mapped ELF or PE file of which some code has been reached. It lasts as long as the tool.
struct Module {
    unsigned number = 0;  // From 0, in the order of on_module.
    std::string path;
    uint64_t start = 0;
    uint64_t end = 0;
    uint64_t bias = 0;  // What was added to the addresses in its file. For a PE file, its base.

    std::optional<Symbol> symbol_at(uint64_t address) const;
    std::optional<Symbol> find_symbol(std::string_view name) const;
};

// These two need the lock.
const Module* module_at(uint64_t address);
// Its symbol's demangled name, or else such as "libc.so.6+0x1f40".
std::string function_name(uint64_t address);

// ---- Threads.

// Each thread has its own copy of a counter, so adding to one takes no lock.
enum class Counter : std::uint32_t {};
// These two need the lock. There may be 4,194,304 counters. The first eight are quicker than the rest, and the very
// first has a host register if it is made along with the tool.
Counter new_counter();
// The share of a thread that is running may be as old as its last system call or clean call.
uint64_t total(Counter counter);

enum class Register : std::uint8_t {};
// By its name in assembly, such as "a0", "fa0", "rax" or "xmm0".
std::optional<Register> find_register(std::string_view name);
std::string_view register_name(Register which);
Register stack_pointer();
// The calling convention's, for the first six integer arguments and the result.
Register argument_register(unsigned index);
Register result_register();
// "aarch64", "riscv64" or "x86_64".
std::string_view guest_architecture();

class Thread {
public:
    int id = 0;
    void* data = nullptr;  // The tool's own. Of several tools, only one may use it.

    // The current block's counts are added when its last instruction completes.
    uint64_t count(Counter counter) const;

    // Those that have started and not ended. Needs the lock.
    static std::vector<Thread*> all();
};

// A thread that has all its registers to hand.
class Context : public Thread {
public:
    // The low 64 bits.
    uint64_t get(Register which);
    void set(Register which, uint64_t value);
    std::span<std::byte> bytes_of(Register which);
    // The flags that arithmetic sets, where x86's rflags or AArch64's NZCV has them. RISC-V has none.
    uint64_t flags();
    void set_flags(uint64_t value);
    uint64_t pc();
    // Takes effect when the tool returns. Any later calls at this instruction are skipped.
    void set_pc(uint64_t address);
    // At a function's first instruction, or at its return.
    uint64_t return_address();
    // At a function's first instruction: one of its first six integer arguments, from a register or the stack.
    uint64_t argument(unsigned index);
};

// Each gives false on a bad address.
bool read_memory(uint64_t address, std::span<std::byte> into);
bool write_memory(uint64_t address, std::span<const std::byte> from);

// ---- Instrumenting a block.

// Something for inserted code to pass on: a constant, or what one of the functions below names.
struct Value {
    enum class Kind : std::uint8_t { Constant, InRegister, InVariable, AccessAddress, Taken, Target };

    Value(uint64_t constant = 0) : number(constant) {}
    template <typename T>
    Value(T* pointer) : number(reinterpret_cast<uint64_t>(pointer)) {}
    Value(Register which) : kind(Kind::InRegister), number(static_cast<uint64_t>(which)) {}
    Value(Kind of, uint64_t index) : kind(of), number(index) {}

    Kind kind = Kind::Constant;
    uint64_t number = 0;
};

// What a variable of the tool's holds at that moment.
inline Value contents_of(const uint64_t& variable) {
    return {Value::Kind::InVariable, reinterpret_cast<uint64_t>(&variable)};
}
// The address of one of Instruction::accesses, or 0 if it does not take place, as for a lane that is masked off.
inline Value access_address(size_t index) { return {Value::Kind::AccessAddress, index}; }
// These two are known only after an instruction: whether it jumped, and the address of the next one to run.
inline Value taken() { return {Value::Kind::Taken, 0}; }
inline Value target() { return {Value::Kind::Target, 0}; }

// A comparison that inserted code makes by itself. Below and AboveEqual are unsigned.
struct Condition {
    enum Relation : std::uint8_t { Equal, NotEqual, Below, AboveEqual, NoBits, AnyBits };

    Value a;
    Relation relation = NotEqual;
    Value b{};
};

// A register that is only partly written counts as read too.
struct RegisterUse {
    std::vector<Register> read;
    std::vector<Register> written;
    bool reads_flags = false;
    bool writes_flags = false;
};

struct Access {
    std::uint16_t size = 0;
    bool reads = false;
    bool writes = false;
};

class Instruction {
public:
    enum class Kind : std::uint8_t { Plain, Branch, Jump, Call, Return, SystemCall, Trap };

    uint64_t address = 0;
    std::span<const std::uint8_t> bytes;
    Kind kind = Kind::Plain;
    std::optional<uint64_t> direct_target;
    std::span<const Access> accesses;

    std::string disassembly() const;
    // The mnemonic, with any prefixes, as in "rep movsb".
    std::string operation() const;
    RegisterUse registers() const;

    // Adds to a counter each time the instruction completes. A block's additions cost no more than one.
    void count(Counter counter, uint64_t amount = 1);
    // Sets the flag when the instruction is reached. Code that is translated after that leaves it out.
    void mark(bool& flag);
    // Adds a word to the thread's buffer each time the instruction completes. The limit is 4,096 for a block.
    // Of several tools, only one may do this.
    void append(Value value);

    // Clean calls of `void function(Thread&, ...)`, with up to four integers or pointers. A function that takes a
    // Context& instead costs more. These may use floating point, and hold the lock only if there are several tools.
    template <auto function, typename... Values>
    void before(Values... values) {
        add_call(false, adapt<function>(function), {values...});
    }
    // Once it has completed; but a system call is made after this.
    template <auto function, typename... Values>
    void after(Values... values) {
        add_call(true, adapt<function>(function), {values...});
    }

    // The same under a condition, which costs a comparison while it does not hold. The function takes a Thread& and up
    // to three values.
    template <auto function, typename... Values>
    void before_if(const Condition& condition, Values... values) {
        add_call(false, adapt<function>(function), {values...}, &condition);
    }
    template <auto function, typename... Values>
    void after_if(const Condition& condition, Values... values) {
        add_call(true, adapt<function>(function), {values...}, &condition);
    }

    // The rest is for the templates above.
    struct Callee {
        uint64_t (*function)(void* state, uint64_t, uint64_t, uint64_t, uint64_t);
        size_t arity;
        bool takes_context;
    };
    static constexpr size_t context_offset = 8192;

private:
    template <auto function, typename Receiver, typename... Parameters>
    static Callee adapt(void (*)(Receiver&, Parameters...)) {
        static_assert(sizeof...(Parameters) <= 4, "a clean call takes at most four values");
        const auto thunk = [](void* state, uint64_t a, uint64_t b, uint64_t c, uint64_t d) -> uint64_t {
            auto& context = *reinterpret_cast<Context*>(static_cast<char*>(state) + context_offset);
            [[maybe_unused]] const uint64_t words[] = {a, b, c, d};
            [&]<size_t... index>(std::index_sequence<index...>) {
                function(context, (Parameters)words[index]...);
            }(std::index_sequence_for<Parameters...>());
            return 0;
        };
        return {thunk, sizeof...(Parameters), std::is_same_v<Receiver, Context>};
    }
    void add_call(bool is_after, Callee callee, std::initializer_list<Value> values,
                  const Condition* condition = nullptr);
};

// Instructions that run in a row, up to the first jump. Wherever control arrives a block starts, so blocks may overlap;
// that includes the place where it goes on after a fault. A repeated x86 instruction is a branch to itself, which
// is counted once.
struct Block {
    uint64_t address = 0;
    uint64_t size = 0;
    const Module* module = nullptr;  // Null for generated code.
    std::span<Instruction> instructions;
};

// ---- The tool.

struct SystemCall {
    std::string_view name;
    uint64_t number = 0;
    std::span<const uint64_t, 6> arguments;
};

// Events hold the lock, so they come one at a time.
class Tool {
public:
    virtual ~Tool() = default;

    // The file to write without --tool-output; empty for standard error.
    virtual std::string default_output() const { return ""; }

    virtual void on_module(const Module&) {}
    // Its code has been unmapped. If the file is loaded again, that is a new module.
    virtual void on_unload(const Module&) {}
    // Before a block first runs, which it may never do. The block lasts until this returns.
    virtual void on_block(Block&) {}
    virtual void on_thread_start(Context&) {}
    // Does not come for threads that end with their process.
    virtual void on_thread_exit(Context&) {}
    // A call that is restarted comes again. One that does not return, such as `exit`, has no result.
    virtual void on_system_call(Context&, const SystemCall&) {}
    virtual void on_system_call_result(Context&, const SystemCall&, std::int64_t /*result*/) {}
    // The thread is at the first instruction of the signal's handler.
    virtual void on_signal(Context&, int /*signal*/) {}
    // What a thread has appended: when its buffer is full, and before it or the process ends.
    virtual void on_buffer(Thread&, std::span<const uint64_t>) {}
    // In the child, which has one thread, counters at zero and a new output file. Time to forget the parent's results.
    virtual void on_fork(Context&) {}
    // The process is about to exit, execute another program or die of a signal; no other thread is running. If the
    // kernel then refuses the exec, on_fork follows.
    virtual void on_exit() {}
};

// A tool's source file defines this, which gets the text of each --tool. Without a tool it gives null.
std::unique_ptr<Tool> make_tool(std::string_view options);

// Calls `before` when any function of that name is entered, and `after` when it returns. Either may be empty; both
// hold the lock. For an indirect function, such as memcpy, it is the implementation that was chosen, which other
// functions may share. Call this while making the tool.
void wrap(std::string name, std::function<void(Context&)> before, std::function<void(Context&)> after);
// The same for the function at an address. Needs the lock, and costs least in on_module.
void wrap(uint64_t address, std::function<void(Context&)> before, std::function<void(Context&)> after);

// While this is off, the tool gets no on_block and code runs without its actions; wrapping and the other events go on.
// It starts on. A change makes all code be offered anew, which is slow. It holds from the thread's next instruction if
// it is made in an event or a wrapper, and soon after if in a clean call. Needs the lock.
void set_instrumenting(bool is_on);

// Holds the lock, for a clean call that touches what other threads do.
class Lock {
public:
    Lock();
    Lock(const Lock&) = delete;
    ~Lock();
};

// Appends to the tool's output for this process in one piece, or to a file beside it that has `suffix` added to its
// name.
void write(std::string_view bytes, std::string_view suffix = "");
// Such as "0x1f40".
std::string hex(uint64_t number);
// Prints the message and ends the process with status 125.
[[noreturn]] void fail(std::string_view message);

}  // namespace transom::tool
