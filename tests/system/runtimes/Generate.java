import java.math.BigInteger;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** Makes HotSpot compile, patch and deoptimise code, and take the faults that it relies on. */
public class Generate {
    static void expect(long value, long wanted) {
        if (value != wanted) throw new AssertionError(value + " is not " + wanted);
    }

    static long sum(LongUnaryOperator term, long count) {
        long sum = 0;
        for (long i = 1; i <= count; i++) sum += term.applyAsLong(i);
        return sum;
    }

    static int length(int[] array) {
        try {
            return array.length;
        } catch (NullPointerException absent) {
            return -1;
        }
    }

    static int depth(int reached) {
        try {
            return depth(reached + 1);
        } catch (StackOverflowError full) {
            return reached;
        }
    }

    public static void main(String[] arguments) {
        final long n = 1_000_000;
        expect(sum(i -> i, n), n * (n + 1) / 2);
        expect(sum(i -> 2 * i - 1, n), n * n);
        expect(sum(i -> i * i, n), n * (n + 1) * (2 * n + 1) / 6);

        final int[] one = new int[1];
        expect(sum(i -> length(i % 100_000 == 0 ? null : one), n), n - 20);
        if (depth(0) < 1000) throw new AssertionError("the stack is tiny");

        // Threads that allocate meet at safepoints for each collection.
        expect(LongStream.range(0, n).parallel().map(i -> Long.toString(i).length()).sum(), 5_888_890);
        BigInteger mersenne = BigInteger.TWO.pow(1279).subtract(BigInteger.ONE);
        expect(BigInteger.valueOf(3).modPow(mersenne, mersenne).longValueExact(), 3);
        System.out.println("ok");
    }
}
