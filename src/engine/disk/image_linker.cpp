#include "engine/disk/image_linker.h"

#include <algorithm>

#include "support/bits.h"
#include "support/hash.h"
#include "support/system/pages.h"

namespace transom::engine {
namespace {

using codegen::Crossing;
using codegen::Relocation;

// Holds only the end of the image, which is still being worked on.
class Output {
public:
    explicit Output(const ImageRequest& request) : request_(request) { pending_.reserve(2 * DiskImage::piece_size); }

    // The page cache's pieces are as large as the writes that made them.
    void write_huge_pages_up_to(u64 offset) {
        huge_end_ = align_down(offset, DiskImage::huge_page_size);
        if (huge_end_ != 0) pending_.reserve(DiskImage::huge_page_size + 2 * DiskImage::piece_size);
    }

    u64 size() const { return written_ + pending_.size(); }
    // Only the bytes that were appended last are there; other addresses serve as destinations.
    u8* at(u64 offset) { return reinterpret_cast<u8*>(reinterpret_cast<u64>(pending_.data()) + offset - written_); }

    void pad_to(u64 offset) {
        write_whole_pieces();
        pending_.resize(offset - written_);
    }

    template <typename T>
    DiskImage::Section append(std::span<T> items) {
        const DiskImage::Section section{static_cast<u32>(size()), static_cast<u32>(items.size())};
        const auto* const bytes = reinterpret_cast<const u8*>(items.data());
        for (u64 done = 0; done < items.size_bytes(); done += DiskImage::piece_size) {
            write_whole_pieces();
            pending_.insert(pending_.end(), bytes + done,
                            bytes + std::min(items.size_bytes(), done + DiskImage::piece_size));
        }
        return section;
    }

    bool finish(const DiskImage::Trailer& trailer) {
        append(std::span(reinterpret_cast<const u8*>(&trailer), offsetof(DiskImage::Trailer, checksum)));
        write_whole_pieces();
        const u64 checksum = pending_.empty() ? checksum_ : hash_bytes(pending_, checksum_);
        append(std::span(&checksum, 1));
        return is_good_ && size() <= DiskImage::largest_size && request_.write(pending_);
    }

private:
    void write_whole_pieces() {
        for (;;) {
            const u64 size = written_ < huge_end_ ? DiskImage::huge_page_size : DiskImage::piece_size;
            if (pending_.size() < size) return;
            for (u64 done = 0; done < size; done += DiskImage::piece_size) {
                checksum_ = hash_bytes({&pending_[done], DiskImage::piece_size}, checksum_);
            }
            is_good_ = is_good_ && request_.write({pending_.data(), size});
            pending_.erase(pending_.begin(), pending_.begin() + static_cast<i64>(size));
            written_ += size;
        }
    }

    const ImageRequest& request_;
    std::vector<u8> pending_;
    u64 written_ = 0;
    u64 huge_end_ = 0;
    u64 checksum_ = 0;
    bool is_good_ = true;
};

class Linker {
public:
    Linker(const codegen::Patcher& patcher, const ImageRequest& request)
        : patcher_(patcher), geometry_(patcher.geometry()), request_(request), output_(request) {}

    bool link() {
        choose_candidates();
        claim_entries();
        choose_regions();
        if (order_.empty()) return false;
        lay_out_code();
        lay_out_counters();
        if (!write_code()) return false;
        write_stubs();
        write_counters();
        write_translations();
        trailer_.records = output_.append(std::span(records_));
        trailer_.entries = output_.append(std::span(entries_));
        trailer_.links = output_.append(std::span(links_));
        trailer_.stub_sites = output_.append(std::span(stub_sites_));
        return output_.finish(trailer_);
    }

private:
    enum class Rank : u8 { None, Cold, HotSideEntry, Hot };
    // In the order of the layout, so that a run touches few pages of code and counters.
    enum class Fate : u8 { Hot, OftenRun, SeldomRun, NeverRun, ProfileOnly, Dropped };

    static Fate fate_of_cold(const Region& region) {
        constexpr u32 often = 24;
        const u32 count = region.entry_count();
        return count >= often ? Fate::OftenRun : count != 0 ? Fate::SeldomRun : Fate::NeverRun;
    }

    DiskImage::Entry& bucket(Key key) { return DiskImage::bucket(std::span(entries_), DiskImage::position(key)); }
    bool is_inside(const Region& region, i32 distance) const { return region.pc + distance < request_.guest_size; }

    // Null for an exit that needs a stub.
    DiskImage::Entry* destination(const Region& region, Crossing exit) {
        if (!is_inside(region, exit.pc)) return nullptr;
        DiskImage::Entry& entry = bucket(region.key_of(exit));
        return entry.code != 0 ? &entry : nullptr;
    }

    // Only one kind of guest address is the same in every run.
    bool runs_in_place(const Region& region) const {
        const Relocation::Kind varying = request_.is_fixed ? Relocation::Kind::GuestNear : Relocation::Kind::GuestFar;
        return std::ranges::none_of(region.translation->parts().relocations,
                                    [&](Relocation relocation) { return relocation.kind == varying; });
    }

