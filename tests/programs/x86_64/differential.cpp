// Runs generated x86-64 code on the real CPU and under Transom, and compares all that it leaves behind.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>
#include <stdexcept>

#include "comparison.h"
#include "guest/x86_64/features.h"

namespace transom::differential {
namespace {

constexpr const char* usage = R"(Usage: x86_64_differential [OPTION...]
Each case is also made once more for each of its memory accesses, with that one faulting.
  --seed N        which cases to make (1)
  --variants N    instances of each instruction form (2)
  --sequences N   random sequences (1000)
  --states N      starting states for each case (4)
  --only A,B      just these mnemonics, families (integer, vector, x87), Zydis ISA sets or categories
  --skip A,B      all but these
  --modes A,B     of interpret, cold, hot and warm (all)
  --case N        just this case, whose files are kept for running it by hand
  --report N      failures to show in full, one of each kind, shortest first (10)
)";

constexpr size_t cases_per_batch = 2000;
constexpr unsigned time_limit_seconds = 10;
constexpr int skipped_status = 77;

using Words = std::vector<std::string>;

struct Settings {
    u64 seed = 1;
    u64 variants = 2;
    u64 sequences = 1000;
    u64 states = 4;
    u64 report = 10;
    u64 only_case = 0;
    Words only;
    Words skip;
    Words modes{"interpret", "cold", "hot", "warm"};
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
                                              {"--report", &settings.report},       {"--case", &settings.only_case}};
    const std::map<std::string, Words*> lists{
        {"--only", &settings.only}, {"--skip", &settings.skip}, {"--modes", &settings.modes}};
    for (int i = 1; i < count; i += 2) {
        if (i + 1 < count && numbers.contains(arguments[i]))
            *numbers.at(arguments[i]) = std::stoull(arguments[i + 1]);
        else if (i + 1 < count && lists.contains(arguments[i]))
            *lists.at(arguments[i]) = split(arguments[i + 1]);
        else
            throw std::invalid_argument(usage);
    }
    return settings;
}

