// Does what its argument says, for gdb to watch.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

volatile long watched, spinning = 1, handled;
pthread_barrier_t all_started;

long square(long number, double scale) {
    long result = number * number;
    return result * scale;
}

void arrive(long number) { (void)number; }
void handler(int number) { handled = number; }
void crash(volatile int* nowhere) { *nowhere = 1; }

void* worker(void* number) {
    pthread_barrier_wait(&all_started);
    arrive((long)number);
    return NULL;
}

void* spin(void* unused) {
    puts("spinning");
    fflush(stdout);
    while (spinning) watched = 1;
    return unused;
}

int main(int count, char** words) {
    const char* what = count > 1 ? words[1] : "";
    pthread_t threads[3];
    if (!strcmp(what, "threads")) {
        pthread_barrier_init(&all_started, NULL, 3);
        for (long i = 0; i < 3; ++i) pthread_create(&threads[i], NULL, worker, (void*)i);
        for (long i = 0; i < 3; ++i) pthread_join(threads[i], NULL);
    } else if (!strcmp(what, "spin")) {
        pthread_create(&threads[0], NULL, spin, NULL);
        pthread_join(threads[0], NULL);
    } else if (!strcmp(what, "watch")) {
        for (long i = 0; i < 100000; ++i) handled = i;
        watched = 41;
        handled = watched + 1;
    } else if (!strcmp(what, "signal")) {
        signal(SIGUSR1, handler);
        raise(SIGUSR1);
        return handled;
    } else if (!strcmp(what, "fork")) {
        int status = 0;
        if (fork() == 0) _exit(square(3, 1));
        wait(&status);
        return WEXITSTATUS(status);
    } else if (!strcmp(what, "exec")) {
        execl("/nowhere", "nothing", NULL);
        execl(words[0], words[0], "", NULL);
    } else if (!strcmp(what, "crash") || !strcmp(what, "abort")) {
        char* volatile note = strdup("on the heap");
        pthread_create(&threads[0], NULL, spin, note);
        while (!watched) continue;
        *what == 'a' ? abort() : crash(NULL);
    } else {
        for (long i = 0; i < 20000; ++i) square(i, 1);
        arrive(0);
        printf("%ld\n", square(6, 0.5));
    }
    return 0;
}
