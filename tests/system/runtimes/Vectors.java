import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;

/** Loops that HotSpot vectorises, and library methods that it replaces, give what they gave when interpreted. */
public class Vectors {
    static long round(int length) throws Exception {
        int[] numbers = new int[length];
        float[] floats = new float[length];
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) numbers[i] = i * 40503 ^ i >> 3;
        for (int i = 0; i < length; i++) floats[i] = numbers[i] * 0.25f + 1;
        for (int i = 0; i < length; i++) bytes[i] = (byte) (numbers[i] & 127);
        long sum = 0;
        for (int i = 0; i < length; i++) sum += Math.max(numbers[i], 77) + Integer.bitCount(numbers[i]);
        String text = new String(bytes, StandardCharsets.US_ASCII);
        return sum + Arrays.hashCode(floats) + text.hashCode() + text.indexOf('z') + text.compareTo(text.toUpperCase())
                + Arrays.hashCode(MessageDigest.getInstance("SHA-256").digest(Arrays.copyOf(bytes, length + 9)));
    }

    public static void main(String[] arguments) throws Exception {
        long[] first = new long[37];
        for (int i = 0; i < 60_000; i++) {
            long result = round(5 + i % first.length * 11);
            if (i < first.length) first[i] = result;
            if (result != first[i % first.length]) throw new AssertionError("round " + i);
        }
        System.out.println("ok");
    }
}
