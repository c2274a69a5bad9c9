// A function as it was described, and as the library's own passes change it. Its steps are IR operations, but on
// locals: these are as many as needed, serve any block, and may be written again. So a step can be copied as it is.
// Those of ir/draft_operations.inc stand for what needs a frame or registers.
#pragma once

#include <bit>
#include <map>

#include "ir/function.h"
#include "transom/jit.h"

namespace transom::jit {

using ir::BlockId;
using ir::no_block;
using ir::Op;
using Local = ir::Value;
constexpr Local no_local = ir::no_value;

constexpr bool is_float(Type type) { return type >= Type::F32; }
constexpr bool is_narrow(Type type) { return type == Type::I32 || type == Type::F32; }
constexpr Type integer_like(Type type) { return is_narrow(type) ? Type::I32 : Type::I64; }
constexpr ir::Type ir_type(Type type) {
    return std::array{ir::Type::I64, ir::Type::I32, ir::Type::I64, ir::Type::F32, ir::Type::F64}[static_cast<u8>(type)];
}

struct LocalInfo {
    enum class Kind : u8 { Value, Variable, Constant };
    Kind kind = Kind::Value;
    Type type = Type::Void;
    u64 bits = 0;  // Of a constant. Like every 32-bit local, it is zero-extended.
};

struct Step : ir::Inst {
    Local result = no_local;

    static Step copy(Local to, Local from) { return {{.op = Op::copy, .args = {from}}, to}; }
};

struct BasicBlock {
    std::vector<Step> steps;  // The last one ends it.
    std::array<BlockId, 2> targets{no_block, no_block};
    std::vector<BlockId> table;  // The targets of a dispatch.
    bool is_cold = false;
    bool is_started = false;

    Op ending() const { return steps.back().op; }
    std::span<const BlockId> successors() const {
        if (!table.empty()) return table;
        return std::span(targets).first(targets[0] == no_block ? 0 : targets[1] == no_block ? 1 : 2);
    }
    void redirect(auto new_target) {
        for (BlockId& target : table.empty() ? std::span<BlockId>(targets) : table) {
            if (target != no_block) target = new_target(target);
        }
    }
    void end_with_jump(BlockId target) {
        steps.push_back({{.op = Op::jump}});
        targets = {target, no_block};
        table.clear();
    }
};

struct Body {
    std::string name;
    Signature signature;
    u32 number = 0;  // In its module.
    const void* module = nullptr;

    std::vector<LocalInfo> locals{1};  // The parameters follow no_local.
    std::vector<BasicBlock> blocks;
    std::vector<BlockId> order;  // Those in use. Nothing leads back to the first, which is block 0.
    u32 stack_size = 0;
    u32 most_arguments = 0;  // Of any call.

    // While it is described.
    BlockId current = no_block;
    u32 mark = 0;
    u32 step_count = 0;
    std::map<BlockId, u32> labels;

    Local add_local(const LocalInfo& info) {
        locals.push_back(info);
        return static_cast<Local>(locals.size() - 1);
    }
    Local add_constant(Type type, u64 bits) { return add_local({LocalInfo::Kind::Constant, type, bits}); }
    bool is_constant(Local local) const { return locals[local].kind == LocalInfo::Kind::Constant; }
    [[noreturn]] void fail(const std::string& cause) const { throw Error("function '" + name + "': " + cause); }
};

Body start_body(const std::string& name, const Signature& signature);
std::string to_string(Type type);
std::string to_string(const Signature& signature);

}  // namespace transom::jit
