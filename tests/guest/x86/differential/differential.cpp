// Runs generated x86 code on the real CPU and under Transom, and compares all that it leaves behind.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <stdexcept>

#include "batch.h"
#include "comparison.h"
#include "guest/x86/features.h"

namespace transom::differential {
namespace {

constexpr const char* usage = R"(Usage: x86_64_differential [OPTION...]
Each case is also made once more for each of its memory accesses, with that one faulting.
  --seed N        which cases to make (1)
  --code KIND     64, 32, or segmented: 32-bit code whose data and stack segments have limits (64)
  --variants N    instances of each instruction form (2)
  --sequences N   random sequences (1000)
  --states N      starting states for each case (4)
  --only A,B      just these mnemonics, families (integer, vector, x87), Zydis ISA sets or categories
  --skip A,B      all but these
  --modes A,B     of interpret, cold, hot; warm and warm-hot, which run from the disk cache; and plain: hot, with a
                  handler that does not ask for the state (all)
  --case N        just this case, whose files are kept for running it by hand
  --report N      failures to show in full, one of each kind, shortest first (10)
  --transom A,B   the command to test, such as qemu-aarch64,build/aarch64/bin/transom (the one in this build)
  --seconds N     processor time after which one run of that command is given up (20)
  --forgive A,B   granules: fault addresses rounded down by a host's atomics; qemu: non-canonical ones reported as 0;
                  copies: cached regions that are copied, not run in place
  --record DIR    only write the cases, the real CPU's results and the runner to this folder
  --replay DIR    take them from there, on a machine of any kind
)";

constexpr size_t cases_per_batch = 2000;
constexpr int skipped_status = 77;

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct Settings {
    u64 seed = 1;
    u64 variants = 2;
    u64 sequences = 1000;
    u64 states = 4;
    u64 report = 10;
    u64 only_case = 0;
    u64 seconds = 20;
    Words code{"64"};
    Words forgive;
    Words transom{TRANSOM_PATH};
    fs::path record;
    fs::path replay;
    Words only;
    Words skip;
    Words modes{"interpret", "cold", "hot", "warm", "warm-hot", "plain"};
};

Words split(char* list) {
    Words words;
    while (const char* word = strsep(&list, ",")) words.emplace_back(word);
    return words;
}

Settings parse(int count, char** arguments) {
    Settings settings;
    const std::map<std::string, u64*> numbers{{"--seed", &settings.seed},           {"--variants", &settings.variants},
                                              {"--sequences", &settings.sequences}, {"--states", &settings.states},
                                              {"--report", &settings.report},       {"--case", &settings.only_case},
                                              {"--seconds", &settings.seconds}};
    const std::map<std::string, Words*> lists{{"--only", &settings.only},       {"--code", &settings.code},
                                              {"--skip", &settings.skip},       {"--modes", &settings.modes},
                                              {"--transom", &settings.transom}, {"--forgive", &settings.forgive}};
    const std::map<std::string, fs::path*> folders{{"--record", &settings.record}, {"--replay", &settings.replay}};
    for (int i = 1; i < count; i += 2) {
        if (i + 1 < count && numbers.contains(arguments[i]))
            *numbers.at(arguments[i]) = std::stoull(arguments[i + 1]);
        else if (i + 1 < count && lists.contains(arguments[i]))
            *lists.at(arguments[i]) = split(arguments[i + 1]);
        else if (i + 1 < count && folders.contains(arguments[i]))
            *folders.at(arguments[i]) = arguments[i + 1];
        else
            throw std::invalid_argument(usage);
    }
    if (settings.states == 0) throw std::invalid_argument(usage);
    is_32_bit = settings.code[0] != "64";
    is_segmented = settings.code[0] == "segmented";
    return settings;
}

// The extensions that a processor of the last ten years may lack.
bool oracle_has([[maybe_unused]] ZydisISASet set) {
#ifdef __x86_64__
    switch (set) {
        case ZYDIS_ISA_SET_ADOX_ADCX: return __builtin_cpu_supports("adx");
        case ZYDIS_ISA_SET_CLFLUSHOPT: return __builtin_cpu_supports("clflushopt");
        case ZYDIS_ISA_SET_CLWB: return __builtin_cpu_supports("clwb");
        case ZYDIS_ISA_SET_SHA: return __builtin_cpu_supports("sha");
        case ZYDIS_ISA_SET_VAES: return __builtin_cpu_supports("vaes");
        case ZYDIS_ISA_SET_VPCLMULQDQ: return __builtin_cpu_supports("vpclmulqdq");
        default: break;
    }
#endif
    return true;
}

std::vector<const Form*> choose_forms(const Settings& settings, std::span<const Form> all) {
    std::vector<const Form*> chosen;
    for (const Form& form : all) {
        const auto is_named = [&](const std::string& name) { return form.is_named(name); };
        if (is_available(form.example.meta.isa_set, guest::x86::Level::Max) && oracle_has(form.example.meta.isa_set) &&
            is_comparable(form.example) && (settings.only.empty() || std::ranges::any_of(settings.only, is_named)) &&
            std::ranges::none_of(settings.skip, is_named))
            chosen.push_back(&form);
    }
    if (chosen.empty()) throw std::invalid_argument("no instruction has such a name");
    return chosen;
}

template <typename T>
void write_file(const std::string& path, const std::vector<T>& items) {
    unlink(path.c_str());
    FILE* file = std::fopen(path.c_str(), "w");
    if (file == nullptr || std::fwrite(items.data(), sizeof(T), items.size(), file) != items.size() ||
        std::fclose(file) != 0)
        throw std::runtime_error("cannot write " + path);
}

// Without SA_SIGINFO, Linux fills in no siginfo, and Transom drops the flags that no instruction will read.
void ignore_signal_details(const Snapshot& expected, Snapshot& actual) {
    actual.signal_code = expected.signal_code;
    if (actual.trap_number == expected.trap_number) actual.fault_address = expected.fault_address;
    actual.flags ^= (actual.flags ^ expected.flags) & status_flags;
}

void forgive_granule(const Snapshot& expected, Snapshot& actual) {
    for (const u64 granule : {4, 8, 16})
        if (actual.fault_address == (expected.fault_address & -granule)) actual.fault_address = expected.fault_address;
}

// QEMU's own host gives it no address for such a fault, so Transom is told of a page fault at 0.
void forgive_lost_address(const Snapshot& expected, Snapshot& actual) {
    constexpr u64 stack_fault = 12, general_protection = 13, page_fault = 14;
    const bool is_non_canonical = expected.trap_number == stack_fault || expected.trap_number == general_protection;
    if (!is_non_canonical || actual.trap_number != page_fault || actual.fault_address != 0) return;
    for (const auto detail : {&Snapshot::signal, &Snapshot::signal_code, &Snapshot::trap_number, &Snapshot::error_code})
        actual.*detail = expected.*detail;
}

class Session {
public:
    explicit Session(const Settings& settings) : settings_(settings) {
        if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
        if (settings.record.empty()) return;
        if (!fs::create_directories(settings.record)) throw std::invalid_argument("the folder to record in exists");
        fs::copy_file(runner_, settings.record / "runner");
    }

