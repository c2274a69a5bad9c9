// The accesses and barriers that each weakly ordered host gets, against the table in docs/hosts.md.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <sstream>

#include "host/aarch64/backend.h"
#include "host/loongarch64/backend.h"
#include "host/mips64/backend.h"
#include "host/riscv64/backend.h"
#include "ir/small_function.h"
#include "support/scratch_folder.h"
#include "support/system/pages.h"

namespace transom::host {
namespace {

using ir::Type;
using Words = std::vector<std::string>;

Words split(const std::string& text, char separator) {
    std::istringstream stream(text);
    Words words;
    for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
    return words;
}

void append(std::string& list, const std::string& item) { list += (list.empty() ? "" : "; ") + item; }

// The code in one column of the row with this title.
std::string documented(const std::string& title, size_t column) {
    std::ifstream page(PROJECT_FOLDER "/docs/hosts.md");
    std::string code;
    for (std::string line; std::getline(page, line);) {
        if (!line.starts_with("| " + title + " |")) continue;
        const Words parts = split(split(line, '|').at(2 + column), '`');
        for (size_t i = 1; i < parts.size(); i += 2) append(code, parts[i]);
    }
    return code;
}

struct Host {
    std::string target;         // For llvm-mc.
    std::string guest_address;  // What only an access has among its operands.
    std::string state;          // And one to the guest's state.
    std::unique_ptr<codegen::Backend> backend;
};

class Ordering : public ir::SmallFunction {
protected:
    void expect_documented(const std::string& title, const std::function<void()>& build) {
        for (size_t column = 0; column < hosts_.size(); ++column) {
            start(pc);
            build();
            EXPECT_EQ(emitted(hosts_[column]), documented(title, column)) << title << ", column " << column;
        }
    }

private:
    // A multiplication marks the end of the operation.
    std::string emitted(const Host& host) {
        ir.store_state(Type::I64, 8, offsetof(State, f), ir.mul(a, b));
        ir.end_block(ir::Op::stop, {}, static_cast<i64>(ir::StopReason::Breakpoint));
        const Pages runtime(host.backend->geometry().runtime_size);
        host.backend->start(layout, runtime.data());
        ir::Liveness liveness;
        analyze_liveness(function, liveness);
        std::string bytes;
        for (const u8 byte : host.backend->compile(function, liveness, {}).bytes) bytes += fmt::format("{} ", byte);

        const std::string output = folder_.path() + "/output";
        const std::string command = fmt::format("llvm-mc-19 --disassemble --no-warn {} <'{}' >'{}' 2>&1", host.target,
                                                folder_.write("/input", bytes), output);
        EXPECT_EQ(std::system(command.c_str()), 0);
        std::ifstream listing(output);
        std::string code;
        for (std::string mnemonic, operands; listing >> mnemonic && std::getline(listing, operands);) {
            if (mnemonic.starts_with("mul") || mnemonic == "dmultu") return code;
            if (mnemonic == "dmb" || mnemonic == "fence" || mnemonic == "dbar" || mnemonic == "sync") {
                append(code, operands.size() > 1 ? mnemonic + " " + operands.substr(1) : mnemonic);
            } else if (is_access(host, mnemonic, operands) && operands.find(host.state) == std::string::npos) {
                append(code, mnemonic);
            }
        }
        return "no end";
    }

    static bool is_access(const Host& host, const std::string& mnemonic, const std::string& operands) {
        if (!host.guest_address.empty()) return operands.find(host.guest_address) != std::string::npos;
        const auto begins = [&](const char* start) { return mnemonic.starts_with(start); };
        return std::ranges::any_of(std::array{"ld", "st", "fld", "fst", "ll.", "sc.", "am"}, begins);
    }

    ScratchFolder folder_;
    std::array<Host, 5> hosts_{{
        {"--triple=aarch64", "[", "[x29", aarch64::make_backend({})},
        {"--triple=aarch64 --mattr=+v8.3a", "[", "[x29", aarch64::make_backend({.lse = true, .lrcpc = true})},
        {"--triple=riscv64 --mattr=+m,+a,+c,+d", "(", "(s11)", riscv64::make_backend({})},
        {"--triple=loongarch64 --mattr=+d", "", "$s4", loongarch64::make_backend({})},
        {"--triple=mips64el --mcpu=mips64r2", "(", "($gp)", mips64::make_backend({})},
    }};
};

TEST_F(Ordering, OfLoadsAndStores) {
    for (const bool ordered : {false, true}) {
        const std::string kind = ordered ? "Ordered" : "Plain";
        expect_documented(kind + " load", [&] { ir.set(slot_b, ir.load(Type::I64, {.ordered = ordered}, {a})); });
        expect_documented(kind + " store", [&] { ir.store(Type::I64, {.ordered = ordered}, {a}, b); });
    }
    const ir::Access vector{.size = 16, .aligned = true, .ordered = true};
    expect_documented("Ordered vector load", [&] { ir.set(slot_v, ir.load(Type::V128, vector, {a})); });
    expect_documented("Ordered vector store", [&] { ir.store(Type::V128, vector, {a}, ir.get(slot_v)); });
}

TEST_F(Ordering, OfAtomics) {
    expect_documented("Atomic addition", [&] { ir.set(slot_b, ir.atomic(ir::AtomicKind::Add, 8, a, b)); });
    expect_documented("Compare and exchange", [&] { ir.set(slot_b, ir.compare_exchange(8, a, b, a)); });
}

TEST_F(Ordering, OfFences) {
    using namespace ir::fence_order;
    expect_documented("Full fence", [&] { ir.fence(all); });
    expect_documented("Load fence", [&] { ir.fence(load_load | load_store); });
    expect_documented("Store fence", [&] { ir.fence(store_store); });
}

}  // namespace
}  // namespace transom::host
