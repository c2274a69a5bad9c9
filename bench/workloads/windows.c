// For the Windows benchmark. `files` writes and reads 64 MiB in order and at random; anything else only starts and
// ends.
#include <stdio.h>
#include <string.h>
#include <windows.h>

static void files(void) {
    enum { blocks = 1 << 14 };
    static unsigned block[1024];
    HANDLE file = CreateFileA("C:\\blocks", GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                              FILE_FLAG_DELETE_ON_CLOSE, NULL);
    unsigned sum = 0, random = 1;
    for (int pass = 0; pass < 16; ++pass) {
        SetFilePointer(file, 0, NULL, FILE_BEGIN);
        for (DWORD i = 0, size; i < blocks; ++i) {
            random = random * 1664525 + 1013904223;
            if (pass & 2) SetFilePointer(file, (random >> 18) * sizeof block, NULL, FILE_BEGIN);
            block[0] = random;
            pass & 1 ? ReadFile(file, block, sizeof block, &size, NULL)
                     : WriteFile(file, block, sizeof block, &size, NULL);
            sum += block[0] + size;
        }
    }
    printf("%u\n", sum);
}

int main(int count, char** words) {
    if (count > 1 && !strcmp(words[1], "files")) files();
    return 0;
}