std::vector<const Form*> choose_forms(const Settings& settings, std::span<const Form> all) {
    std::vector<const Form*> chosen;
    for (const Form& form : all) {
        const auto is_named = [&](const std::string& name) { return form.is_named(name); };
        if (is_available(form.example.meta.isa_set, guest::x86_64::Level::Max) && is_comparable(form.example) &&
            (settings.only.empty() || std::ranges::any_of(settings.only, is_named)) &&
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

struct Batch {
    std::vector<std::pair<u64, Case>> cases;  // With their numbers.
    std::vector<u8> code;
    std::vector<Snapshot> starts;
    std::set<u64> failed;
};

class Session {
public:
    explicit Session(const Settings& settings) : settings_(settings) {
        if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
        mkdir((folder_ + "/cache").c_str(), 0700);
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
            batch_.cases.emplace_back(number_, std::move(made));
        }
        if (batch_.cases.size() >= cases_per_batch) run_batch();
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
                    failures_.empty() ? "no difference" : "FAILED");
        if (settings_.only_case != 0)
            std::printf("%s %s %s/code <%s/starts >/dev/null\n", TRANSOM_PATH, RUNNER_PATH, folder_.c_str(),
                        folder_.c_str());
        else
            run({"rm", "-r", folder_});
        return failures_.empty();
    }

private:
    struct Failure {
        u64 count = 0;
        size_t size = SIZE_MAX;
        std::string text;
    };

    // Gives the wait status. Descriptors of -1 are left alone.
    int run(Words command, int input = -1, int output = -1) {
        std::vector<char*> arguments;
        for (std::string& word : command) arguments.push_back(word.data());
        arguments.push_back(nullptr);
        const pid_t child = fork();
        if (child == 0) {
            dup2(input, 0);
            dup2(output, 1);
            if (std::ranges::count(command, "--stats")) dup2(creat((folder_ + "/statistics").c_str(), 0600), 2);
            const rlimit limit{time_limit_seconds, time_limit_seconds};
            setrlimit(RLIMIT_CPU, &limit);
            execvp(arguments[0], arguments.data());
            _exit(127);
        }
        int status = 0;
        waitpid(child, &status, 0);
        return status;
    }

    // Appends the results for the starts that have none yet, as far as the runner gets.
    int run_runner(Words command, std::vector<Snapshot>& results) {
        command.insert(command.end(), {RUNNER_PATH, folder_ + "/code"});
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
        const auto& [number, tested] = batch_.cases[run / settings_.states];
        // One mistake tends to show in the same mode and kind of field.
        if (!batch_.failed.insert(number).second) return;
        const std::string field = difference.substr(4, difference.find_first_of(": 0123456789", 4) - 4);
        Failure& failure = failures_[tested.title + "/" + mode + "/" + field];
        ++failure.count;
        if (tested.code.size() >= failure.size) return;
        failure.size = tested.code.size();
        failure.text =
            "case " + std::to_string(number) + ", " + mode + ":\n" + describe(tested, batch_.starts[run]) + difference;
    }

    void check(const std::string& mode, const Words& command, const std::vector<Snapshot>& expected) {
        std::vector<Snapshot> actual;
        for (unsigned crashes = 0; actual.size() < expected.size() && crashes < 5; ++crashes) {
            const int status = run_runner(command, actual);
            if (actual.size() == expected.size()) break;
            fail(actual.size(), mode, "    Transom ended with wait status " + std::to_string(status) + "\n");
            do actual.push_back(expected[actual.size()]);
            while (actual.size() % settings_.states != 0);
        }
        for (size_t i = 0; i < actual.size(); ++i) {
            const std::string text =
                differences(batch_.cases[i / settings_.states].second, batch_.starts[i], expected[i], actual[i]);
            if (!text.empty()) fail(i, mode, text);
        }
    }

    Words command_for(const std::string& mode) const {
        if (mode == "warm") return {TRANSOM_PATH, "--stats", "--cache", folder_ + "/cache"};
        if (mode == "interpret") return {TRANSOM_PATH, "--cache", "off", "--interpret"};
        return {TRANSOM_PATH, "--cache", "off", "--tier", mode};
    }

    void check_that_cache_was_used() {
        const std::string label = "regions loaded from the disk cache: ";
        std::ifstream statistics(folder_ + "/statistics");
        for (std::string line; std::getline(statistics, line);)
            if (line.starts_with(label) && std::stoull(line.substr(label.size())) >= batch_.cases.size()) return;
        fail(0, "warm", "    cache: fewer regions came from it than there are cases\n");
    }

    void run_batch() {
        write_file(folder_ + "/code", batch_.code);
        write_file(folder_ + "/starts", batch_.starts);
        std::vector<Snapshot> expected;
        run_runner({}, expected);
        if (const size_t run = expected.size(); run < batch_.starts.size()) {
            throw std::logic_error("this case does not end:\n" +
                                   describe(batch_.cases[run / settings_.states].second, batch_.starts[run]));
        }
        runs_ += expected.size();
        signals_ += std::ranges::count_if(expected, [](const Snapshot& result) { return result.signal != 0; });
        for (const std::string& mode : settings_.modes) {
            if (mode == "warm") check("filling the cache", command_for(mode), expected);
            check(mode, command_for(mode), expected);
            if (mode == "warm") check_that_cache_was_used();
        }
        batch_ = {};
    }

    const Settings& settings_;
    std::string folder_ = "/tmp/transom-differential-XXXXXX";
    Batch batch_;
    u64 number_ = 0;
    u64 runs_ = 0;
    u64 signals_ = 0;
    std::map<std::string, Failure> failures_;
};

bool test(const Settings& settings) {
    const std::vector<Form> all = all_forms();
    const std::vector<const Form*> chosen = choose_forms(settings, all);
    const Repertoire repertoire(chosen, all);
    std::printf("%zu instruction forms\n", chosen.size());
    Session session(settings);
    for (const Form* form : chosen)
        for (u64 i = 0; i < settings.variants; ++i)
            session.add([&](Random& random, Placement placement) { return single_case(random, placement, *form); });
    for (u64 i = 0; i < settings.sequences && !repertoire.empty(); ++i)
        session.add([&](Random& random, Placement placement) { return sequence_case(random, placement, repertoire); });
    return session.finish();
}

}  // namespace
}  // namespace transom::differential

int main(int count, char** arguments) try {
    if (!__builtin_cpu_supports("x86-64-v3") || !__builtin_cpu_supports("aes") || !__builtin_cpu_supports("pclmul")) {
        std::puts("This CPU lacks instructions that the test compares with it.");
        return transom::differential::skipped_status;
    }
    return transom::differential::test(transom::differential::parse(count, arguments)) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
