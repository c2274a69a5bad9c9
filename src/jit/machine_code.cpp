#include "jit/machine_code.h"

#include <algorithm>
#include <cerrno>

#include "host/native.h"
#include "ir/passes/control_flow.h"
#include "ir/passes/fuse.h"
#include "ir/passes/split_extensions.h"
#include "ir/printer.h"
#include "jit/lowering.h"
#include "jit/passes.h"
#include "jit/unwind_table.h"
#include "support/check.h"
#include "support/system/twin_views.h"

namespace transom::jit {
namespace {

constexpr u64 function_alignment = 32;

class FunctionCompiler {
public:
    FunctionCompiler(const codegen::Backend& backend, const Options& options, const void* const* entries,
                     std::span<u8* const> data)
        : abi_(backend.abi()),
          data_(data),
          options_(options),
          lowering_{entries, backend.geometry().sign_extends_words, uses(Division)} {}

    void find_callees(const std::deque<Body>& bodies) {
        callees_.resize(bodies.size());
        for (const Body& body : bodies) {
            if (!uses(Inlining) || !may_become_small(body)) continue;
            if (Body callee = prepared(body); is_small(callee)) callees_[body.number] = std::move(callee);
        }
    }

    const codegen::Code& compile(const Body& original, codegen::Backend& backend) {
        translate(optimised(original));
        if (options_.ir) *options_.ir += "== " + original.name + "\n" + to_string(function_);
        codegen::Frame& frame = storage_.frame;
        const codegen::Code* code = nullptr;
        do {
            frame.spill_count = std::max(frame.spill_count, frame.spills_used);
            code = &backend.compile(function_, liveness_, {.frame = &frame});
        } while (frame.spills_used > frame.spill_count);
        check(!code->is_out_of_spills, "out of spill cells");
        if (options_.host_code) *options_.host_code += "== " + original.name + "\n" + backend.disassemble(*code);
        return *code;
    }

    // Of the last function. The numbers are in the order of its relocations.
    const codegen::Frame& frame() const { return storage_.frame; }
    std::vector<size_t> call_targets() const {
        std::vector<size_t> numbers;
        for (const ir::Inst& inst : function_.insts) {
            if (inst.op == Op::call_native && inst.immediate) numbers.push_back(inst.immediate - 1);
        }
        return numbers;
    }
    // Hands over its jump tables, filled for code at `start`.
    void take_tables(const codegen::Code& code, u64 start, std::vector<std::vector<u64>>& all) {
        const auto place_of = [&](u32 trace) {
            return start +
                   std::ranges::lower_bound(code.entries, static_cast<i32>(trace), {}, &codegen::Crossing::pc)->offset;
        };
        for (auto& [traces, addresses] : tables_) {
            std::ranges::transform(traces, addresses.begin(), place_of);
            all.push_back(std::move(addresses));
        }
    }

private:
    bool uses(Optimisation optimisation) const { return (options_.without & optimisation) == 0; }

    Body prepared(Body body) const {
        place_data(body, data_);
        if (uses(Constants)) propagate(body);
        clear_variables(body);
        return body;
    }

    Body optimised(const Body& original) const {
        const std::optional<Body>& ready = callees_[original.number];
        Body body = ready ? *ready : prepared(original);
        if (inline_calls(body, callees_) && uses(Constants)) propagate(body);
        if (uses(Selection)) turn_branches_into_selections(body);
        if (uses(Rotation)) copy_short_blocks(body);
        arrange_blocks(body);
        return body;
    }

    void translate(Body body) {
        std::vector<Trace> traces = make_traces(body);
        body.blocks = std::vector<BasicBlock>();
        storage_ = assign_storage(body, traces, abi_, uses(Registers));
        layout_.slots = storage_.slots;
        ir::Builder builder(function_);
        builder.start_function(layout_, 0);
        tables_ = lower(body, traces, storage_, lowering_, builder);
        traces.clear();
        control_flow_.find_loops(function_);
        analyze_liveness(function_, liveness_);
        if (!uses(Addressing)) return;
        fuse(function_, liveness_);
        if (lowering_.sign_extends_words) split_extensions(function_, liveness_);
        analyze_liveness(function_, liveness_);
    }

