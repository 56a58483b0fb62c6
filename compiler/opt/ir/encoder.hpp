#pragma once

#include <vector>

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

using Words = std::vector<uint32_t>;

/// Turns instructions into words. It numbers results as they are first mentioned, and so learns which globals are used.
class Encoder {
public:
    explicit Encoder(const Module& module) : module_(module), numbers_(module.end()) {}

    uint32_t newNumber() { return nextNumber_++; }
    uint32_t numberOf(Id id) {
        uint32_t& number = numbers_[id];
        if (number == 0) {
            number = newNumber();
            if (module_[id].has(Flag::Global)) unvisitedGlobals_.push_back(id);
        }
        return number;
    }
    /// For a handle, which is written more than once.
    void renumber(Id id) { numbers_[id] = newNumber(); }
    bool isUsed(Id id) const { return numbers_[id] != 0; }

    /// Writes an instruction of the module, and collects its name and decorations.
    void write(Words& words, Id id);
    /// Starts an instruction. Its other words are appended, and then `finish` counts them.
    size_t start(Words& words, Op op);
    void append(Words& words, std::span<const Operand> operands);
    void finish(Words& words, size_t start);
    void write(Words& words, Op op, std::initializer_list<uint32_t> numbers);
    void annotate(Id id);

    void useAll(std::span<const Operand> operands);
    /// Makes what the used globals use used too.
    void closeOverGlobals();

    uint32_t bound() const { return nextNumber_; }
    bool exceedsLimits() const;

    Words names;
    Words decorations;

private:
    const Module& module_;
    IndexedVector<Id, uint32_t> numbers_;
    uint32_t nextNumber_ = 1;
    std::vector<Id> unvisitedGlobals_;
    size_t longestInstruction_ = 0;
};

}  // namespace shaderkiln::opt
