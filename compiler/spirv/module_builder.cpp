#include "compiler/spirv/module_builder.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "compiler/lang/spirv_format.hpp"

namespace shaderkiln::spirv {
namespace {

/// Khronos reserves 0 for tools that have no number of their own.
constexpr uint32_t generatorId = 0;

const lang::EnumerantInfo* infoOf(Capability capability) {
    return lang::findEnumerant(spv::OperandKind::Capability, static_cast<uint32_t>(capability));
}

bool implies(Capability declared, Capability wanted) {
    const lang::EnumerantInfo* info = infoOf(declared);
    return declared == wanted ||
           (info != nullptr && std::ranges::any_of(info->requirement.capabilities,
                                                   [&](Capability next) { return implies(next, wanted); }));
}

}  // namespace

Operands withString(Operands operands, std::string_view text) {
    // SPIR-V §2.2.1: the first NUL ends a literal string, so what followed would be read as further operands.
    text = text.substr(0, text.find('\0'));
    const size_t count = text.size() / sizeof(Operand) + 1;
    Operand* words = operands.extend(count);
    words[count - 1] = 0U;
    text.copy(reinterpret_cast<char*>(words), text.size());
    return operands;
}

Operands concatenate(Operands first, const Operands& second) {
    first.append(second);
    return first;
}

void ModuleBuilder::admit(Op op, size_t wordCount) {
    if (wordCount > spv::mostWordsInInstruction) {
        diagnostics_.fatal(loc_, Diag::SpirvLimit, "this needs an instruction of {} words, and SPIR-V allows {}",
                           wordCount, spv::mostWordsInInstruction);
    }
    if (nextId_ > spv::highestBound)
        diagnostics_.fatal(loc_, Diag::SpirvLimit, "the module needs more than {} ids", spv::highestBound);
    usedOps_[static_cast<uint16_t>(op)] = true;
    if (const lang::InstructionInfo* info = lang::findInstruction(op)) demand(info->requirement, info->name.view());
}

Id ModuleBuilder::declare(Op op, Id type, const Operands& operands) {
    const Id id = newId();
    if (type != 0) {
        append(section(Section::Globals), op, {type, id}, operands);
    } else {
        append(section(Section::Globals), op, {id}, operands);
    }
    return id;
}

Id ModuleBuilder::share(Op op, Id type, const Operands& operands, uint32_t variant) {
    Id& id = shared_.find({static_cast<uint32_t>(op), type, variant}, operands);
    if (id == 0) id = declare(op, type, operands);
    return id;
}

Id ModuleBuilder::import(std::string_view instructionSet, Id reserved) {
    const auto known = imports_.find(instructionSet);
    if (known != imports_.end() && reserved == 0) return known->second;
    const Id id = imports_[std::string(instructionSet)] = reserved != 0 ? reserved : newId();
    append(Section::Imports, Op::ExtInstImport, withString({id}, instructionSet));
    if (instructionSet.starts_with("NonSemantic.") && !target_.hasSpirv(6))
        requireExtension("SPV_KHR_non_semantic_info");
    return id;
}

Id ModuleBuilder::string(std::string_view text) {
    Id& id = strings_[std::string(text)];
    if (id == 0) append(Section::Sources, Op::String, withString({id = newId()}, text));
    return id;
}

void ModuleBuilder::decorate(Id id, Decoration decoration, const Operands& operands) {
    if (operands.empty() && !plainDecorations_.emplace(id, decoration).second) return;
    use(spv::OperandKind::Decoration, decoration);
    append(section(Section::Decorations), Op::Decorate, {id, decoration}, operands);
}

void ModuleBuilder::decorateMember(Id id, uint32_t member, Decoration decoration, const Operands& operands) {
    use(spv::OperandKind::Decoration, decoration);
    append(section(Section::Decorations), Op::MemberDecorate, {id, member, decoration}, operands);
}

void ModuleBuilder::requireExtension(std::string_view extension) {
    if (extensions_.emplace(extension).second && origins_) origins_->extensions.emplace(extension, loc_);
}

void ModuleBuilder::require(Capability capability) {
    if (origins_) origins_->capabilities.emplace(capability, loc_);
    const lang::EnumerantInfo* info = capabilities_.insert(capability).second ? infoOf(capability) : nullptr;
    if (info) meetVersion({&info->requirement, info->name.view(), loc_});
}

void ModuleBuilder::require(const lang::Needs& needs) {
    for (const Capability capability : needs.capabilities) require(capability);
    for (const lang::Text extension : needs.extensions) requireExtension(extension.view());
}

void ModuleBuilder::use(spv::OperandKind kind, Operand enumerant) {
    const uint64_t key = (uint64_t{indexOf(kind)} + 1) << 32U | enumerant.value;
    if (std::exchange(recentUses_[(enumerant.value + 7 * indexOf(kind)) % recentUses_.size()], key) == key) return;
    if (const lang::EnumerantInfo* info = lang::findEnumerant(kind, enumerant.value))
        demand(info->requirement, info->name.view());
}

void ModuleBuilder::demand(const lang::Requirement& requirement, std::string_view name) {
    // A capability brings the extension that goes with it, but every stage implies these two.
    const auto isBasic = [](Capability capability) {
        return capability == Capability::Shader || capability == Capability::Matrix;
    };
    if (requirement.capabilities.empty() || std::ranges::any_of(requirement.capabilities, isBasic)) {
        meetVersion({&requirement, name, loc_});
    } else if (requirement.capabilities.size() > 1) {
        capabilityChoices_.push_back({&requirement, name, loc_});
    } else {
        require(requirement.capabilities[0]);
    }
}

void ModuleBuilder::meetVersion(const Demand& demand) {
    const lang::Requirement& requirement = *demand.requirement;
    if (target_.hasSpirv(requirement.coreSince)) return;
    if (requirement.extensions.size() == 1) {
        requireExtension(requirement.extensions[0].view());
    } else if (!requirement.extensions.empty()) {
        extensionChoices_.push_back(requirement.extensions);
    } else if (requirement.coreSince != lang::Requirement::neverCore) {
        diagnostics_.error(demand.loc, Diag::Unavailable, "{} needs SPIR-V 1.{}; choose a newer --target-env",
                           demand.name, requirement.coreSince);
    }
}

bool ModuleBuilder::isImplied(Capability wanted) const {
    return std::ranges::any_of(capabilities_, [&](Capability declared) { return implies(declared, wanted); });
}

std::vector<uint32_t> ModuleBuilder::finish() {
    for (const Demand& choice : std::exchange(capabilityChoices_, {})) {
        const lang::Run<Capability> options = choice.requirement->capabilities;
        loc_ = choice.loc;
        if (std::ranges::none_of(options, [&](Capability option) { return isImplied(option); })) require(options[0]);
    }
    const auto isDeclared = [&](lang::Text name) { return extensions_.contains(std::string(name.view())); };
    for (const lang::Run<lang::Text> options : extensionChoices_) {
        if (std::ranges::any_of(options, isDeclared)) continue;
        const auto* preferred = std::ranges::find_first_of(options, preferred_, {}, &lang::Text::view);
        requireExtension((preferred != options.end() ? *preferred : options[0]).view());
    }
    if (!target_.hasSpirv(3) && isImplied(Capability::GroupNonUniform)) require(Capability::GroupNonUniform);

    Words needs;
    for (const Capability capability : capabilities_) append(needs, Op::Capability, {capability});
    for (const std::string& extension : extensions_) append(needs, Op::Extension, withString({}, extension));
    std::vector<uint32_t> module = {spv::magicNumber, Target::wordOfSpirv(target_.spirv), generatorId, nextId_, 0};
    module.reserve(std::transform_reduce(sections_.begin(), sections_.end(), module.size() + needs.size(), std::plus(),
                                         std::mem_fn(&Words::size)));
    const auto add = [&](std::span<const uint32_t> words) { module.insert(module.end(), words.begin(), words.end()); };
    add(needs.view());
    for (const Words& words : sections_) add(words.view());
    return module;
}

}  // namespace shaderkiln::spirv
