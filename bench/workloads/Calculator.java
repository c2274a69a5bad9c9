// Input for the javac workload: records, pattern matching, generics and lambdas exercise much of the compiler.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public class Calculator {
    sealed interface Term permits Constant, Variable, Operation {}
    record Constant(double value) implements Term {}
    record Variable(String name) implements Term {}
    record Operation(Operator operator, List<Term> operands) implements Term {}

    enum Operator {
        SUM(Double::sum), PRODUCT((a, b) -> a * b), MAXIMUM(Math::max);

        final DoubleBinaryOperator function;

        Operator(DoubleBinaryOperator function) { this.function = function; }
    }

    static double evaluate(Term term, Map<String, Double> values) {
        return switch (term) {
            case Constant(double value) -> value;
            case Variable(String name) -> Optional.ofNullable(values.get(name)).orElseThrow();
            case Operation(var operator, var operands) ->
                operands.stream().mapToDouble(each -> evaluate(each, values)).reduce(operator.function).orElse(0);
        };
    }

    static Stream<Term> walk(Term term) {
        return term instanceof Operation operation
            ? Stream.concat(Stream.of(term), operation.operands().stream().flatMap(Calculator::walk))
            : Stream.of(term);
    }

    public static void main(String[] names) {
        Term term = new Operation(Operator.SUM, Arrays.stream(names).<Term>map(Variable::new).toList());
        var values = Arrays.stream(names).distinct().collect(Collectors.toMap(name -> name, Double::valueOf));
        var census = walk(term).collect(
            Collectors.groupingBy(each -> each.getClass().getSimpleName(), TreeMap::new, Collectors.counting()));
        System.out.println(evaluate(term, values) + " from " + census);
    }
}
