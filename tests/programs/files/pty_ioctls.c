/* A pseudo-terminal answers the terminal ioctls: number, peer, window size, pending input,
 * and attributes in both the termios and the termios2 form. */
#include <asm/termbits.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "check.h"

#define IOCTL(fd, request, argument) CHECK(ioctl(fd, request, argument) == 0, #request ": errno %d", errno)

int main(void) {
    int master = posix_openpt(O_RDWR | O_NOCTTY), unlocked = 0, number = -1, pending = 0, ends[2];
    IOCTL(master, TIOCSPTLCK, &unlocked);
    IOCTL(master, TIOCGPTN, &number);
    int slave = ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY);
    if (slave < 0 || number < 0) {
        printf("no peer for terminal %d: errno %d\n", number, errno);
        return 1;
    }

    struct winsize set = {37, 101, 640, 480}, got = {0};
    IOCTL(master, TIOCSWINSZ, &set);
    IOCTL(slave, TIOCGWINSZ, &got);
    CHECK(!memcmp(&set, &got, sizeof set), "window is %d by %d", got.ws_row, got.ws_col);

    struct termios modes = {0};
    IOCTL(slave, TCGETS, &modes);
    CHECK((modes.c_lflag & ICANON) && modes.c_cc[VINTR] == 3, "initial local flags %#x", modes.c_lflag);
    modes.c_lflag &= ~(ICANON | ECHO);
    modes.c_cc[VERASE] = 8;
    IOCTL(slave, TCSETS, &modes);

    char input[4] = "";
    CHECK(write(master, "a\rb", 3) == 3, "write failed");
    for (int tries = 0; tries < 2000 && pending < 3 && !failures; tries++) {
        usleep(1000);
        IOCTL(slave, FIONREAD, &pending);
    }
    CHECK(pending == 3 && read(slave, input, 3) == 3 && !strcmp(input, "a\nb"), "%d bytes of wrong input", pending);

    struct termios2 wide = {0};
    IOCTL(slave, TCGETS2, &wide);
    CHECK(wide.c_lflag == modes.c_lflag && wide.c_cc[VERASE] == 8, "termios2 local flags %#x", wide.c_lflag);
    wide.c_cflag = (wide.c_cflag & ~CBAUD) | BOTHER;
    wide.c_ispeed = wide.c_ospeed = 123456;
    IOCTL(slave, TCSETS2, &wide);
    wide.c_ospeed = 0;
    IOCTL(slave, TCGETS2, &wide);
    CHECK(wide.c_ospeed == 123456, "speed reads back as %u", wide.c_ospeed);

    CHECK(pipe(ends) == 0 && ioctl(ends[0], TCGETS, &modes) == -1 && errno == ENOTTY, "a pipe passes for a terminal");
    return verdict();
}
