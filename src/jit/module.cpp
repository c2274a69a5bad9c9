// The two owners: of functions that are being described, and of those that have been compiled.
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "jit/interpreter.h"
#include "jit/passes.h"

namespace transom::jit {

struct Module::Parts {
    std::deque<Body> bodies;
    std::unordered_set<std::string> names;
};

struct Code::Parts {
    struct Export {
        Signature signature;
        void* address;
    };
    std::unordered_map<std::string, Export> exports;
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

Code Module::compile(const Options& options) const {
    if (!parts_) throw Error("the module has been moved from");
    for (const Body& body : parts_->bodies) verify(body);
    auto code = std::make_unique<Code::Parts>();
    if (!options.interpret || options.ir || options.host_code)
        code->machine_code = MachineCode(parts_->bodies, options);
    if (options.interpret) code->interpreter.emplace(std::vector(parts_->bodies.begin(), parts_->bodies.end()));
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

std::optional<u32> Code::mark_at(const void* instruction) const {
    return parts_->interpreter ? parts_->interpreter->last_mark() : parts_->machine_code.mark_at(instruction);
}

}  // namespace transom::jit
