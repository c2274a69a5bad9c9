// A hash map in one array. It never removes single keys, and inserting moves its values. A key is a 64-bit number, or a
// structure that begins with one and has a digest_of().
#pragma once

#include <bit>
#include <vector>

#include "support/types.h"

namespace transom {

constexpr u64 digest_of(u64 key) { return key; }

template <typename Value, typename Key = u64>
class FlatMap {
public:
    struct Bucket {
        Key key = no_key;
        Value value{};
    };
    static constexpr Key no_key{~u64{0}};

    size_t size() const { return size_; }
    // Including the empty ones, whose key is no_key.
    std::vector<Bucket>& buckets() { return buckets_; }

    Value* find(Key key) {
        if (size_ == 0) return nullptr;
        Bucket& bucket = probe(key);
        return bucket.key == no_key ? nullptr : &bucket.value;
    }

    Value& operator[](Key key) {
        if (4 * (size_ + 1) > 3 * buckets_.size()) grow();
        Bucket& bucket = probe(key);
        if (bucket.key == no_key) {
            bucket.key = key;
            ++size_;
        }
        return bucket.value;
    }

    void clear() { *this = {}; }

private:
    static constexpr size_t first_capacity = 256;

    Bucket& probe(Key key) {
        const size_t mask = buckets_.size() - 1;
        size_t index = digest_of(key) * 0x9e37'79b9'7f4a'7c15 >> std::countl_zero(mask);
        while (buckets_[index].key != key && buckets_[index].key != no_key) index = (index + 1) & mask;
        return buckets_[index];
    }

    void grow() {
        std::vector<Bucket> old(buckets_.empty() ? first_capacity : 2 * buckets_.size());
        old.swap(buckets_);
        for (Bucket& bucket : old) {
            if (bucket.key != no_key) probe(bucket.key) = std::move(bucket);
        }
    }

    std::vector<Bucket> buckets_;
    size_t size_ = 0;
};

}  // namespace transom