    void add(const std::function<Case(Random&, Placement)>& make) {
        ++number_;
        if (settings_.only_case != 0 && settings_.only_case != number_) return;
        for (unsigned faulting = 0, accesses = 0; faulting <= accesses; ++faulting) {
            Random random(Random(settings_.seed).next() ^ Random(~number_).next());
            Case made = make(random, {code_address + batch_.code.size(), faulting});
            if (faulting == 0) accesses = made.accesses;
            batch_.code.insert(batch_.code.end(), made.code.begin(), made.code.end());
            for (u64 i = 0; i < settings_.states; ++i) batch_.starts.push_back(made.starting_state(random));
            made.number = number_;
            batch_.cases.push_back(std::move(made));
        }
        if (batch_.cases.size() >= cases_per_batch) run_batch();
    }

    void replay() {
        do {
            batch_.load(settings_.replay / std::to_string(batches_));
            run_batch();
        } while (fs::exists(settings_.replay / std::to_string(batches_)));
    }

    bool finish() {
        if (!batch_.cases.empty()) run_batch();
        std::multimap<size_t, std::string> shortest_first;
        for (const auto& [title, failure] : failures_) shortest_first.emplace(failure.size, failure.text);
        u64 shown = 0;
        for (const auto& [size, text] : shortest_first)
            if (shown++ < settings_.report) std::puts(text.c_str());
        for (const auto& [title, failure] : failures_) std::printf("%s (%lu) ", title.c_str(), failure.count);
        std::printf("%s%lu runs, of which %lu raised a signal: %s\n", failures_.empty() ? "" : "\n", runs_, signals_,
                    !settings_.record.empty() ? "recorded"
                    : failures_.empty()       ? "no difference"
                                              : "FAILED");
        if (settings_.only_case != 0)
            std::printf("transom %s %s/code <%s/starts >/dev/null\n", runner_.c_str(), folder_.c_str(),
                        folder_.c_str());
        else
            fs::remove_all(folder_);
        return failures_.empty();
    }

private:
    struct Failure {
        u64 count = 0;
        size_t size = SIZE_MAX;
        std::string text;
    };