    const codegen::Abi abi_;
    std::span<u8* const> data_;
    const Options& options_;
    const LoweringOptions lowering_;
    std::vector<std::optional<Body>> callees_;
    Storage storage_;
    JumpTables tables_;
    ir::StateLayout layout_{};
    ir::Function function_;
    ir::ControlFlow control_flow_;
    ir::Liveness liveness_;
};

struct Call {
    u64 caller;  // The offset of its function.
    codegen::Relocation relocation;
    size_t callee;
};

Pages executable_copy(std::span<const u8> bytes) {
    const u64 size = align_up(bytes.size(), host_page_size());
    Pages pages(size, PROT_READ | PROT_WRITE, Pages::Placement::Anywhere);
    if (!pages) throw std::bad_alloc();
    std::ranges::copy(bytes, pages.data());
    if (pages.protect(0, size, PROT_READ | PROT_EXEC)) return pages;

    TwinViews views(size, Pages::Placement::Anywhere);
    if (views.error == ENOMEM) throw std::bad_alloc();
    if (!views) throw Error("the system forbids making code executable");
    std::ranges::copy(bytes, views.writable.data());
    return std::move(views.executable);
}

}  // namespace

MachineCode::MachineCode(const std::deque<Body>& bodies, std::span<u8* const> data, const Options& options)
    : entries_(bodies.size()) {
    if (bodies.empty()) return;
    const auto backend = host::make_native_backend(host::Level::All, codegen::Purpose::Procedures);
    if (!backend) throw Error("this machine has no back end, or no memory for one");
    FunctionCompiler compiler(*backend, options, entries_.data(), data);
    compiler.find_callees(bodies);

    std::vector<u8> bytes;
    std::vector<Symbol> symbols;
    UnwindTable unwind_table(backend->abi());
    std::vector<Call> calls;
    for (const Body& body : bodies) {
        const codegen::Code& code = compiler.compile(body, *backend);
        const u64 start = align_up(bytes.size(), function_alignment);
        if (start + code.bytes.size() > codegen::largest_procedure)
            body.fail("the module's code is larger than 120 MiB");
        bytes.resize(start);
        bytes.insert(bytes.end(), code.bytes.begin(), code.bytes.end());
        symbols.push_back({body.name, start, code.bytes.size()});
        unwind_table.add(start, code.bytes.size(), compiler.frame());
        compiler.take_tables(code, start, jump_tables_);
        for (size_t i = 0; const size_t callee : compiler.call_targets())
            calls.push_back({start, code.relocations[i++], callee});
        for (const auto& [end, origin] : compiler.frame().marks)
            marks_.push_back({static_cast<u32>(start + end), static_cast<u32>(origin)});
    }
    for (const Call& call : calls) {
        backend->relocate(&bytes[call.caller], {&call.relocation, 1}, {},
                          {.code = call.caller, .runtime = symbols[call.callee].start});
    }

    pages_ = executable_copy(bytes);
    backend->publish_code(pages_.data(), bytes.size());
    std::ranges::transform(symbols, entries_.begin(), [&](const Symbol& each) { return pages_.data() + each.start; });
    for (std::vector<u64>& table : jump_tables_) {
        for (u64& address : table) address += pages_.start();
    }
    announcement_ = std::make_unique<Announcement>(
        SymbolFile(pages_.bytes().first(bytes.size()), symbols, std::move(unwind_table).finish(pages_.start())));
    if (options.perf_map) add_to_perf_map(pages_.start(), symbols);
}

std::optional<u32> MachineCode::mark_at(const void* instruction) const {
    const u64 offset = reinterpret_cast<u64>(instruction) - pages_.start();
    const auto mark = std::ranges::upper_bound(marks_, offset, {}, [](Mark each) { return u64{each.end}; });
    return mark == marks_.end() ? std::nullopt : std::optional(mark->tag);
}

}  // namespace transom::jit
