#include "compiler/analysis/interface_layout.hpp"
#include "compiler/link/link.hpp"

namespace shaderkiln {
namespace {

bool isOwn(const Variable& variable, Storage storage) {
    return variable.qualifiers.storage == storage && variable.isVarying();
}

bool startsWith(const Varying& varying, uint32_t location, uint32_t component) {
    return varying.location == location && varying.qualifiers->layout[LayoutKey::Component] == component;
}

/// Between stages only the shape of a structure counts, as SPIR-V has it; GLSL also wants the same names.
bool sameInterfaceType(const Type& output, const Type& input, const Target& target) {
    if (sameType(output, input, TypeMatch::AcrossUnits)) return true;
    if (!target.isSpirv() || output.shape != input.shape) return false;
    if (output.isArray())
        return output.length() == input.length() && sameInterfaceType(*output.element, *input.element, target);
    return output.isRecord() &&
           std::ranges::equal(output.members(), input.members(), [&](const Member& a, const Member& b) {
               return sameInterfaceType(*a.type, *b.type, target);
           });
}

class StagePair {
public:
    StagePair(Workspace& workspace, const Shader& producer, const Shader& consumer)
        : diagnostics_(workspace.diagnostics),
          target_(workspace.options.target),
          requiresOutputs_(workspace.options.requireMatchingOutputs),
          producer_(producer),
          consumer_(consumer) {}

    void match();

private:
    void matchByLocation(const Variable& input, const Varying& varying);
    void matchByName(const Variable& input);
    void compare(const Varying& output, const Varying& input);
    void shareBuiltinSizes();