    // The most that regions can add to the image.
    struct Demand {
        u64 code = 0;
        u64 all = 0;
        u64 entries = 0;
    };

    Demand with_region(Demand demand, const Region& region) const {
        const Translation& translation = *region.translation;
        const Translation::Parts parts = translation.parts();
        const u64 padding = code_start(translation.tier, 1, geometry_);
        const u64 code = region.code ? padding + parts.code.size() + parts.exits.size() * geometry_.exit_stub_size : 0;
        const u64 beside_code = code + translation.counter_count() * sizeof(i32);
        const u64 tables = sizeof(DiskImage::Record) + parts.exits.size() * sizeof(DiskImage::Link) +
                           parts.entries.size() * sizeof(DiskImage::Entry) * 4 / 3;
        return {demand.code + beside_code, demand.all + beside_code + tables + translation.bytes_without_code().size(),
                demand.entries + parts.entries.size()};
    }

    bool fits(Demand demand) const { return demand.code <= geometry_.jump_reach && demand.all <= request_.size_limit; }

    void choose_candidates() {
        const u64 overhead = lookup_miss() + 2 * host_page_size();
        Demand demand{overhead, overhead};
        for (size_t i = 0; i < request_.region_count; ++i) demand = with_region(demand, source(i));
        is_candidate_.assign(request_.region_count, fits(demand));
        if (!fits(demand)) demand = choose_most_run({overhead, overhead});
        entries_.resize(demand.entries + demand.entries / 3 + 1);
    }

    Demand choose_most_run(Demand demand) {
        for (const Fate fate : {Fate::Hot, Fate::OftenRun, Fate::SeldomRun, Fate::NeverRun}) {
            for (size_t i = 0; i < request_.region_count; ++i) {
                const Region region = source(i);
                if ((region.counters ? fate_of_cold(region) : Fate::Hot) != fate) continue;
                const Demand greater = with_region(demand, region);
                if (!fits(greater)) return demand;
                demand = greater;
                is_candidate_[i] = true;
            }
        }
        return demand;
    }

    // Until the regions are laid out, entries number them as the request does.
    void claim_entries() {
        std::vector<Rank> ranks(entries_.size());
        for (u32 number = 1; number <= request_.region_count; ++number) {
            if (!is_candidate_[number - 1]) continue;
            const Region region = source(number - 1);
            const bool is_cold = region.translation->tier == Tier::Cold;
            for (const Crossing& crossing : region.translation->parts().entries) {
                if (!region.code || !is_inside(region, crossing.pc)) continue;
                DiskImage::Entry& entry = bucket(region.key_of(crossing));
                const Rank rank = is_cold ? Rank::Cold : crossing.offset != 0 ? Rank::HotSideEntry : Rank::Hot;
                Rank& best = ranks[&entry - entries_.data()];
                if (rank < best) continue;
                best = rank;
                entry.position = DiskImage::position(region.key_of(crossing));
                entry.region = number;
            }
        }
        for (u32 number = 1; number <= request_.region_count; ++number) {
            if (!is_candidate_[number - 1]) continue;
            const Region region = source(number - 1);
            if (region.translation->tier == Tier::Cold) bucket(region.key()).cold = number;
        }
    }

    void choose_regions() {
        std::vector<Fate> fates(request_.region_count, Fate::Dropped);
        for (const DiskImage::Entry& entry : entries_) {
            if (entry.region == 0) continue;
            if (entry.cold) fates[entry.cold - 1] = Fate::ProfileOnly;
            fates[entry.region - 1] = entry.cold == entry.region ? fate_of_cold(source(entry.cold - 1)) : Fate::Hot;
        }
        std::vector<u32> numbers(request_.region_count + 1);
        for (const Fate fate : {Fate::Hot, Fate::OftenRun, Fate::SeldomRun, Fate::NeverRun, Fate::ProfileOnly}) {
            trailer_.regions_with_code = order_.size();
            for (u32 i = 0; i < fates.size(); ++i) {
                if (fates[i] != fate) continue;
                order_.push_back(i);
                numbers[i + 1] = order_.size();
            }
        }
        for (DiskImage::Entry& entry : entries_) {
            entry.region = numbers[entry.region];
            entry.cold = numbers[entry.cold];
        }
        records_.resize(order_.size());
    }

    void lay_out_code() {
        u64 end = lookup_miss() + geometry_.jump_size;
        for (u32 i = 0; i < trailer_.regions_with_code; ++i) {
            const Region region = source(order_[i]);
            const Translation::Parts parts = region.translation->parts();
            records_[i].code = code_start(region.translation->tier, end, geometry_);
            end = records_[i].code + parts.code.size();
            exit_count_ += parts.exits.size();
            if (region.translation->tier == Tier::Hot) trailer_.hot_end = end;
            if (!runs_in_place(region)) continue;
            for (const Crossing& crossing : parts.entries) {
                DiskImage::Entry& entry = bucket(region.key_of(crossing));
                if (is_inside(region, crossing.pc) && entry.region == i + 1) {
                    entry.code = records_[i].code + crossing.offset;
                }
            }
        }
        trailer_.stubs = align_up(end, geometry_.code_alignment);
    }

