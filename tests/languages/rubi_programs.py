"""Seeded rubi programs. Each piece has its text and a Python function with its meaning, so no parser is shared."""

import math
import operator
import random
from collections import namedtuple

Node = namedtuple("Node", "text run level", defaults=[9])
WORDS, REALS = ["a", "b", "c", "d", "e", "f", "g", "h"], ["x", "y"]
GLOBALS = {"total": 7, "fixed": 1234567, "scale": 1.5, "fuel": 60}
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq,
               "!=": operator.ne}
LEVELS = {"*": 6, "/": 6, "%": 6, "+": 5, "-": 5, "<<": 4, ">>": 4, **dict.fromkeys(COMPARISONS, 3),
          **dict.fromkeys(["&", "|", "^", "and", "or", "xor"], 2), "&&": 1, "||": 0}


class Leave(Exception):
    """With a kind: break, next, return (and its value) or error."""


def wrap(number):
    return (number + 2**31) % 2**32 - 2**31


def convert(value, is_real):
    if is_real or isinstance(value, int):
        return float(value) if is_real else value
    return 2**31 - 1 if math.isnan(value) else int(max(-2**31, min(2**31 - 1, value)))


def divide(a, b):
    quotient = b and a % 2**32 // abs(b) * (1 if b > 0 else -1)
    if b == 0 or quotient != wrap(quotient):
        raise Leave("error")
    return quotient


def apply(symbol, a, b):
    if symbol in COMPARISONS:
        return int(COMPARISONS[symbol](a, b))
    if isinstance(a, float) or isinstance(b, float):
        if symbol == "/" and b == 0:
            return a * math.copysign(math.inf, b)
        return {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}[symbol](float(a), b)
    if symbol in ("/", "%"):
        return divide(a, b) if symbol == "/" else wrap(a - divide(a, b) * b)
    return wrap({"+": a + b, "-": a - b, "*": a * b, "<<": a << b % 32, ">>": a >> b % 32, "&": a & b, "and": a & b,
                 "|": a | b, "or": a | b, "^": a ^ b, "xor": a ^ b}[symbol])


def tight(node, level):
    return node.text if node.level >= level else f"({node.text})"


def binary(symbol, left, right):
    def run(frame):
        if symbol == "&&":
            return int(left.run(frame) != 0 and right.run(frame) != 0)
        if symbol == "||":
            return int(left.run(frame) != 0 or right.run(frame) != 0)
        return apply(symbol, left.run(frame), right.run(frame))
    level = LEVELS[symbol]
    return Node(f"{tight(left, level + (level == 3))} {symbol} {tight(right, level + 1)}", run, level)


def literal(number):
    return Node(str(number), lambda _: number if isinstance(number, float) else wrap(number))


def sequence(statements):
    def run(frame):
        return [statement.run(frame) for statement in statements][-1]
    return Node("\n".join(statement.text for statement in statements), run)


