#include <stdio.h>
#include <stdlib.h>

static int steps(unsigned n) {
    int count = 0;
    for (; n != 1; count++) n = n & 1 ? 3 * n + 1 : n / 2;
    return count;
}

static void sort(int *v, int low, int high) {
    if (low >= high) return;
    int pivot = v[(low + high) / 2], i = low, j = high;
    while (i <= j) {
        while (v[i] < pivot) i++;
        while (v[j] > pivot) j--;
        if (i <= j) {
            int held = v[i];
            v[i++] = v[j];
            v[j--] = held;
        }
    }
    sort(v, low, j);
    sort(v, i, high);
}

int main(void) {
    int total = 0;
    for (int round = 0; round < 8; round++)
        for (int n = 1; n < 100000 + round; n++) total += steps(n);
    int *v = calloc(1500000, sizeof *v);
    unsigned seed = 1;
    for (int i = 0; i < 1500000; i++) v[i] = seed = seed * 69069 + 1;
    sort(v, 0, 1499999);
    printf("%d %d\n", total, v[1000]);
}
