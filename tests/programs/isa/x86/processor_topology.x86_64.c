/* Programs count cores by cpuid. Each processor has its own APIC id, the leaves agree with each other and with
 * /proc/cpuinfo, and rdtscp and rdpid name the processor that getcpu does. */
#include <cpuid.h>
#include <sched.h>
#include <x86intrin.h>

#include "check.h"

static unsigned a, b, c, d;

static int listed_apic_id(unsigned cpu) {
    FILE* file = fopen("/proc/cpuinfo", "r");
    char line[4096];
    int number = -1, id = -1;
    while (id < 0 && fgets(line, sizeof line, file)) {
        sscanf(line, "processor : %d", &number);
        if (number == (int)cpu) sscanf(line, "initial apicid : %d", &id);
    }
    fclose(file);
    return id;
}

static void check_intel_leaves(unsigned id) {
    __cpuid_count(11, 0, a, b, c, d);
    const unsigned threads = b & 0xffff;
    EXPECT(threads != 0 && threads <= 1U << (a & 31) && (c & 0xffff) == 0x100 && (d & 0xff) == id);
    __cpuid_count(11, 1, a, b, c, d);
    EXPECT((b & 0xffff) >= threads && (b & 0xffff) <= 1U << (a & 31) && (c & 0xffff) == 0x201 && (d & 0xff) == id);
    const unsigned cores = (b & 0xffff) / threads;
    __cpuid_count(11, 2, a, b, c, d);
    EXPECT(b == 0 && c == 2 && (d & 0xff) == id);
    __cpuid_count(4, 0, a, b, c, d);
    EXPECT((a >> 26) + 1 >= (cores < 64 ? cores : 64));
}

static void check_processor_number(unsigned cpu) {
    unsigned number, node, from_rdtscp;
    EXPECT(getcpu(&number, &node) == 0 && number == cpu);
    __rdtscp(&from_rdtscp);
    EXPECT_EQUAL(from_rdtscp, node << 12 | cpu);
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(c & bit_RDPID)) return;
    unsigned long from_rdpid = -1;
    __asm__ volatile("rdpid %0" : "+r"(from_rdpid));
    EXPECT_EQUAL(from_rdpid, node << 12 | cpu);
}

int main(void) {
    cpu_set_t allowed, one;
    EXPECT(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    __cpuid(0, a, b, c, d);
    const int has_intel_leaves = a >= 11 && b == signature_INTEL_ebx;
    unsigned previous = ~0U;
    for (unsigned cpu = 0; cpu < 64; cpu++) {
        if (!CPU_ISSET(cpu, &allowed)) continue;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        EXPECT(sched_setaffinity(0, sizeof one, &one) == 0);
        __cpuid(1, a, b, c, d);
        const unsigned id = b >> 24;
        CHECK(id != previous, "processor %u has the APIC id of the one before, %u", cpu, id);
        previous = id;
        EXPECT_EQUAL(listed_apic_id(cpu) & 0xff, id);
        if (has_intel_leaves) check_intel_leaves(id);
        check_processor_number(cpu);
    }
    return verdict();
}
