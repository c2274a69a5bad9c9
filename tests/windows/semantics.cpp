// A Windows program that prints what it finds out about the subject that its argument names.
#include <windows.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

extern "C" EXCEPTION_DISPOSITION on_structured(EXCEPTION_RECORD* record, void*, CONTEXT* context, void*);
extern "C" LONG_PTR load_under_handler(const void* address);
#ifdef _WIN64
constexpr auto pc = &CONTEXT::Rip, bx = &CONTEXT::Rbx, cx = &CONTEXT::Rcx;
asm(".text\n.seh_proc load_under_handler\nload_under_handler: .seh_handler on_structured, @except\n.seh_endprologue\n"
    "nop\nmov (%rcx), %rax\nnop\nret\n.seh_endproc");
#else
constexpr auto pc = &CONTEXT::Eip, bx = &CONTEXT::Ebx, cx = &CONTEXT::Ecx;
asm(".text\n_load_under_handler: mov 4(%esp), %ecx\npush $_on_structured\npush %fs:0\nmov %esp, %fs:0\n"
    "mov (%ecx), %eax\npop %fs:0\npop %ecx\nret");
#endif

EXCEPTION_DISPOSITION on_structured(EXCEPTION_RECORD* record, void*, CONTEXT* context, void*) {
    static const long long substitute = 42;
    printf("structured %lx, write %d, address %llx\n", record->ExceptionCode, int(record->ExceptionInformation[0]),
           DWORD64{record->ExceptionInformation[1]});
    context->*cx = DWORD_PTR(&substitute);
    return ExceptionContinueExecution;
}