    // Gives the wait status.
    int run(Words command, int input, int output) {
        std::vector<char*> arguments;
        for (std::string& word : command) arguments.push_back(word.data());
        arguments.push_back(nullptr);
        const pid_t child = fork();
        if (child == 0) {
            dup2(input, 0);
            dup2(output, 1);
            if (std::ranges::count(command, "--stats")) dup2(creat((folder_ + "/statistics").c_str(), 0600), 2);
            const rlimit limit{settings_.seconds, settings_.seconds};
            setrlimit(RLIMIT_CPU, &limit);
            execvp(arguments[0], arguments.data());
            _exit(127);
        }
        int status = 0;
        waitpid(child, &status, 0);
        return status;
    }

    // Appends the results for the starts that have none yet, as far as the runner gets.
    int run_runner(const Words& command, std::vector<Snapshot>& results) {
        const int input = open((folder_ + "/starts").c_str(), O_RDONLY | O_CLOEXEC);
        const int output = memfd_create("results", MFD_CLOEXEC);
        const size_t first = results.size();
        lseek(input, first * sizeof(Snapshot), SEEK_SET);
        const int status = run(command, input, output);
        results.resize(batch_.starts.size());
        const ssize_t size = pread(output, &results[first], (results.size() - first) * sizeof(Snapshot), 0);
        results.resize(first + std::max<ssize_t>(size, 0) / sizeof(Snapshot));
        close(input);
        close(output);
        return status;
    }

    void fail(size_t run, const std::string& mode, const std::string& difference) {
        const Case& tested = batch_.case_of(run);
        // One mistake tends to show in the same mode and kind of field.
        if (!failed_cases_.insert(tested.number).second) return;
        const std::string field = difference.substr(4, difference.find_first_of(": 0123456789", 4) - 4);
        Failure& failure = failures_[tested.title + "/" + mode + "/" + field];
        ++failure.count;
        if (tested.code.size() >= failure.size) return;
        failure.size = tested.code.size();
        failure.text = "case " + std::to_string(tested.number) + ", " + mode + ":\n" +
                       describe(tested, batch_.starts[run]) + difference;
    }

    void check(const std::string& mode, const Words& command) {
        const std::vector<Snapshot>& expected = batch_.expected;
        std::vector<Snapshot> actual;
        for (unsigned crashes = 0; actual.size() < expected.size() && crashes < 5; ++crashes) {
            const int status = run_runner(command, actual);
            if (actual.size() == expected.size()) break;
            fail(actual.size(), mode, "    Transom ended with wait status " + std::to_string(status) + "\n");
            do actual.push_back(expected[actual.size()]);
            while (actual.size() % batch_.runs_per_case() != 0);
        }
        for (size_t i = 0; i < actual.size(); ++i) {
            if (mode == "plain" && expected[i].signal != 0) ignore_signal_details(expected[i], actual[i]);
            if (std::ranges::count(settings_.forgive, "granules")) forgive_granule(expected[i], actual[i]);
            if (std::ranges::count(settings_.forgive, "qemu")) forgive_lost_address(expected[i], actual[i]);
            const std::string text = differences(batch_.case_of(i), batch_.starts[i], expected[i], actual[i]);
            if (!text.empty()) fail(i, mode, text);
        }
    }

