#include "tests/compiler/interpreter.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>

#include "compiler/lang/generated/spirv.hpp"
#include "compiler/lang/spirv_format.hpp"

namespace shaderkiln::tests {
namespace {

using spv::Op;
using Words = std::span<const uint32_t>;

/// A scalar, a composite or a pointer. Assigning one of the same type moves no part, so pointers stay good.
struct Datum {
    uint32_t word = 0;
    std::vector<Datum> parts;
    Datum* place = nullptr;
};

struct TookTooLong {};

template <typename Visit>
void forEachWord(Datum& datum, Visit visit) {
    if (datum.parts.empty()) visit(datum.word);
    for (Datum& part : datum.parts) forEachWord(part, visit);
}

uint32_t applyToWords(Op op, uint32_t a, uint32_t b) {
    const auto x = static_cast<int32_t>(a);
    const auto y = static_cast<int32_t>(b);
    // clang-format off
    switch (op) {
        case Op::Bitcast: return a;
        case Op::SNegate: return 0 - a;
        case Op::Not: return ~a;
        case Op::LogicalNot: return a ^ 1U;
        case Op::IAdd: return a + b;
        case Op::ISub: return a - b;
        case Op::IMul: return a * b;
        case Op::SDiv: return y > 0 ? static_cast<uint32_t>(x / y) : throw std::runtime_error("a bad divisor");
        case Op::ShiftLeftLogical: return a << (b & 31U);
        case Op::ShiftRightLogical: return a >> (b & 31U);
        case Op::ShiftRightArithmetic: return static_cast<uint32_t>(x >> (b & 31U));
        case Op::BitwiseAnd: case Op::LogicalAnd: return a & b;
        case Op::BitwiseOr: case Op::LogicalOr: return a | b;
        case Op::BitwiseXor: case Op::LogicalNotEqual: return a ^ b;
        case Op::IEqual: case Op::LogicalEqual: return a == b;
        case Op::INotEqual: return a != b;
        case Op::SLessThan: return x < y;
        case Op::SLessThanEqual: return x <= y;
        case Op::SGreaterThan: return x > y;
        case Op::SGreaterThanEqual: return x >= y;
        case Op::ULessThan: return a < b;
        case Op::UGreaterThanEqual: return a >= b;
        default: throw std::runtime_error("cannot interpret opcode " + std::to_string(static_cast<uint32_t>(op)));
    }
    // clang-format on
}

Datum applyToComponents(Op op, const Datum& left, const Datum& right) {
    if (left.parts.empty()) return {applyToWords(op, left.word, right.word)};
    Datum result;
    for (size_t index = 0; index < left.parts.size(); ++index)
        result.parts.push_back(applyToComponents(op, left.parts[index], right.parts[index]));
    return result;
}

Datum& partAt(Datum& whole, Words path) {
    return path.empty() ? whole : partAt(whole.parts.at(path[0]), path.subspan(1));
}

class Interpreter {
public:
    explicit Interpreter(Words module);

    std::vector<uint32_t> run(uint32_t seed);

private:
    struct Instruction {
        Op op;
        Words words;
    };

    void declare(const Instruction& instruction);
    Datum newVariable(Words words, std::deque<Datum>& storage);
    Datum construct(uint32_t type, Words parts);
    Datum evaluate(Op op, uint32_t type, Words operands);
    size_t enter(uint32_t label, uint32_t from);
    uint32_t successor(const Instruction& branch);
    Datum call(uint32_t function, Words arguments);

