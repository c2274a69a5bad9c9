#pragma once

#include "memory/code_source.h"

namespace transom {

// Guest memory for an engine with one task: all that can be read can be executed.
class PlainCode final : public memory::CodeSource {
public:
    explicit PlainCode(memory::CodePage::Kind kind = memory::CodePage::Kind::Watched) : kind_(kind) {}

    void report_change(u64 start, u64 end) { observer_->code_changed(start, end); }

    void lock() override {}
    void unlock() override {}
    memory::CodePage watch_code(u64) override { return {kind_}; }
    void set_observer(memory::CodeObserver* observer) override { observer_ = observer; }
    void synchronize_code() override {}

private:
    memory::CodePage::Kind kind_;
    memory::CodeObserver* observer_ = nullptr;
};

}  // namespace transom
