#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

/// What two compilers' modules must agree on, as one line that depends neither on ids nor on order. It needs only the
/// standard library, so that a program can be built with it against either compiler.
class ModuleSummary {
public:
    explicit ModuleSummary(const std::vector<uint32_t>& module) {
        constexpr size_t headerWords = 5;
        facts_.insert("1." + std::to_string(module.at(1) >> 8U & 0xFFU));
        for (size_t at = headerWords; at < module.size(); at += module[at] >> 16U) {
            const auto first = module.begin() + static_cast<std::ptrdiff_t>(at);
            read(static_cast<Op>(*first & 0xFFFFU), {first + 1, first + (*first >> 16U)});
        }
        if (functions_ != 1) facts_.insert(std::to_string(functions_) + " functions");
    }

    std::string text() const {
        std::string text;
        for (const std::string& fact : facts_) text += (text.empty() ? "" : "; ") + fact;
        return text;
    }

private:
    using Words = std::vector<uint32_t>;

    // clang-format off
    enum class Op : uint16_t {
        Name = 5, Line = 8, ExtInstImport = 11, ExtInst = 12, EntryPoint = 15, ExecutionMode = 16, TypeImage = 25,
        TypeSampler = 26, TypeSampledImage = 27, TypeArray = 28, TypeStruct = 30, TypePointer = 32, Function = 54,
        Variable = 59, Decorate = 71, MemberDecorate = 72, FNegate = 127, Kill = 252, ModuleProcessed = 330,
        TerminateInvocation = 4416, Demote = 5380,
    };
    enum Decoration : uint8_t { Location = 30, Binding = 33, DescriptorSet = 34, Offset = 35, Linkage = 41 };
    // clang-format on

    static std::string textAt(const Words& words, size_t index) {
        return reinterpret_cast<const char*>(&words.at(index));
    }

    std::string decoration(uint32_t id, Decoration kind) {
        const auto found = decorations_.find({id, kind});
        return found == decorations_.end() ? "" : std::to_string(found->second);
    }

    void addStruct(const Words& words) {
        std::string offsets;
        for (size_t member = 0; member + 1 < words.size(); ++member) {
            const auto offset = offsets_.find({words[0], member});
            if (offset == offsets_.end()) return;
            offsets += (member == 0 ? "" : " ") + std::to_string(offset->second) + types_[words[member + 1]];
        }
        types_[words[0]] = '{' + offsets + '}';
    }

    void addVariable(uint32_t type, uint32_t id, uint32_t storage) {
        constexpr uint32_t input = 1, output = 3, pushConstant = 9;
        const std::string location = decoration(id, Location);
        const std::string binding = decoration(id, Binding);
        if (location.empty() && binding.empty() && storage != pushConstant) return;
        std::string fact = storage == input          ? "in "
                           : storage == output       ? "out "
                           : storage == pushConstant ? "push "
                                                     : "";
        fact += names_[id] + types_[type];
        if (!location.empty()) fact += " at " + location;
        if (!binding.empty()) fact += ' ' + decoration(id, DescriptorSet) + '.' + binding;
        facts_.insert(fact);
    }

    void read(Op op, const Words& words) {
        constexpr uint32_t nMax = 80;
        switch (op) {
            case Op::Name: names_[words[0]] = textAt(words, 1); break;
            case Op::EntryPoint: facts_.insert(textAt(words, 2) + " model " + std::to_string(words[0])); break;
            case Op::ExecutionMode: facts_.insert("mode " + std::to_string(words[1])); break;
            case Op::ExtInstImport:
                note(textAt(words, 1).starts_with("NonSemantic.Shader.DebugInfo"), "described");
                break;
            case Op::ExtInst: note(words[3] == nMax, "NMax"); break;
            case Op::ModuleProcessed: note(true, '"' + textAt(words, 0) + '"'); break;
            case Op::Line: note(true, "lines"); break;
            case Op::FNegate: note(true, "negates"); break;
            case Op::Kill: note(true, "kills"); break;
            case Op::TerminateInvocation: note(true, "terminates"); break;
            case Op::Demote: note(true, "demotes"); break;
            case Op::Function: ++functions_; break;
            case Op::TypeImage: types_[words[0]] = ":image"; break;
            case Op::TypeSampler: types_[words[0]] = ":sampler"; break;
            case Op::TypeSampledImage: types_[words[0]] = ":combined"; break;
            case Op::TypeArray: types_[words[0]] = types_[words[1]] + "[]"; break;
            case Op::TypePointer: types_[words[0]] = types_[words[2]]; break;
            case Op::TypeStruct: addStruct(words); break;
            case Op::Variable: addVariable(words[0], words[1], words[2]); break;
            case Op::MemberDecorate:
                if (words[2] == Offset) offsets_[{words[0], words[1]}] = words[3];
                break;
            case Op::Decorate:
                if (words[1] == Linkage) note(true, "exports " + textAt(words, 2));
                if (words.size() == 3) decorations_[{words[0], words[1]}] = words[2];
                break;
        }
    }

    void note(bool holds, const std::string& fact) {
        if (holds && !facts_.contains(fact)) facts_.insert(fact);
    }

    std::multiset<std::string> facts_;
    std::map<uint32_t, std::string> names_;
    std::map<uint32_t, std::string> types_;
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> decorations_;
    std::map<std::pair<uint32_t, size_t>, uint32_t> offsets_;
    int functions_ = 0;
};