    std::vector<Instruction> code_;
    /// By id. A type's is a value of it that is unlike any that a program computes; a pointer type's, of the pointee.
    std::vector<Datum> values_;
    std::vector<bool> isVectorType_;
    std::vector<size_t> positions_;  ///< Of functions and labels.
    std::deque<Datum> globals_;
    std::map<uint32_t, uint32_t> blocks_;  ///< By binding.
    uint32_t entryPoint_ = 0;
    int stepsLeft_ = 100'000;
};

Interpreter::Interpreter(Words module) : values_(module[3]), isVectorType_(module[3]), positions_(module[3]) {
    bool isInFunctions = false;
    for (Words rest = module.subspan(spv::headerWords); !rest.empty(); rest = rest.subspan(rest[0] >> 16U)) {
        const Instruction instruction{static_cast<Op>(rest[0] & 0xFFFFU), rest.subspan(1, (rest[0] >> 16U) - 1)};
        isInFunctions = isInFunctions || instruction.op == Op::Function;
        if (instruction.op == Op::Function) positions_[instruction.words[1]] = code_.size();
        if (instruction.op == Op::Label) positions_[instruction.words[0]] = code_.size();
        if (isInFunctions) {
            code_.push_back(instruction);
        } else {
            declare(instruction);
        }
    }
}

Datum Interpreter::newVariable(Words words, std::deque<Datum>& storage) {
    return {.place = &storage.emplace_back(values_[words.size() > 3 ? words[3] : words[0]])};
}

void Interpreter::declare(const Instruction& instruction) {
    constexpr uint32_t undefined = 0xDEADBEEF;
    const Words words = instruction.words;
    switch (instruction.op) {
        case Op::EntryPoint: entryPoint_ = words[1]; break;
        case Op::Decorate:
            if (words[1] == static_cast<uint32_t>(spv::Decoration::Binding)) blocks_[words[2]] = words[0];
            break;
        case Op::TypeBool:
        case Op::TypeInt: values_[words[0]] = {undefined}; break;
        case Op::TypeVector:
            isVectorType_[words[0]] = true;
            values_[words[0]].parts.assign(words[2], values_[words[1]]);
            break;
        case Op::TypeArray: values_[words[0]].parts.assign(values_[words[2]].word, values_[words[1]]); break;
        case Op::TypeStruct: values_[words[0]] = construct(words[0], words.subspan(1)); break;
        case Op::TypePointer: values_[words[0]] = values_[words[2]]; break;
        case Op::Undef: values_[words[1]] = values_[words[0]]; break;
        case Op::Constant: values_[words[1]] = {words[2]}; break;
        case Op::ConstantTrue: values_[words[1]] = {1}; break;
        case Op::ConstantComposite: values_[words[1]] = construct(words[0], words.subspan(2)); break;
        case Op::Variable: values_[words[1]] = newVariable(words, globals_); break;
        default: break;
    }
}

Datum Interpreter::construct(uint32_t type, Words parts) {
    Datum whole;
    for (const uint32_t id : parts) {
        const Datum& part = values_[id];
        if (isVectorType_[type] && !part.parts.empty()) {
            whole.parts.insert(whole.parts.end(), part.parts.begin(), part.parts.end());
        } else {
            whole.parts.push_back(part);
        }
    }
    return whole;
}

Datum Interpreter::evaluate(Op op, uint32_t type, Words operands) {
    if (op == Op::Undef) return values_[type];
    if (op == Op::FunctionCall) return call(operands[0], operands.subspan(1));
    Datum first = values_[operands[0]];
    Datum result;
    switch (op) {
        case Op::Load: return *first.place;
        case Op::CopyObject:
        case Op::CopyLogical: return first;
        case Op::AccessChain:
            for (const uint32_t index : operands.subspan(1)) first.place = &first.place->parts.at(values_[index].word);
            return first;
        case Op::CompositeConstruct: return construct(type, operands);
        case Op::CompositeExtract: return partAt(first, operands.subspan(1));
        case Op::CompositeInsert: partAt(result = values_[operands[1]], operands.subspan(2)) = first; return result;
        case Op::VectorExtractDynamic: return first.parts.at(values_[operands[1]].word);
        case Op::VectorInsertDynamic: first.parts.at(values_[operands[2]].word) = values_[operands[1]]; return first;
        case Op::VectorShuffle:
            first = construct(type, operands.first(2));
            for (const uint32_t index : operands.subspan(2)) result.parts.push_back(first.parts.at(index));
            return result;
        case Op::Select:
            if (first.parts.empty()) return values_[operands[first.word != 0 ? 1 : 2]];
            for (size_t index = 0; index < first.parts.size(); ++index)
                result.parts.push_back(values_[operands[first.parts[index].word != 0 ? 1 : 2]].parts[index]);
            return result;
        default: return applyToComponents(op, first, values_[operands.back()]);
    }
}

/// Gives a block's phis their values, all at once, and returns where its code starts.
size_t Interpreter::enter(uint32_t label, uint32_t from) {
    std::map<uint32_t, Datum> arriving;
    size_t position = positions_[label] + 1;
    for (; code_[position].op == Op::Phi; ++position) {
        const Words words = code_[position].words;
        for (size_t pair = 2; pair < words.size(); pair += 2) {
            if (words[pair + 1] == from) arriving[words[1]] = values_[words[pair]];
        }
    }
    for (auto& [phi, value] : arriving) values_[phi] = std::move(value);
    return position;
}

uint32_t Interpreter::successor(const Instruction& branch) {
    const Words words = branch.words;
    if (branch.op == Op::Branch) return words[0];
    if (branch.op == Op::BranchConditional) return words[values_[words[0]].word != 0 ? 1 : 2];
    for (size_t pair = 2; pair < words.size(); pair += 2) {
        if (words[pair] == values_[words[0]].word) return words[pair + 1];
    }
    return words[1];
}

Datum Interpreter::call(uint32_t function, Words arguments) {
    size_t position = positions_[function] + 1;
    for (const uint32_t argument : arguments) values_[code_[position++].words[1]] = values_[argument];
    std::deque<Datum> locals;
    uint32_t block = code_[position++].words[0];
    while (--stepsLeft_ > 0) {
        const Instruction& instruction = code_[position++];
        const Words words = instruction.words;
        switch (instruction.op) {
            case Op::Line:
            case Op::ExtInst:
            case Op::SelectionMerge:
            case Op::LoopMerge: break;
            case Op::Variable: values_[words[1]] = newVariable(words, locals); break;
            case Op::Store: *values_[words[0]].place = values_[words[1]]; break;
            case Op::Branch:
            case Op::BranchConditional:
            case Op::Switch: {
                const uint32_t next = successor(instruction);
                position = enter(next, std::exchange(block, next));
                break;
            }
            case Op::Return: return {};
            case Op::ReturnValue: return values_[words[0]];
            case Op::Unreachable: throw std::runtime_error("reached OpUnreachable");
            default: values_[words[1]] = evaluate(instruction.op, words[0], words.subspan(2));
        }
    }
    throw TookTooLong();
}

std::vector<uint32_t> Interpreter::run(uint32_t seed) {
    std::minstd_rand random(seed + 1);
    for (const auto& [binding, variable] : blocks_)
        forEachWord(*values_[variable].place, [&](uint32_t& word) { word = static_cast<uint32_t>(random() % 8) - 2; });
    call(entryPoint_, {});
    std::vector<uint32_t> words;
    for (const auto& [binding, variable] : blocks_)
        forEachWord(*values_[variable].place, [&](uint32_t& word) { words.push_back(word); });
    return words;
}

}  // namespace

std::optional<std::vector<uint32_t>> interpret(std::span<const uint32_t> module, uint32_t seed) {
    try {
        return Interpreter(module).run(seed);
    } catch (const TookTooLong&) {
        return std::nullopt;
    }
}

}  // namespace shaderkiln::tests
