/* A program without large-file support can list a big folder, and return to any position in it. The case bites
 * on a file system whose positions are hashes, such as ext4. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check.h"


enum { COUNT = 600 };

int main(void)
{
    static char names[COUNT + 2][16];
    static long positions[COUNT + 2];
    char folder[] = "/tmp/folder_positions.XXXXXX", name[16];
    int seen = 0;
    REQUIRE(mkdtemp(folder) && chdir(folder) == 0, "making a folder");
    for (int i = 0; i < COUNT; i++)
        snprintf(name, sizeof name, "entry%d", i), close(creat(name, 0600));
    DIR *list = opendir(".");
    for (struct dirent *entry; seen < COUNT + 2; seen++) {
        positions[seen] = telldir(list);
        errno = 0;
        if (!(entry = readdir(list)))
            break;
        memcpy(names[seen], entry->d_name, strlen(entry->d_name));
    }
    CHECK(seen == COUNT + 2 && !readdir(list), "%d entries were listed: %s", seen, strerror(errno));
    for (int i = seen - 1; i >= 0 && !failures; i -= 37) {
        seekdir(list, positions[i]);
        struct dirent *entry = readdir(list);
        CHECK(entry && !strcmp(entry->d_name, names[i]), "position %d leads elsewhere", i);
    }
    for (int i = 0; i < COUNT; i++)
        snprintf(name, sizeof name, "entry%d", i), unlink(name);
    rmdir(folder);
    return verdict();
}
