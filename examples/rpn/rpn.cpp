// Compiles a formula in reverse Polish notation, and sums it for x from 1 to N: rpn "x x * 1 +" 10
#include <transom/jit.h>

#include <cmath>
#include <iostream>
#include <map>
#include <sstream>

using namespace transom::jit;

Value formula(Function f, Value x, const std::string& text) {
    const std::map<std::string, Value (Function::*)(Operand, Operand)> operators{
        {"+", &Function::add}, {"-", &Function::sub}, {"*", &Function::mul}, {"/", &Function::div}};
    std::vector<Value> stack;
    const auto pop = [&] {
        if (stack.empty()) throw std::runtime_error("a value is missing");
        const Value top = stack.back();
        stack.pop_back();
        return top;
    };
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        if (operators.contains(word)) {
            const Value right = pop(), left = pop();
            stack.push_back((f.*operators.at(word))(left, right));
        } else if (word == "sin") {
            stack.push_back(f.call<double(double)>(std::sin, {pop()}));
        } else {
            stack.push_back(word == "x" ? x : f.constant(Type::F64, std::stod(word)));
        }
    }
    return pop();
}

Code compile(const std::string& text) {
    Module module;
    Function f = module.function("sum", {Type::F64, {Type::I64}});
    const Variable x = f.variable(Type::I64), sum = f.variable(Type::F64);
    const Block test = f.block(), round = f.block(), done = f.block();

    f.start(test);
    f.branch(f.compare(Condition::Less, f.get(x), f.parameter(0)), round, done);
    f.start(round);
    f.set(x, f.add(f.get(x), 1));
    f.set(sum, f.add(f.get(sum), formula(f, f.convert(Type::F64, f.get(x)), text)));
    f.jump(test);
    f.start(done);
    f.ret(f.get(sum));
    return module.compile();
}

int main(int argc, char** argv) try {
    if (argc != 3) throw std::runtime_error("usage: rpn FORMULA N");
    const Code code = compile(argv[1]);
    std::cout << code.get<double(long)>("sum")(std::stol(argv[2])) << '\n';
} catch (const std::exception& error) {
    std::cerr << "rpn: " << error.what() << '\n';
    return 1;
}
