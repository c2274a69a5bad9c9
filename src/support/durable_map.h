// A map that, unlike std::map, is whole after every store (see support/durable.h). It never removes single keys, and
// its entries never move. They form a binary tree in which each bit of a key's hash chooses one turn.
#pragma once

#include <array>
#include <bit>
#include <functional>
#include <utility>
#include <vector>

#include "support/durable.h"

namespace transom {

template <typename Key, typename Value, typename Hash = std::hash<Key>>
class DurableMap {
public:
    using Entry = std::pair<const Key, Value>;

    DurableMap() = default;
    DurableMap(DurableMap&& other) noexcept : root_(std::exchange(other.root_, nullptr)) {}
    ~DurableMap() { clear(); }

    // `make` gives the value for a new key, and must not use this map.
    template <typename Make>
    Entry& find_or_add(const Key& key, Make make) {
        constexpr u64 golden_ratio = 0x9e3779b97f4a7c15;
        Link** place = &root_;
        for (u64 turns = Hash()(key) * golden_ratio; *place; turns = std::rotl(turns, 1)) {
            if ((*place)->entry.first == key) return (*place)->entry;
            place = &(*place)->children[turns >> 63];
        }
        Link* const added = new Link{{key, make()}};
        keep_stores_in_order();
        *place = added;
        return added->entry;
    }

    // In the order of their keys.
    std::vector<Entry*> entries() const {
        std::vector<Entry*> all;
        for (Link* link : links_from(root_)) all.push_back(&link->entry);
        std::ranges::sort(all, [](const Entry* a, const Entry* b) { return a->first < b->first; });
        return all;
    }

    void clear() {
        Link* const root = std::exchange(root_, nullptr);
        keep_stores_in_order();
        for (const Link* link : links_from(root)) delete link;
    }

private:
    struct Link {
        Entry entry;
        std::array<Link*, 2> children{};
    };

    static std::vector<Link*> links_from(Link* root) {
        std::vector<Link*> links;
        if (root) links.push_back(root);
        for (size_t i = 0; i < links.size(); ++i) {
            for (Link* child : links[i]->children) {
                if (child) links.push_back(child);
            }
        }
        return links;
    }

    Link* root_ = nullptr;
};

}  // namespace transom
