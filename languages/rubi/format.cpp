#include "rubi/format.h"

#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace languages::rubi {
namespace {

constexpr Word widest_field = 1'000'000;

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

class Formatter {
public:
    Formatter(std::string_view pattern, std::span<const Argument> arguments) : rest_(pattern), arguments_(arguments) {}

    std::string run(const std::function<std::string_view(Word, std::size_t)>& text_at) {
        while (!rest_.empty()) {
            if (!accept('%')) {
                output_ += take();
                continue;
            }
            read_modifiers();
            if (rest_.empty()) throw FormatError("the format ends in the middle of a conversion");
            const char letter = take();
            if (letter == '%') {
                output_ += '%';
            } else if (is_among(letter, "diuxXoc")) {
                print(letter, next<Word>(letter));
            } else if (letter == 'p') {
                flags_ += '#';
                print('x', next<Word>(letter));
            } else if (letter == 's') {
                print(letter, std::string(text_at(next<Word>(letter), precision_ < 0 ? SIZE_MAX : precision_)).c_str());
            } else if (is_among(letter, "fFeEgGaA")) {
                const double number = next<double>(letter);
                print(letter, std::isnan(number) ? std::fabs(number) : number);  // Hosts differ in a NaN's sign.
            } else {
                throw FormatError(std::string("the format has the unsupported conversion '%") +
                                  (std::isprint(static_cast<unsigned char>(letter)) ? letter : '?') + "'");
            }
        }
        return std::move(output_);
    }

private:
    char take() {
        const char first = rest_[0];
        rest_.remove_prefix(1);
        return first;
    }
    bool at(std::string_view letters) const { return !rest_.empty() && is_among(rest_[0], letters); }
    bool accept(char letter) { return rest_.starts_with(letter) && (take(), true); }

    template <typename Wanted>
    Wanted next(char letter) {
        const auto error = [&](const char* cause) {
            return FormatError(std::string("the format's '%") + letter + cause);
        };
        if (arguments_.empty()) throw error("' has no value");
        const Wanted* const value = std::get_if<Wanted>(arguments_.data());
        if (!value) throw error(std::is_same_v<Wanted, Word> ? "' is given a double" : "' needs a double");
        arguments_ = arguments_.subspan(1);
        return *value;
    }

    Word read_size() {
        const bool is_argument = accept('*');
        Word size = is_argument ? next<Word>('*') : 0;
        while (!is_argument && at("0123456789") && size <= widest_field) size = 10 * size + (take() - '0');
        if (size > widest_field || size < -widest_field)
            throw FormatError("the format has a width or precision over 1000000");
        return size;
    }

    // A long is a word too.
    void read_modifiers() {
        for (flags_ = "%"; at("-+ #0");) flags_ += take();
        width_ = read_size();
        precision_ = accept('.') ? read_size() : -1;
        length_ = !accept('h') ? "" : accept('h') ? "hh" : "h";
        if (length_.empty() && at("lzt")) take();
    }

    void print(char letter, auto value) {
        const std::string conversion = flags_ + "*.*" + (is_among(letter, "diuxXo") ? length_ : "") + letter;
        char* text = nullptr;
        const int size = asprintf(&text, conversion.c_str(), width_, precision_, value);
        if (size < 0) throw FormatError("there is no memory for the format's text");
        output_.append(text, size);
        std::free(text);
    }

    std::string_view rest_;
    std::span<const Argument> arguments_;
    std::string output_;
    // Of the current conversion.
    std::string flags_;
    Word width_ = 0;
    Word precision_ = -1;
    std::string length_;
};

}  // namespace

std::string apply_format(std::string_view pattern, std::span<const Argument> arguments,
                         const std::function<std::string_view(Word, std::size_t)>& text_at) {
    return Formatter(pattern, arguments).run(text_at);
}

}  // namespace languages::rubi