namespace {

char* allocate(DWORD protection) { return static_cast<char*>(VirtualAlloc(nullptr, 4096, MEM_COMMIT, protection)); }

void protect(void* page, DWORD protection) { VirtualProtect(page, 4096, protection, &protection); }

LONG CALLBACK on_vectored(EXCEPTION_POINTERS* pointers) {
    const EXCEPTION_RECORD& record = *pointers->ExceptionRecord;
    CONTEXT& context = *pointers->ContextRecord;
    printf("vectored %lx\n", record.ExceptionCode);
    switch (record.ExceptionCode) {
        case EXCEPTION_ACCESS_VIOLATION:
            printf("kind %d\n", int(record.ExceptionInformation[0]));
            protect(reinterpret_cast<void*>(record.ExceptionInformation[1] & ~4095), PAGE_EXECUTE_READWRITE);
            break;
        case EXCEPTION_BREAKPOINT: context.*pc += 1; break;
        case EXCEPTION_ILLEGAL_INSTRUCTION: printf("flags %lx\n", context.EFlags & 0x8d5); [[fallthrough]];
        case EXCEPTION_INT_DIVIDE_BY_ZERO: context.*pc += 2; break;
        default: break;
    }
    return EXCEPTION_CONTINUE_EXECUTION;
}

void structured() { printf("loaded %d\n", int(load_under_handler(reinterpret_cast<void*>(0x18)))); }

void vectored() {
    AddVectoredExceptionHandler(1, on_vectored);
    asm volatile("int3; xor %%ecx, %%ecx; div %%ecx; cmp $1, %%ecx; ud2" ::: "eax", "ecx", "edx", "memory");
    RaiseException(0xe0001234, 0, 0, nullptr);
}

struct Noisy {
    int depth;
    ~Noisy() { printf("unwound %d\n", depth); }
};

[[gnu::noinline]] void descend(int depth) {
    const Noisy noisy{depth};
    if (depth == 3) throw std::runtime_error("from the depths");
    if (depth < 9) descend(depth + 1);
}

void exceptions() {
    try {
        descend(0);
    } catch (const std::exception& error) {
        printf("caught %s\n", error.what());
    }
}

[[gnu::noinline]] int deep(int depth) {
    volatile char frame[10000];
    frame[0] = 1;
    return depth ? deep(depth - 1) + frame[0] : 0;
}

void guard() {
    AddVectoredExceptionHandler(1, on_vectored);
    volatile char* page = allocate(PAGE_READWRITE | PAGE_GUARD);
    page[0] = 1;
    page[1] = 2;
    printf("guarded %d, stack %d\n", page[0] + page[1], deep(150));
}

void protection() {
    AddVectoredExceptionHandler(1, on_vectored);
    char* page = allocate(PAGE_READONLY);
    *static_cast<volatile char*>(page) = char(0xc3);
    protect(page, PAGE_READWRITE);
    reinterpret_cast<void (*)()>(page)();
    protect(page, PAGE_NOACCESS);
    printf("read %x\n", *reinterpret_cast<volatile unsigned char*>(page));
}

[[gnu::noipa]] int patched() { return 0x11223344; }

void generated() {
    char* page = allocate(PAGE_EXECUTE_READWRITE);
    long long sum = 0;
    for (int i = 0; i < 3000; ++i) {
        memcpy(page, "\xb8....\xc3", 6);
        memcpy(page + 1, &i, sizeof i);
        sum += reinterpret_cast<int (*)()>(page)();
    }
    const int before = patched();
    auto* code = reinterpret_cast<char*>(patched);
    DWORD old = 0;
    VirtualProtect(code, 16, PAGE_EXECUTE_READWRITE, &old);
    *std::find(code, code + 16, 0x44) = 0x55;
    VirtualProtect(code, 16, old, &old);
    printf("sum %lld, patched %x to %x\n", sum, before, patched());
}

volatile LONG is_spinning;

DWORD WINAPI spin(void*) {
    DWORD_PTR key = 1111;
    asm volatile("movl $1, %1; 1: cmp $1111, %0; je 1b" : "+b"(key), "=m"(is_spinning));
    return DWORD(key);
}

void context() {
    HANDLE thread = CreateThread(nullptr, 0, spin, nullptr, 0, nullptr);
    while (!is_spinning) Sleep(1);
    CONTEXT registers{};
    registers.ContextFlags = CONTEXT_ALL;
    SuspendThread(thread);
    const BOOL got = GetThreadContext(thread, &registers);
    printf("got %d, rbx %d, in spin %d\n", got, int(registers.*bx), registers.*pc - DWORD_PTR(spin) < 64);
    registers.*bx = 2222;
    registers.ContextFlags = CONTEXT_INTEGER;
    SetThreadContext(thread, &registers);
    ResumeThread(thread);
    WaitForSingleObject(thread, INFINITE);
    DWORD result = 0;
    GetExitCodeThread(thread, &result);
    printf("result %lu\n", result);
}

HANDLE event(const char* name) { return CreateEventA(nullptr, true, false, name); }

void child() {
    SetEvent(event("has started"));
    WaitForSingleObject(event("may end"), INFINITE);
    ExitProcess(37);
}

// Writes a function into the process, and gives what it returns there.
DWORD run_in(HANDLE process, void* place, unsigned char value) {
    const unsigned char code[] = {0xb8, value, 0, 0, 0, sizeof place == 4 ? 0xc2 : 0xc3, 4, 0};  // mov eax, value; ret
    WriteProcessMemory(process, place, code, sizeof code, nullptr);
    HANDLE thread =
        CreateRemoteThread(process, nullptr, 0, reinterpret_cast<LPTHREAD_START_ROUTINE>(place), nullptr, 0, nullptr);
    WaitForSingleObject(thread, INFINITE);
    DWORD result = 0;
    GetExitCodeThread(thread, &result);
    return result;
}

void other_process() {
    char path[MAX_PATH];
    GetModuleFileNameA(nullptr, path, sizeof path);
    char command[] = "program child";
    STARTUPINFOA start{sizeof start};
    PROCESS_INFORMATION child{};
    HANDLE has_started = event("has started");
    CreateProcessA(path, command, nullptr, nullptr, false, 0, nullptr, nullptr, &start, &child);
    WaitForSingleObject(has_started, INFINITE);
    void* place = VirtualAllocEx(child.hProcess, nullptr, 4096, MEM_COMMIT, PAGE_READWRITE);
    const char sent[] = "a message that is longer than a few words";
    char received[sizeof sent] = "";
    WriteProcessMemory(child.hProcess, place, sent, sizeof sent, nullptr);
    ReadProcessMemory(child.hProcess, place, received, sizeof received, nullptr);
    void* code = VirtualAllocEx(child.hProcess, nullptr, 4096, MEM_COMMIT, PAGE_EXECUTE_READWRITE);
    for (unsigned char value = 1; value <= 3; ++value)
        printf("its code gave %lu\n", run_in(child.hProcess, code, value));
    SetEvent(event("may end"));
    WaitForSingleObject(child.hProcess, INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(child.hProcess, &status);
    printf("read '%s', status %lu\n", received, status);
}

CRITICAL_SECTION section;
long long locked_sum;
volatile LONG atomic_sum;

DWORD WINAPI add(void*) {
    for (int i = 0; i < 20000; ++i) {
        InterlockedIncrement(&atomic_sum);
        EnterCriticalSection(&section);
        locked_sum += i;
        LeaveCriticalSection(&section);
    }
    return DWORD(load_under_handler(&locked_sum));
}

void threads() {
    InitializeCriticalSection(&section);
    HANDLE all[4];
    for (HANDLE& thread : all) thread = CreateThread(nullptr, 0, add, nullptr, 0, nullptr);
    WaitForMultipleObjects(4, all, true, INFINITE);
    printf("sums %ld %lld\n", atomic_sum, locked_sum);
    structured();
}

// Wine's server keeps the time in a page that all processes share.
void shared_page() {
    const auto* ticks = reinterpret_cast<volatile ULONG*>(0x7ffe0320);
    const ULONG first = *ticks;
    for (int i = 0; i < 1000 && *ticks == first; ++i) Sleep(20);
    printf("the shared clock moves: %d\n", *ticks != first);
}

// Stores records in a file, opens it again through a mapping, indexes it, and updates and queries it.
void database() {
    struct Record {
        int id;
        char town[12];
        double balance;
    };
    constexpr int count = 5000;
    const auto open = [](DWORD how) {
        return CreateFileA("C:\\records.db", GENERIC_READ | GENERIC_WRITE, 0, nullptr, how, 0, nullptr);
    };
    HANDLE file = open(CREATE_ALWAYS);
    for (int id = 0; id < count; ++id) {
        Record record{id, "", id * 7919 % 1000 / 8.0};
        snprintf(record.town, sizeof record.town, "town %d", id * id % 7);
        DWORD written = 0;
        WriteFile(file, &record, sizeof record, &written, nullptr);
    }
    CloseHandle(file);

    file = open(OPEN_EXISTING);
    HANDLE mapping = CreateFileMappingA(file, nullptr, PAGE_READWRITE, 0, 0, nullptr);
    auto* records = static_cast<Record*>(MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0));
    std::map<std::string, std::vector<Record*>> by_town;
    for (int id = 0; id < count; ++id) by_town[records[id].town].push_back(&records[id]);
    for (const auto& [town, rows] : by_town) {
        double total = 0;
        for (Record* row : rows) total += row->balance *= 1.05;
        printf("%s: %d records, total %.3f\n", town.c_str(), int(rows.size()), total);
    }
    Record last{};
    DWORD read = 0;
    SetFilePointer(file, -LONG(sizeof last), nullptr, FILE_END);
    ReadFile(file, &last, sizeof last, &read, nullptr);
    printf("record %d has %.4f\n", last.id, last.balance);
}

}  // namespace

int main(int count, char** words) {
    const std::map<std::string, void (*)()> subjects{{"structured", structured},
                                                     {"vectored", vectored},
                                                     {"exceptions", exceptions},
                                                     {"guard", guard},
                                                     {"protection", protection},
                                                     {"generated", generated},
                                                     {"context", context},
                                                     {"threads", threads},
                                                     {"database", database},
                                                     {"shared_page", shared_page},
                                                     {"other_process", other_process},
                                                     {"child", child}};
    if (count < 2 || !subjects.count(words[1])) return 37;
    subjects.at(words[1])();
    return 0;
}
