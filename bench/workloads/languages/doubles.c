#include <stdio.h>

static int escapes(double cx, double cy) {
    double x = 0, y = 0;
    for (int i = 0; i < 200; i++) {
        if (x * x + y * y > 4) return 1;
        double next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    return 0;
}

int main(void) {
    int inside = 0;
    for (int row = 0; row < 1200; row++)
        for (int column = 0; column < 1200; column++) inside += !escapes(column / 480.0 - 2, row / 480.0 - 1.25);
    printf("%d\n", inside);
}
