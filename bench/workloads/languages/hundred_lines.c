#include <stdio.h>
#include <stdlib.h>

static void swap(int *v, int i, int j) {
    int held = v[i];
    v[i] = v[j];
    v[j] = held;
}

static void sift_down(int *v, int at, int size) {
    while (2 * at + 1 < size) {
        int child = 2 * at + 1;
        if (child + 1 < size && v[child] < v[child + 1]) child++;
        if (v[at] >= v[child]) break;
        swap(v, at, child);
        at = child;
    }
}

static void heap_sort(int *v, int size) {
    for (int i = size / 2 - 1; i >= 0; i--) sift_down(v, i, size);
    for (int i = size - 1; i > 0; i--) {
        swap(v, 0, i);
        sift_down(v, 0, i);
    }
}

static int search(int *v, int size, int wanted) {
    for (int low = 0, high = size; low < high;) {
        int middle = (low + high) / 2;
        if (v[middle] == wanted) return middle;
        if (v[middle] < wanted) low = middle + 1;
        else high = middle;
    }
    return -1;
}

static int is_prime(int n) {
    for (int d = 2; d * d <= n; d++)
        if (n % d == 0) return 0;
    return n > 1;
}

static int power(int base, int exponent, int modulus) {
    int result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent & 1) result = result * base % modulus;
        base = base * base % modulus;
    }
    return result;
}

static void show_bar(int label, int length) {
    printf("%4d ", label);
    for (int i = 0; i < length; i++) putchar('*');
    puts("");
}

int main(void) {
    int size = 200, *numbers = calloc(size, sizeof *numbers);
    for (int i = 0; i < size; i++) numbers[i] = power(7, i + 1, 997);
    heap_sort(numbers, size);

    int counts[10] = {0}, primes = 0;
    for (int i = 0; i < size; i++) {
        counts[numbers[i] / 100] += 1;
        primes += is_prime(numbers[i]);
    }
    for (int i = 0; i < 10; i++) show_bar(100 * i, counts[i]);
    printf("primes: %d\n", primes);

    int place = search(numbers, size, 343);
    if (place < 0) puts("343 is missing");
    else printf("343 is at %d\n", place);
}
