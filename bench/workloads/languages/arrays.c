#include <stdio.h>
#include <stdlib.h>

static int count_primes(int limit) {
    int *struck = calloc(limit, sizeof *struck), count = 0;
    for (int i = 2; i < limit; i++) {
        if (struck[i]) continue;
        count++;
        for (int j = i + i; j < limit; j += i) struck[j] = 1;
    }
    free(struck);
    return count;
}

static int **matrix(int n, int step) {
    int **rows = calloc(n, sizeof *rows);
    for (int i = 0; i < n; i++) {
        rows[i] = calloc(n, sizeof **rows);
        for (int j = 0; j < n; j++) rows[i][j] = (i + j * step) & 15;
    }
    return rows;
}

static int product_sum(int **a, int **b, int n) {
    int total = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
            total ^= sum + j;
        }
    }
    return total;
}

int main(void) {
    int total = 0;
    for (int round = 0; round < 400; round++) total += count_primes(100000 + round);
    int **a = matrix(201, 3), **b = matrix(201, 5);
    for (int round = 0; round < 20; round++) total += product_sum(a, b, 201 - round);
    printf("%d\n", total);
}
