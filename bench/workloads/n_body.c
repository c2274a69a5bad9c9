// Bodies under gravity: double-precision adds, multiplies, divisions and square roots. Prints every bit of the result.
#include <math.h>
#include <stdio.h>

enum { body_count = 64, step_count = 40000 };

static struct body {
    double position[3], velocity[3], mass;
} bodies[body_count];

static void attract(struct body* a, struct body* b, double time) {
    double offset[3], square = 0.01;
    for (int k = 0; k < 3; k++) {
        offset[k] = a->position[k] - b->position[k];
        square += offset[k] * offset[k];
    }
    double pull = time / (square * sqrt(square));
    for (int k = 0; k < 3; k++) {
        a->velocity[k] -= offset[k] * b->mass * pull;
        b->velocity[k] += offset[k] * a->mass * pull;
    }
}

static void advance(double time) {
    for (int i = 0; i < body_count; i++) {
        for (int j = i + 1; j < body_count; j++) attract(&bodies[i], &bodies[j], time);
        for (int k = 0; k < 3; k++) bodies[i].position[k] += time * bodies[i].velocity[k];
    }
}

int main(void) {
    for (int i = 0; i < body_count; i++) {
        bodies[i] = (struct body){.position = {i % 4, i / 4 % 4, i / 16}, .mass = 1.0 / (1 + i % 7)};
    }
    for (int step = 0; step < step_count; step++) advance(0.001);
    for (int i = 0; i < body_count; i++) {
        printf("%a %a %a\n", bodies[i].position[0], bodies[i].position[1], bodies[i].position[2]);
    }
}
