// For data that must stay usable when the task that is changing it is killed (see support/system/lifeline.h). A killed
// task's stores all take effect, so it is enough that the compiler keeps them in order.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>

#include "support/types.h"

namespace transom {

inline void keep_stores_in_order() { std::atomic_signal_fence(std::memory_order_seq_cst); }

// Replaces an object that may be half changed by a new one. Whatever it owned is lost.
template <typename T, typename... Arguments>
void abandon(T& object, Arguments&&... arguments) {
    std::construct_at(&object, std::forward<Arguments>(arguments)...);
}

// Tells whether a task was killed in the midst of a change. For std::lock_guard, under the lock of what is changed.
class ChangeMark {
public:
    void lock() { set(true); }
    void unlock() { set(false); }
    bool was_cut_short() const { return is_set_; }

private:
    void set(bool value) {
        keep_stores_in_order();
        is_set_ = value;
        keep_stores_in_order();
    }

    bool is_set_ = false;
};

// A growing array of plain items that, unlike std::vector, is whole after every store.
template <typename Item>
class DurableArray {
public:
    explicit DurableArray(size_t size = 0) : block_(Block::with_room_for(size)) {
        while (block_->size < size) push_back({});
    }
    DurableArray(const DurableArray&) = delete;
    ~DurableArray() { operator delete(block_); }

    size_t size() const { return block_->size; }
    bool empty() const { return size() == 0; }
    size_t capacity() const { return block_->capacity; }
    Item* begin() const { return block_->items(); }
    Item* end() const { return begin() + size(); }
    Item& operator[](size_t index) const { return begin()[index]; }
    Item& back() const { return end()[-1]; }

    void push_back(const Item& item) {
        if (size() == capacity()) grow();
        std::construct_at(end(), item);
        keep_stores_in_order();
        ++block_->size;
    }
    void pop_back() { --block_->size; }
    void erase_from(const Item* first) { block_->size = first - begin(); }

    // Copies the items of the array at `address` in another process, by `read(address, into, size)`.
    template <typename Reader, typename Vector>
    static bool copy_from_other(u64 address, const Reader& read, Vector& items) {
        constexpr size_t most_items = 1 << 22;
        // It moves when it grows, and then the copy must be made again.
        for (u64 block = 0, copied = 0; read(address, &block, sizeof block); copied = block) {
            if (block == copied) return block != 0;
            Block header{};
            const bool is_sane = read(block, &header, sizeof header) && header.size <= most_items;
            items.resize(is_sane ? header.size : 0);
            if (!read(block + sizeof header, items.data(), items.size() * sizeof(Item))) items.clear();
        }
        return false;
    }

private:
    static_assert(std::is_trivially_copyable_v<Item>);

    struct alignas(16) Block {
        size_t size;
        size_t capacity;

        Item* items() { return reinterpret_cast<Item*>(this + 1); }
        static Block* with_room_for(size_t size) {
            const size_t capacity = size + size / 4 + 8;
            return new (operator new(sizeof(Block) + capacity * sizeof(Item))) Block{0, capacity};  // NOLINT(*sizeof*)
        }
    };

    void grow() {
        Block* const old = block_;
        Block* const larger = Block::with_room_for(size());
        std::uninitialized_copy(begin(), end(), larger->items());
        larger->size = size();
        keep_stores_in_order();
        block_ = larger;
        keep_stores_in_order();
        operator delete(old);
    }

    Block* block_;
};

// A multiset of pointers or numbers other than zero, in which adding or removing one is a single store.
template <typename Member>
class Roster {
public:
    void add(Member member) {
        Member* const vacancy = std::ranges::find(places_, Member{});
        if (vacancy == places_.end()) return places_.push_back(member);
        *vacancy = member;
    }
    void remove(Member member) {
        Member* const place = std::ranges::find(places_, member);
        if (place != places_.end()) *place = {};
    }
    void clear() { std::ranges::fill(places_, Member{}); }
    bool contains(Member member) const { return member != Member{} && std::ranges::count(places_, member) != 0; }

    // The visitor may remove members, but not add any.
    template <typename Visitor>
    void for_each(Visitor visit) const {
        for (const Member member : places_) {
            if (member != Member{}) visit(member);
        }
    }

private:
    DurableArray<Member> places_;
};

}  // namespace transom
