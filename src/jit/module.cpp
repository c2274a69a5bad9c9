// The two owners: of functions that are being described, and of those that have been compiled.
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "jit/data.h"
#include "jit/interpreter.h"
#include "jit/passes.h"

namespace transom::jit {

struct Module::Parts {
    std::deque<Body> bodies;
    std::unordered_set<std::string> names;
    std::vector<DeclaredData> data;
    std::unordered_map<std::string, u32> data_numbers;
    u64 data_size = 0;

    ModuleData declare(const std::string& name, size_t size, const void* initial, bool is_constant) {
        const auto fail = [&](const char* cause) { throw Error("data '" + name + "': " + cause); };
        if (data_numbers.contains(name)) fail("the module has some of that name already");
        if (size > max_data_size - data_size) fail("the module's data would be larger than max_data_size");
        if (is_constant && !initial && size > 0) fail("constant data needs its bytes");
        const auto* const bytes = static_cast<const u8*>(initial);
        data.push_back({size, {bytes, bytes ? bytes + size : bytes}, is_constant});
        data_size += size;
        return {this, data_numbers[name] = data.size() - 1};
    }
};

struct Code::Parts {
    struct Export {
        Signature signature;
        void* address;
    };
    std::unordered_map<std::string, Export> exports;
    std::unordered_map<std::string, u32> data_numbers;
    DataCopy data;
    MachineCode machine_code;
    std::optional<Interpreter> interpreter;
};

Module::Module() : parts_(std::make_unique<Parts>()) {}
Module::Module(Module&& other) noexcept = default;
Module& Module::operator=(Module&& other) noexcept = default;
Module::~Module() = default;

Function Module::function(const std::string& name, const Signature& signature) {
    if (!parts_) throw Error("the module has been moved from");
    Body body = start_body(name, signature);
    if (!parts_->names.insert(name).second) body.fail("the module has one of that name already");
    body.number = parts_->bodies.size();
    body.module = parts_.get();
    return Function(parts_->bodies.emplace_back(std::move(body)));
}

ModuleData Module::data(const std::string& name, size_t size, const void* initial) {
    if (!parts_) throw Error("the module has been moved from");
    return parts_->declare(name, size, initial, false);
}

ModuleData Module::constant_data(const std::string& name, size_t size, const void* bytes) {
    if (!parts_) throw Error("the module has been moved from");
    return parts_->declare(name, size, bytes, true);
}

Code Module::compile(const Options& options) const {
    if (!parts_) throw Error("the module has been moved from");
    for (const Body& body : parts_->bodies) verify(body);
    auto code = std::make_unique<Code::Parts>();
    code->data_numbers = parts_->data_numbers;
    code->data = DataCopy(parts_->data);
    const std::span<u8* const> data = code->data.addresses();
    if (!options.interpret || options.ir || options.host_code)
        code->machine_code = MachineCode(parts_->bodies, data, options);
    if (options.interpret) code->interpreter.emplace(std::vector(parts_->bodies.begin(), parts_->bodies.end()), data);
    for (const Body& body : parts_->bodies) {
        void* const address =
            options.interpret ? code->interpreter->entry(body.number) : code->machine_code.entry(body.number);
        code->exports[body.name] = {body.signature, address};
    }
    return Code(std::move(code));
}

Code::Code(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Code::Code(Code&& other) noexcept = default;
Code& Code::operator=(Code&& other) noexcept = default;
Code::~Code() = default;

void* Code::address_of(const std::string& name, const Signature& signature) const {
    if (!parts_) throw Error("the code has been moved from");
    const auto found = parts_->exports.find(name);
    if (found == parts_->exports.end()) throw Error("there is no function '" + name + "'");
    if (found->second.signature != signature) {
        throw Error("function '" + name + "' is " + to_string(found->second.signature) + ", not " +
                    to_string(signature));
    }
    return found->second.address;
}

void* Code::data(const std::string& name) const {
    if (!parts_) throw Error("the code has been moved from");
    const auto found = parts_->data_numbers.find(name);
    if (found == parts_->data_numbers.end()) throw Error("there is no data '" + name + "'");
    return parts_->data.addresses()[found->second];
}

std::optional<u32> Code::mark_at(const void* instruction) const {
    return parts_->interpreter ? parts_->interpreter->last_mark() : parts_->machine_code.mark_at(instruction);
}

}  // namespace transom::jit