    Words command_for(const std::string& mode) const {
        const std::string code = folder_ + "/code";
        const std::map<std::string, Words> arguments{
            {"interpret", {"--cache", "off", "--interpret", runner_, code}},
            {"cold", {"--cache", "off", "--tier", "cold", runner_, code}},
            {"hot", {"--cache", "off", "--tier", "hot", runner_, code}},
            {"plain", {"--cache", "off", "--tier", "hot", runner_, code, "plain"}},
            {"warm", {"--stats", "--cache", folder_ + "/cache", runner_, code}},
            {"warm-hot", {"--stats", "--cache", folder_ + "/cache", "--tier", "hot", runner_, code}}};
        if (!arguments.contains(mode)) throw std::invalid_argument(usage);
        Words command = settings_.transom;
        command.insert(command.end(), arguments.at(mode).begin(), arguments.at(mode).end());
        return command;
    }

    // The first number after this text in the output of --stats.
    u64 statistic(const std::string& label) const {
        std::string text;
        std::getline(std::ifstream(folder_ + "/statistics"), text, '\0');
        const size_t found = text.find(label);
        return found == std::string::npos ? 0 : std::stoull(text.substr(found + label.size()));
    }

    // A region that has replaced another may lead to places where none started before.
    void check_from_cache(const std::string& mode) {
        fs::remove_all(folder_ + "/cache");
        check("filling the cache", command_for(mode));
        check(mode, command_for(mode));
        const u64 translated = statistic("regions translated: ");
        const u64 loaded = statistic(std::ranges::count(settings_.forgive, "copies") ? "disk cache: " : "in place ");
        if (translated > loaded / 20)
            fail(0, mode, "    cache: it lacked " + std::to_string(translated) + " regions\n");
        if (loaded < batch_.cases.size()) fail(0, mode, "    cache: fewer regions than cases\n");
    }

    void ask_cpu() {
        run_runner({runner_, folder_ + "/code"}, batch_.expected);
        if (const size_t run = batch_.expected.size(); run < batch_.starts.size())
            throw std::logic_error("this case does not end:\n" + describe(batch_.case_of(run), batch_.starts[run]));
    }

    void check_each_mode() {
        for (const std::string& mode : settings_.modes) {
            mode.starts_with("warm") ? check_from_cache(mode) : check(mode, command_for(mode));
        }
    }

    void run_batch() {
        write_file(folder_ + "/code", batch_.code);
        write_file(folder_ + "/starts", batch_.starts);
        if (batch_.expected.empty()) ask_cpu();
        runs_ += batch_.expected.size();
        signals_ += std::ranges::count_if(batch_.expected, [](const Snapshot& result) { return result.signal != 0; });
        settings_.record.empty() ? check_each_mode() : batch_.save(settings_.record / std::to_string(batches_));
        batch_ = {};
        ++batches_;
    }

    const Settings& settings_;
    std::string folder_ = "/tmp/transom-differential-XXXXXX";
    const std::string runner_ = settings_.replay.empty() ? RUNNER_PATH + (is_32_bit ? "_" + settings_.code[0] : "")
                                                         : (settings_.replay / "runner").string();
    Batch batch_;
    u64 batches_ = 0;
    std::set<u64> failed_cases_;
    u64 number_ = 0;
    u64 runs_ = 0;
    u64 signals_ = 0;
    std::map<std::string, Failure> failures_;
};

void generate(const Settings& settings, Session& session) {
    const std::vector<Form> all = all_forms();
    const std::vector<const Form*> chosen = choose_forms(settings, all);
    const Repertoire repertoire(chosen, all);
    std::printf("%zu instruction forms\n", chosen.size());
    for (const Form* form : chosen)
        for (u64 i = 0; i < settings.variants; ++i)
            session.add([&](Random& random, Placement placement) { return single_case(random, placement, *form); });
    for (u64 i = 0; i < settings.sequences && !repertoire.empty(); ++i)
        session.add([&](Random& random, Placement placement) { return sequence_case(random, placement, repertoire); });
}

bool can_be_oracle() {
#ifdef __x86_64__
    return __builtin_cpu_supports("x86-64-v3") && __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
#else
    return false;
#endif
}

int test(const Settings& settings) {
    if (settings.replay.empty() && !can_be_oracle()) {
        std::puts("This CPU lacks instructions that the test compares with it: use --replay.");
        return skipped_status;
    }
    Session session(settings);
    settings.replay.empty() ? generate(settings, session) : session.replay();
    return session.finish() ? 0 : 1;
}

}  // namespace
}  // namespace transom::differential

int main(int count, char** arguments) try {
    return transom::differential::test(transom::differential::parse(count, arguments));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
