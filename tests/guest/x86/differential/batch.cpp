#include "batch.h"

#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace transom::differential {
namespace {

// Writes items to a file, or reads them back, so that one list of members serves both ways.
template <bool reads>
class Archive {
public:
    explicit Archive(const std::string& path)
        : path_(path), file_(path, std::ios::binary | (reads ? std::ios::in : std::ios::out)) {}

    void transfer(Batch& batch) {
        u64 version = format_version;
        transfer(version);
        require(version == format_version);
        transfer_each(batch.cases, batch.code, batch.starts, batch.expected);
        require(reads || file_.flush());
        require(!batch.cases.empty() && batch.starts.size() == batch.expected.size());
    }

private:
    static constexpr u64 format_version = 0x7836'3864'0003;

    void require(bool condition) const {
        if (!condition) throw std::runtime_error((reads ? "cannot read a batch from " : "cannot write ") + path_);
    }

    void transfer_each(auto&... items) { (transfer(items), ...); }

    void transfer(Case& item) {
        transfer_each(item.number, item.address, item.code, item.title, item.operands, item.points, item.precision,
                      item.intel_difference, item.unspecified_bits);
    }

    template <typename Key, typename Value>
    void transfer(std::map<Key, Value>& items) {
        std::vector<std::pair<Key, Value>> pairs(items.begin(), items.end());
        transfer(pairs);
        items.insert(pairs.begin(), pairs.end());
    }

    template <typename Item>
    void transfer(Item& item) {
        if constexpr (std::is_trivially_copyable_v<Item>) {
            char* const bytes = reinterpret_cast<char*>(&item);
            require(reads ? file_.read(bytes, sizeof item).good() : file_.write(bytes, sizeof item).good());
        } else if constexpr (requires { item.second; }) {
            transfer_each(item.first, item.second);
        } else {
            u64 count = item.size();
            transfer(count);
            require(count <= limit_);
            item.resize(count);
            for (auto& element : item) transfer(element);
        }
    }

    const std::string path_;
    std::fstream file_;
    const u64 limit_ = reads ? std::filesystem::file_size(path_) : UINT64_MAX;
};

}  // namespace

void Batch::save(const std::string& path) { Archive<false>(path).transfer(*this); }
void Batch::load(const std::string& path) { Archive<true>(path).transfer(*this); }

}  // namespace transom::differential