class Program:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.globals, self.memory, self.output = dict(GLOBALS), bytearray(300), []
        self.counters = []
        self.shapes = [(self.rng.sample(WORDS + REALS, self.rng.choice([0, 1, 2, 3, 10])), self.rng.random() < 0.2)
                       for _ in range(self.rng.randint(1, 4))]
        self.bodies = [self.body(*shape, small=self.rng.random() < 0.4) for shape in self.shapes]
        self.callable, self.names = True, WORDS + REALS
        self.main = sequence([*(self.declare(name) for name in self.names), self.block(3, 8),
                              self.show([self.read(self.variable(name)) for name in [*self.names, *GLOBALS]])])

    def source(self):
        def typed(name, is_real):
            return name + ":double" * is_real
        lines = [f"${typed(name, name == 'scale')} = {value}" for name, value in GLOBALS.items()]
        lines += ["$words = 0", "$bytes:string = 0"]
        for number, ((parameters, is_real), body) in enumerate(zip(self.shapes, self.bodies)):
            listed = f"({', '.join(typed(name, name in REALS) for name in parameters)})" if parameters else ""
            lines += ["def " + typed(f"f{number}{listed}", is_real), body.text, "end"]
        return "\n".join([*lines, "bytes = words = Array(75)", self.main.text, ""])

    def outcome(self):
        """The exit status and the output."""
        try:
            self.main.run({})
        except Leave as leave:
            return int(leave.args[0] == "error"), "".join(self.output).encode()
        return 0, "".join(self.output).encode()

    def body(self, parameters, _, small):
        self.callable, self.names = not small, (parameters if small else WORDS + REALS)
        if small:
            return self.ending(1)

        def burn_fuel(_):
            self.globals["fuel"] -= 1
            if self.globals["fuel"] < 0:
                raise Leave("return", 0)
        return sequence([Node("if fuel-- <= 0 return 0 end", burn_fuel),
                         *(self.declare(name) for name in self.names if name not in parameters), self.block(2, 3),
                         self.ending(2)])

    def declare(self, name):
        value = self.number(name in REALS)
        return Node(f"{name}{':double' * (name in REALS)} = {value.text}",
                    lambda frame: frame.update({name: value.run(frame)}))

    def number(self, is_real):
        rng = self.rng
        if is_real:
            return literal(rng.choice([0.0, 0.5, 2.25, 3000000000.5, round(rng.uniform(0.1, 99), 3)]))
        return literal(rng.choice([*rng.sample(range(13), 2), rng.getrandbits(32), 1 << rng.randrange(32)]))

    # A place gives a getter and a setter, once its index is known.
    def variable(self, name):
        def find(frame):
            scope = self.globals if name in GLOBALS else frame
            return lambda: scope[name], lambda value: scope.update({name: value})
        return Node(name, find)

    def element(self, depth):
        index, is_byte = binary("&", self.value(False, depth), literal(63)), self.rng.random() < 0.3

        def find(frame):
            at = index.run(frame) * (1 if is_byte else 4)
            word = memoryview(self.memory)[at:at + 4].cast("i")
            return lambda: self.memory[at] if is_byte else word[0], lambda value: word.__setitem__(0, value)
        return Node(f"{'bytes' if is_byte else 'words'}[{index.text}]", find)

    def place(self, is_real, depth, more=()):
        if not is_real and depth > 0 and self.rng.random() < 0.3:
            return self.element(depth - 1)
        names = [name for name in self.names if (name in REALS) == is_real]
        return self.variable(self.rng.choice([*names, *(["scale"] if is_real else ["total", *more])]))

    @staticmethod
    def read(place):
        return Node(place.text, lambda frame: place.run(frame)[0]())

    def assignment(self, is_real, depth):
        place = self.place(is_real, depth)
        symbol = self.rng.choice(["", "", "", "+", "-", "*", "++", "--", *([] if is_real else ["^", "|", "<<", ">>"])])
        steps = symbol in ("++", "--")
        source = literal(1) if steps else self.value(is_real if symbol else self.rng.random() < 0.2, depth)

        def run(frame):
            get, put = place.run(frame)
            old, new = get(), source.run(frame)
            new = convert(apply(symbol[0] if steps else symbol, old, new) if symbol else new, is_real)
            put(new)
            return old if steps else new
        return Node(place.text + symbol, run) if steps else Node(f"{place.text} {symbol}= {source.text}", run, -1)

    def call(self, number, depth):
        parameters, is_real = self.shapes[number]
        arguments = [self.value(self.rng.random() < 0.2, min(depth, 1)) for _ in parameters]

        def run(frame):
            inner = {name: convert(each.run(frame), name in REALS) for name, each in zip(parameters, arguments)}
            try:
                return convert(self.bodies[number].run(inner), is_real)
            except Leave as leave:
                if leave.args[0] != "return":
                    raise
                return convert(leave.args[1], is_real)
        return Node(f"f{number}({', '.join(each.text for each in arguments)})", run)

    def value(self, is_real, depth):
        rng, kind = self.rng, self.rng.randrange(12) if depth > 0 else -1
        callees = [number for number, shape in enumerate(self.shapes) if self.callable and shape[1] == is_real]
        if kind <= 0:
            place = self.place(is_real, depth, ["fixed", *self.counters])
            return self.read(place) if rng.random() < 0.7 else self.number(is_real)
        if kind == 1:
            return self.assignment(is_real, depth - 1)
        if kind == 2 and callees:
            return self.call(rng.choice(callees), depth - 1)
        if kind == 3:
            operand = self.value(is_real, depth - 1)
            return Node(f"- {tight(operand, 7)}", lambda f: -operand.run(f) if is_real else wrap(-operand.run(f)), 7)
        if kind in (4, 5) and not is_real:
            return self.condition(depth - 1)
        symbol = rng.choice("+-*/" if is_real else ["+", "-", "*", "/", "%", *LEVELS])
        left, right = self.value(is_real, depth - 1), self.value(is_real and rng.random() < 0.7, depth - 1)
        if symbol in ("/", "%") and not is_real and rng.random() < 0.98:
            right = rng.choice([literal(rng.randint(2, 1000)), binary("|", right, literal(rng.choice([2, 6])))])
        return binary(symbol, left, right)

    def condition(self, depth):
        kind, is_real = self.rng.randrange(6), self.rng.random() < 0.2
        if kind == 0:
            operand = self.value(is_real, depth)
            return Node(f"!{tight(operand, 7)}", lambda frame: int(operand.run(frame) == 0), 7)
        symbol = self.rng.choice(["&&", "||"] if kind == 1 else list(COMPARISONS))
        return binary(symbol, self.value(is_real, depth), self.value(False, depth))

    def show(self, items):
        def run(frame):
            for item in items:
                self.output.append(f"{item.run(frame):.15g} ")
            self.output.append("\n")
        return Node("puts " + ", ".join(f'{item.text}, " "' for item in items), run)

    def conditional(self, make_body):
        arms = [(self.condition(1), make_body()) for _ in range(self.rng.choice([1, 1, 1, 2, 4]))]
        otherwise = make_body() if self.rng.random() < 0.5 else None

        def run(frame):
            for condition, body in arms:
                if condition.run(frame):
                    return body.run(frame)
            return otherwise.run(frame) if otherwise else 0
        text = "if " + "\nelsif ".join(f"{condition.text}\n{body.text}" for condition, body in arms)
        return Node(text + (f"\nelse {otherwise.text}" if otherwise else "") + "; end", run)

    def loop(self, depth):
        counter, rounds = f"i{len(self.counters)}", self.rng.randint(0, 5)
        self.counters.append(counter)
        body = self.block(depth, 4)
        self.counters.pop()

        def run(frame):
            for frame[counter] in range(rounds):
                try:
                    body.run(frame)
                except Leave as leave:
                    if leave.args[0] == "break":
                        break
                    if leave.args[0] != "next":
                        raise
        head = self.rng.choice([f"for {counter} = 0, {counter} < {rounds}, {counter}++",
                                f"{counter} = 0; while {counter} != {rounds}, {counter} += 1",
                                f"{counter} = -1; while ({counter} += 1) < {rounds}"])
        return Node(f"{head}\n{body.text}\nend", run)

    def jump(self):
        kind, value = self.rng.choice(["break", "next"] * 3 * bool(self.counters) + ["return"]), self.value(False, 1)

        def run(frame):
            raise Leave(kind, value.run(frame) if kind == "return" else None)
        return Node(f"return {value.text}" if kind == "return" else kind, run)

    def statement(self, depth):
        kind = self.rng.randrange(10 if depth > 0 else 6)
        if kind == 5:
            return self.show([self.value(self.rng.random() < 0.2, 3)])
        if kind == 6 and (self.counters or not hasattr(self, "bodies")):
            return self.conditional(self.jump)
        if kind == 7:
            return self.conditional(lambda: self.block(depth - 1, 2))
        return self.loop(depth - 1) if kind > 7 else self.assignment(self.rng.random() < 0.15, self.rng.randint(1, 3))

    def block(self, depth, longest):
        return sequence([self.statement(depth) for _ in range(self.rng.randint(1, longest))])

    def ending(self, depth):
        """Gives its function's result."""
        if depth > 0 and self.rng.random() < 0.5:
            return self.conditional(lambda: self.ending(depth - 1))
        return self.value(self.rng.random() < 0.2, 2)