    Diagnostics& diagnostics_;
    const Target& target_;
    bool requiresOutputs_;
    const Shader& producer_;
    const Shader& consumer_;
};

void StagePair::compare(const Varying& output, const Varying& input) {
    const Type& written = *output.type;
    const Type& read = *input.type;
    // Vulkan lets a stage read the first components of a longer vector.
    const bool readsPart = target_.isVulkan() && written.isScalarOrVector() && read.isScalarOrVector() &&
                           written.scalar() == read.scalar() && read.rows() < written.rows();
    const std::string place = input.location ? formatText(" at location {}", *input.location) : "";
    const FlagSet differing =
        (output.qualifiers->flags - input.qualifiers->flags) | (input.qualifiers->flags - output.qualifiers->flags);
    FlagSet mustAgree = {Flag::Patch, Flag::PerPrimitive};
    // GLSL 4.30 §4.5 and GLSL ES 3.00 §4.3.9 want both sides to interpolate alike.
    if (!target_.isSpirv() && !consumer_.dialect.has(Feature::InterpolationMayDiffer))
        mustAgree |= {Flag::Flat, Flag::NoPerspective};

    if (!readsPart && !sameInterfaceType(written, read, target_)) {
        diagnostics_
            .error(input.loc, Diag::StageMismatch, "input '{}'{} is {}, but the {} stage writes {}", input.name, place,
                   read, describe(producer_.stage()), written)
            .note(output.loc, "written here");
    } else if (differing.hasAny(mustAgree)) {
        diagnostics_
            .error(input.loc, Diag::StageMismatch, "input '{}'{} and the {} stage's output must agree on '{}'",
                   input.name, place, describe(producer_.stage()),
                   lang::spell(lang::WordKind::Flag, (differing & mustAgree).first()))
            .note(output.loc, "written here");
    }
}

void StagePair::matchByLocation(const Variable& input, const Varying& varying) {
    const uint32_t location = varying.location.value_or(0);
    for (const Variable* output : producer_.globals) {
        if (!isOwn(*output, Storage::Out)) continue;
        for (const Varying& candidate : varyingsOf(*output, producer_.stage())) {
            if (!startsWith(candidate, location, varying.qualifiers->layout[LayoutKey::Component])) continue;
            // glslang compares only what has the same name on both sides.
            if (requiresOutputs_ || candidate.name == varying.name) compare(candidate, varying);
            return;
        }
    }
    const Variable* namesake = findProducer(producer_, input);
    if (namesake && !varyingsOf(*namesake, producer_.stage())[0].location) {
        matchByName(input);
    } else if (input.used && requiresOutputs_) {
        Diagnostic& diagnostic = diagnostics_.error(varying.loc, Diag::StageMismatch,
                                                    "input '{}' is at location {}, which the {} stage does not write",
                                                    varying.name, location, describe(producer_.stage()));
        if (namesake) diagnostic.note(namesake->loc, "an output of that name is here");
    }
}

void StagePair::matchByName(const Variable& input) {
    const Variable* output = findProducer(producer_, input);
    if (!output) {
        if (!input.used || !requiresOutputs_) return;
        diagnostics_.error(input.loc, Diag::StageMismatch, "the {} stage has no output '{}'",
                           describe(producer_.stage()), input.interfaceName());
        return;
    }
    Variable written = *output;
    Variable read = input;
    written.type = &perVertexType(*output, producer_.stage());
    read.type = &perVertexType(input, consumer_.stage());
    shareSizes(diagnostics_, written, read);
    compare({written.interfaceName(), written.loc, written.type, &written.qualifiers},
            {read.interfaceName(), read.loc, read.type, &read.qualifiers});
}

/// gl_ClipDistance and its like have the size that either stage needs.
void StagePair::shareBuiltinSizes() {
    for (const Variable* output : producer_.builtins) {
        for (const Variable* input : consumer_.builtins) {
            if (output->qualifiers.storage != Storage::Out || input->qualifiers.storage != Storage::In) continue;
            if (output->interfaceName() != input->interfaceName()) continue;
            Variable written = *output;
            Variable read = *input;
            written.type = &perVertexType(*output, producer_.stage());
            if (input->isBlock()) read.type = &input->type->innermost();
            shareSizes(diagnostics_, written, read);
        }
    }
}

void StagePair::match() {
    for (const Variable* input : consumer_.globals) {
        if (!isOwn(*input, Storage::In) || input->qualifiers.intrinsics) continue;
        const std::vector<Varying> varyings = varyingsOf(*input, consumer_.stage());
        if (!varyings[0].location) {
            matchByName(*input);
            continue;
        }
        for (const Varying& varying : varyings) matchByLocation(*input, varying);
    }
    shareBuiltinSizes();
}

/// In OpenGL a uniform is one object in all stages. In Vulkan only its binding matters, which the pipeline checks.
void matchUniforms(Diagnostics& diagnostics, const Shader& earlier, const Shader& later) {
    for (const Variable* second : later.globals) {
        const auto first = std::ranges::find_if(earlier.globals, [&](const Variable* candidate) {
            return candidate->qualifiers.isResource() && candidate->qualifiers.storage == second->qualifiers.storage &&
                   candidate->interfaceName() == second->interfaceName();
        });
        if (first == earlier.globals.end()) continue;
        std::string_view difference = sameType(*(*first)->type, *second->type, TypeMatch::AcrossUnits) ? "" : "type";
        if (difference.empty()) difference = qualifierDifference((*first)->qualifiers, second->qualifiers);
        if (difference.empty() || (difference == "precision" && !((*first)->used && second->used))) {
            shareSizes(diagnostics, **first, *second);
            continue;
        }
        diagnostics
            .error(second->loc, Diag::StageMismatch, "'{}' has another {} in the {} stage", second->interfaceName(),
                   difference, describe(earlier.stage()))
            .note((*first)->loc, "declared here");
    }
}

}  // namespace

const Variable* findProducer(const Shader& producer, const Variable& input) {
    const auto found = std::ranges::find_if(producer.globals, [&](const Variable* output) {
        return isOwn(*output, Storage::Out) && output->interfaceName() == input.interfaceName();
    });
    return found == producer.globals.end() ? nullptr : *found;
}

void matchStages(Workspace& workspace, std::span<Shader* const> stages) {
    for (size_t index = 1; index < stages.size(); ++index) {
        const Shader& shader = *stages[index];
        const Shader& previous = *stages[index - 1];
        workspace.diagnostics.setActivity(formatText("Linking {} stage", describe(shader.stage())));
        if (shader.dialect.isEs() != previous.dialect.isEs() && !workspace.options.target.isSpirv()) {
            workspace.diagnostics.error(shader.start, Diag::StageMismatch, "a program cannot mix GLSL and GLSL ES");
        }
        // What a geometry shader passes through comes from the stage before it.
        const Shader& producer = previous.passesThrough && index > 1 ? *stages[index - 2] : previous;
        if (graphicsStages.has(shader.stage())) StagePair(workspace, producer, shader).match();
        if (workspace.options.target.isVulkan()) continue;
        for (const Shader* earlier : stages.first(index)) matchUniforms(workspace.diagnostics, *earlier, shader);
    }
}

}  // namespace shaderkiln