    void lay_out_counters() {
        u64 stub_count = 0;
        for (u32 i = 0; i < trailer_.regions_with_code; ++i) {
            const Region region = source(order_[i]);
            for (const Crossing& exit : region.translation->parts().exits) stub_count += !destination(region, exit);
        }
        stub_sites_.reserve(stub_count);
        links_.reserve(exit_count_ - stub_count);
        u64 end = trailer_.counters = align_up(stub(stub_count), host_page_size());
        for (u32 i = 0; i < records_.size(); ++i) {
            const u64 size = source(order_[i]).translation->counter_count() * sizeof(i32);
            if (size != 0) records_[i].counters = std::exchange(end, end + size);
        }
    }

    bool write_code() {
        output_.write_huge_pages_up_to(trailer_.stubs);
        output_.append(std::span(request_.runtime, geometry_.runtime_size));
        output_.pad_to(lookup_miss() + geometry_.jump_size);
        patcher_.write_lookup_miss(output_.at(lookup_miss()), output_.at(0));
        for (u32 i = 0; i < trailer_.regions_with_code; ++i) {
            const auto [region, placement] = request_.region(order_[i]);
            const Translation::Parts parts = region.translation->parts();
            const DiskImage::Record& record = records_[i];
            output_.pad_to(record.code + parts.code.size());
            u8* const code = output_.at(record.code);
            std::memcpy(code, region.code, parts.code.size());
            const u64 pc = request_.guest_start + region.pc;
            if (!patcher_.relocate(code, parts.relocations, placement, {record.code, pc, record.counters, 0})) {
                return false;
            }
            if (region.translation->tier == Tier::Hot) write_indirect_entry(record.code, pc);
            for (const Crossing& exit : parts.exits) write_exit(record.code + exit.offset, destination(region, exit));
        }
        return true;
    }

    void write_indirect_entry(u32 code, u64 pc) {
        u8* const entry = output_.at(code - geometry_.indirect_entry_size);
        patcher_.write_indirect_entry(entry, request_.is_fixed ? pc : reinterpret_cast<u64>(output_.at(pc)),
                                      !request_.is_fixed);
        patcher_.chain_indirect_entry(entry, output_.at(lookup_miss()));
    }

    void write_exit(u32 site, DiskImage::Entry* entry) {
        patcher_.patch_jump(output_.at(site), output_.at(entry ? entry->code : stub(stub_sites_.size())));
        if (!entry) return stub_sites_.push_back(site);
        links_.push_back({site, entry->incoming});
        entry->incoming = links_.size();
    }

    void write_stubs() {
        for (u64 i = 0; i < stub_sites_.size(); ++i) {
            output_.pad_to(stub(i + 1));
            patcher_.write_exit_stub(output_.at(stub(i)), output_.at(0));
        }
        output_.pad_to(trailer_.counters);
    }

    // The profile adds up over runs, but a region has to become hot within one.
    void write_counters() {
        for (u32 i = 0; i < records_.size(); ++i) {
            const Region region = source(order_[i]);
            if (!region.counters) continue;
            records_[i].entry_limit = region.entry_count() + request_.hot_threshold;
            output_.append(std::span(&request_.hot_threshold, 1));
            output_.append(std::span(region.counters, region.translation->counter_count()).subspan(1));
        }
        output_.pad_to(align_up(output_.size(), alignof(Translation)));
    }

    void write_translations() {
        for (u32 i = 0; i < records_.size(); ++i) {
            const Region region = source(order_[i]);
            records_[i].guest_offset = region.pc;
            records_[i].translation = output_.append(region.translation->bytes_without_code()).offset;
        }
    }

    Region source(size_t index) const { return request_.region(index).region; }
    u64 lookup_miss() const { return geometry_.runtime_size; }
    u64 stub(u64 index) const { return trailer_.stubs + index * geometry_.exit_stub_size; }

    const codegen::Patcher& patcher_;
    const codegen::Geometry geometry_;
    const ImageRequest& request_;
    Output output_;
    DiskImage::Trailer trailer_{request_.key, request_.guest_start};
    std::vector<bool> is_candidate_;  // For each region of the request.
    std::vector<u32> order_;          // For each record, the index of its region in the request.
    std::vector<DiskImage::Record> records_;
    std::vector<DiskImage::Entry> entries_;
    std::vector<DiskImage::Link> links_;
    std::vector<u32> stub_sites_;
    u64 exit_count_ = 0;
};

}  // namespace

bool link_image(const codegen::Patcher& patcher, const ImageRequest& request) {
    return Linker(patcher, request).link();
}

}  // namespace transom::engine
