// The C interface's modules and code.
#include "jit/c/handles.h"

using namespace transom::jit;

struct TransomCode {
    Code code;
    std::string listing;
};

namespace {

template <typename Find>
void* null_unless_found(Find find) noexcept try {
    return find();
} catch (const std::exception&) {
    return nullptr;
}

}  // namespace

TransomModule* transom_module_new() try { return new TransomModule; } catch (const std::bad_alloc&) {
    return nullptr;
}

void transom_module_free(TransomModule* module) { delete module; }

const char* transom_module_error(const TransomModule* module) {
    if (!module) return out_of_memory;
    return module->error[0] ? module->error.data() : nullptr;
}

TransomFunction* transom_function(TransomModule* module, const char* name, const TransomSignature* signature) {
    return attempt(module, [&] {
        module->functions.push_back({module, module->module.function(name, signature_from_c(*signature))});
        return &module->functions.back();
    });
}

TransomData transom_data(TransomModule* module, const char* name, size_t size, const void* initial) {
    return attempt(module, [&] { return module->data.add(module->module.data(name, size, initial)); });
}

TransomData transom_constant_data(TransomModule* module, const char* name, size_t size, const void* bytes) {
    return attempt(module, [&] { return module->data.add(module->module.constant_data(name, size, bytes)); });
}

TransomCode* transom_compile(TransomModule* module, unsigned flags) {
    return attempt(module, [&] {
        constexpr unsigned known = TRANSOM_INTERPRET | TRANSOM_PERF_MAP | TRANSOM_LIST_IR | TRANSOM_LIST_HOST_CODE;
        if (flags & ~known) throw Error("transom_compile has no flag " + std::to_string(flags & ~known));
        std::string listing;
        Code code = module->module.compile({.interpret = (flags & TRANSOM_INTERPRET) != 0,
                                            .ir = flags & TRANSOM_LIST_IR ? &listing : nullptr,
                                            .host_code = flags & TRANSOM_LIST_HOST_CODE ? &listing : nullptr,
                                            .perf_map = (flags & TRANSOM_PERF_MAP) != 0});
        return new TransomCode{std::move(code), std::move(listing)};
    });
}

void transom_code_free(TransomCode* code) { delete code; }

void (*transom_code_function(const TransomCode* code, const char* name, const TransomSignature* signature))() {
    return reinterpret_cast<void (*)()>(
        null_unless_found([&] { return code->code.address_of(name, signature_from_c(*signature)); }));
}

void* transom_code_data(const TransomCode* code, const char* name) {
    return null_unless_found([&] { return code->code.data(name); });
}

const char* transom_code_listing(const TransomCode* code) { return code->listing.c_str(); }

int transom_code_mark_at(const TransomCode* code, const void* instruction, uint32_t* tag) {
    const std::optional<uint32_t> found = code->code.mark_at(instruction);
    if (found) *tag = *found;
    return found.has_value();
}
