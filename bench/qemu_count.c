// A QEMU plugin that does what inscount does, with one inline addition per block. Debian ships no header for this
// interface, whose first version QEMU 9 dropped. With the argument to=PATH, it writes the count there.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct block;
size_t qemu_plugin_tb_n_insns(const struct block* block);
void qemu_plugin_register_vcpu_tb_exec_inline(struct block* block, int operation, void* counter, uint64_t amount);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, struct block*));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void*), void* data);

int qemu_plugin_version = 1;
static uint64_t instructions;

static void count_block(uint64_t id __attribute__((unused)), struct block* block) {
    enum { add = 0 };
    qemu_plugin_register_vcpu_tb_exec_inline(block, add, &instructions, qemu_plugin_tb_n_insns(block));
}

static void report(uint64_t id __attribute__((unused)), void* path) {
    FILE* file = fopen(path, "w");
    fprintf(file, "%" PRIu64 "\n", instructions);
    fclose(file);
}

int qemu_plugin_install(uint64_t id, const void* info __attribute__((unused)), int count, char** arguments) {
    if (count > 0) qemu_plugin_register_atexit_cb(id, report, strdup(arguments[0] + strlen("to=")));
    qemu_plugin_register_vcpu_tb_trans_cb(id, count_block);
    return 0;
}
