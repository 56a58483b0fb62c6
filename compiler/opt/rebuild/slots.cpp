#include "compiler/opt/rebuild/slots.hpp"

#include <utility>

namespace shaderkiln::opt {

Slot Slots::add(Kind kind) {
    return slots_.add({.kind = kind, .serial = serial_});
}

void Slots::write(Slot slot, Id value) {
    Entry& entry = slots_[slot];
    if (entry.value == value) return;
    if (entry.serial != serial_) log_.push_back({slot, entry.value, std::exchange(entry.serial, serial_)});
    entry.value = module_[value].op == Op::Undef ? none : value;
}

Slots::Mark Slots::mark() {
    return {log_.size(), end(), std::exchange(serial_, ++latestSerial_)};
}

void Slots::undo(const Mark& mark) {
    for (; log_.size() > mark.logged; log_.pop_back()) {
        Entry& entry = slots_[log_.back().slot];
        entry.value = log_.back().oldValue;
        entry.serial = log_.back().oldSerial;
    }
}

void Slots::release(const Mark& mark) {
    serial_ = mark.outerSerial;
    size_t kept = mark.logged;
    for (const Change change : std::span(log_).subspan(mark.logged)) {
        slots_[change.slot].serial = serial_;
        if (change.oldSerial != serial_ && change.slot < mark.end) log_[kept++] = change;
    }
    log_.resize(kept);
}

}  // namespace shaderkiln::opt
