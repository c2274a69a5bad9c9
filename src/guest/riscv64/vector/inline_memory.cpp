// Vector loads and stores.
#include "guest/riscv64/vector/inline_lifter.h"

namespace transom::guest::riscv64 {

using ir::Lane;
using ir::Value;

namespace {

// Beyond this the helper is about as quick, and far shorter.
constexpr unsigned most_single_accesses = 64;
constexpr unsigned largest_segment_run = 256;
constexpr u8 no_byte = 0x80;

// The bytes that source(n) names among those of several vectors, each half of which is looked at by itself.
Value picked_bytes(const Lanes& bytes, std::span<const Value> vectors, const auto& source) {
    Value result = ir::no_value;
    for (unsigned which = 0; which < vectors.size(); ++which) {
        const auto place = [&](unsigned n) {
            const unsigned byte = source(n % chunk_size);
            return byte / chunk_size == which ? byte % chunk_size : no_byte;
        };
        if (ir::vector_of(Lane::I8, place) == ir::splat(Lane::I8, no_byte)) continue;
        const Value part = bytes(ir::Op::vlookup, vectors[which], bytes.literal(place));
        result = result ? bytes(ir::Op::fior, result, part) : part;
    }
    return result;
}

}  // namespace

InlineLifter::Method InlineLifter::access_method() const {
    const bool is_scattered = vector_.shape == Shape::Strided || vector_.shape == Shape::Indexed;
    const Method singly = count_ * vector_.fields <= most_single_accesses ? Method::Elements : Method::Helper;
    if (vector_.shape == Shape::MaskAccess) return is_exact_ ? Method::Run : Method::Helper;
    if (is_scattered) return request_.modes.pointer_mask == 0 ? singly : Method::Helper;
    const bool stores_with_gaps = vector_.stores() && has_inactive_elements();
    if (vector_.fields > 1 && vector_.shape != Shape::WholeAccess) {
        const bool is_short = count_ * vector_.fields * widest_size_ <= largest_segment_run;
        return stores_with_gaps ? singly : is_short ? Method::Segments : Method::Helper;
    }
    if (!has_inactive_elements()) return Method::Run;
    if (!vector_.stores()) return Method::ExcessRun;
    const unsigned least_masked = ir_.host().least_masked_store;
    return least_masked != 0 && widest_size_ >= least_masked ? Method::MaskedRun : singly;
}

unsigned InlineLifter::size_read_in_excess() const {
    if (!follows(vector_.shape, Accesses) || vector_.stores()) return 0;
    const Method method = access_method();
    const unsigned size = count_ * widest_size_;
    const bool reads_excess = method == Method::ExcessRun ||
                              (method == Method::Segments && (has_inactive_elements() || size % chunk_size != 0));
    return reads_excess ? align_up(size, chunk_size) * vector_.fields : 0;
}

ir::Address InlineLifter::run_at(unsigned offset) { return {without_tag(rs1()), offset}; }

// At most 32, and in several pieces unless that is a power of two.
void InlineLifter::load_bytes(unsigned start, unsigned offset, unsigned size) {
    for (unsigned done = 0; done < size;) {
        const unsigned piece = std::bit_floor(size - done);
        const ir::Access access{.size = static_cast<u8>(piece), .ordered = true};
        const unsigned skipped = (start + done) % chunk_size;
        if (piece >= 4 && skipped == 0) {
            const Type type = piece == 4 ? Type::F32 : piece == 8 ? Type::F64 : type_for(piece);
            const Value loaded = ir_.load(type, access, run_at(offset + done));
            file_.write(start + done, piece,
                        is_vector(type) ? loaded : ir_.vector(Op::vkeep_low, ir::integer_lane(piece), {loaded}));
        } else {
            const Value loaded = ir_.load(Type::I64, access, run_at(offset + done));
            const unsigned chunk = start + done - skipped;
            file_.write(
                chunk, chunk_size,
                ir_.vector(Op::vinsert, ir::integer_lane(piece), {file_.chunk(chunk), loaded}, skipped / piece));
        }
        done += piece;
    }
}

void InlineLifter::store_bytes(Value value, unsigned offset, unsigned size) {
    for (unsigned done = 0; done < size;) {
        const unsigned piece = std::bit_floor(size - done);
        if (piece >= 4 && done == 0) {
            const Type type = piece == 4 ? Type::F32 : piece == 8 ? Type::F64 : type_for(piece);
            ir_.store(type, {}, run_at(offset), type == Type::V256 ? value : ir_.low_half(value));
        } else {
            const Value bytes = Lanes(ir_, piece, 1).extract(value, done / piece);
            ir_.store(Type::I64, {.size = static_cast<u8>(piece)}, run_at(offset + done), bytes);
        }
        done += piece;
    }
}

void InlineLifter::access_memory() {
    const Method method = access_method();
    if (method == Method::Elements) return access_elements();
    if (method == Method::Segments) return vector_.stores() ? store_segments() : load_segments();
    if (vector_.shape == Shape::MaskAccess) count_ = (count_ + 7) / 8;
    for_each_slice(widest_size_, [&](Slice slice) {
        const Lanes lanes = lanes_of(widest_size_, slice);
        const unsigned offset = slice.first * widest_size_;
        const unsigned size = slice.count * widest_size_;
        if (method == Method::ExcessRun)
            return write(destination_, slice, ir_.load(lanes.type, {.ordered = true}, run_at(offset)));
        if (!vector_.stores()) return load_bytes(destination_.start + offset, offset, size);
        const Value value = file_.read(destination_.start + offset, size);
        if (method == Method::Run) return store_bytes(value, offset, size);
        ir_.store_masked(lanes.type, {.size = static_cast<u8>(widest_size_)}, run_at(offset),
                         active_lanes_to_end(lanes, slice), value);
    });
}

// Each chunk of a field comes from as many chunks of memory as there are fields.
void InlineLifter::load_segments() {
    const unsigned size = widest_size_;
    const unsigned fields = vector_.fields;
    for_each_slice(size, [&](Slice slice) {
        const Lanes bytes = lanes_of(size, slice).of_size(1);
        const auto load_chunk = [&](unsigned n) {
            return ir_.load(Type::V128, {.ordered = true}, run_at(slice.first * size * fields + n * chunk_size));
        };
        std::vector<Value> loaded(fields);
        for (unsigned n = 0; n < fields; ++n) loaded[n] = load_chunk(n);
        for (unsigned n = 0; n < fields && bytes.type == Type::V256; ++n)
            loaded[n] = ir_.join(loaded[n], load_chunk(fields + n));
        for (unsigned field = 0; field < fields; ++field) {
            const auto source = [&](unsigned n) { return (n / size * fields + field) * size + n % size; };
            write(destination_.field(field, register_size_), slice, picked_bytes(bytes, loaded, source));
        }
    });
}

void InlineLifter::store_segments() {
    const unsigned size = widest_size_;
    const unsigned fields = vector_.fields;
    for_each_slice(size, [&](Slice slice) {
        const Lanes bytes = lanes_of(size, slice).of_size(1);
        std::vector<Value> sources(fields);
        std::vector<Value> mixed(fields);
        for (unsigned field = 0; field < fields; ++field)
            sources[field] = read(destination_.field(field, register_size_), slice);
        for (unsigned chunk = 0; chunk < fields; ++chunk) {
            mixed[chunk] = picked_bytes(bytes, sources, [&](unsigned n) {
                const unsigned element = (chunk * chunk_size + n) / size;
                return element % fields * chunk_size + element / fields * size + n % size;
            });
        }
        const unsigned total = slice.count * size * fields;
        for (unsigned n = 0; n * chunk_size < total; ++n) {
            const Value value = n < fields ? mixed[n] : ir_.upper_half(mixed[n - fields]);
            store_bytes(value, slice.first * size * fields + n * chunk_size,
                        std::min(total - n * chunk_size, chunk_size));
        }
    });
}

// An element that is not active goes to the scratch area instead.
Value InlineLifter::element_address(unsigned n, Value active) {
    Value offset = ir::no_value;
    if (vector_.shape == Shape::Indexed) {
        const unsigned byte = first_.byte_of(n);
        offset = Lanes(ir_, first_.element_size, 1)
                     .extract(file_.chunk(align_down(byte, chunk_size)), byte % chunk_size / first_.element_size);
    } else {
        offset =
            ir_.mul(vector_.shape == Shape::Strided ? Operand(rs2()) : destination_.element_size * vector_.fields, n);
    }
    const Value address = ir_.add(without_tag(rs1()), offset);
    if (!active) return address;
    const Value elsewhere = ir_.add(ir_.emit(Op::state_address, Type::I64), offsetof(State, vector.scratch));
    return ir_.select(ir_.compare(Condition::AnyBits, active, u64{1} << n), address, elsewhere);
}

// A load may overwrite its own indexes, so it writes nothing until it can no longer fault.
void InlineLifter::access_elements() {
    const unsigned size = destination_.element_size;
    const Lanes lanes(ir_, size, 1);
    const unsigned per_chunk = chunk_size / size;
    const Value active = has_inactive_elements() ? active_bits({0, count_}) : ir::no_value;
    std::vector<Value> chunks(vector_.fields * (count_ + per_chunk - 1), lanes.each(0));
    const auto chunk_for = [&](unsigned field, unsigned n) -> Value& {
        return chunks[n / per_chunk * vector_.fields + field];
    };
    for (unsigned n = 0; n < count_; ++n) {
        const Value address = element_address(n, active);
        for (unsigned field = 0; field < vector_.fields; ++field) {
            const ir::Access access{.size = static_cast<u8>(size), .ordered = !vector_.stores()};
            if (vector_.stores()) {
                const Value chunk =
                    file_.chunk(align_down(destination_.field(field, register_size_).byte_of(n), chunk_size));
                ir_.store(Type::I64, access, {address, field * size}, lanes.extract(chunk, n % per_chunk));
            } else {
                const Value element = ir_.load(Type::I64, access, {address, field * size});
                chunk_for(field, n) = lanes(Op::vinsert, chunk_for(field, n), element, {}, n % per_chunk);
            }
        }
    }
    for (unsigned field = 0; field < vector_.fields && !vector_.stores(); ++field) {
        for_each_slice(size, [&](Slice slice) {
            const Value low = chunk_for(field, slice.first);
            write(destination_.field(field, register_size_), slice,
                  slice.count > per_chunk ? ir_.join(low, chunk_for(field, slice.first + per_chunk)) : low);
        });
    }
}

}  // namespace transom::guest::riscv64
