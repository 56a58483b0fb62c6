#include "plugin/compat/glslang_library/linked_program.hpp"

#include <cstdio>

#include "compiler/compat/spirv_listing.hpp"
#include "plugin/compat/glslang_library/settings.hpp"

namespace shaderkiln::libglslang {

template <typename Step>
auto LinkedProgram::logged(Log& log, Step step) {
    Compilation& compilation = session_->compilation;
    const size_t earlier = compilation.diagnostics().size();
    auto result = step(compilation);
    log.messages +=
        glslangMessages(compilation.diagnostics().subspan(earlier), compilation.sources(), placeStyleOf(messages_));
    return result;
}

CompileOptions LinkedProgram::jointOptions() const {
    for (const auto& unit : units_) unit->requireSettings();
    CompileOptions joint = units_.front()->options;
    for (const auto& unit : std::span(units_).subspan(1)) {
        CompileOptions own = unit->options;
        for (bool CompileOptions::*flag : {&CompileOptions::downgradesErrors, &CompileOptions::autoMapLocations,
                                           &CompileOptions::autoMapBindings, &CompileOptions::bindingsPerClass,
                                           &CompileOptions::hlslResourceClasses, &CompileOptions::combineSamplers}) {
            joint.*flag |= own.*flag;
        }
        // Each of these two names its stage.
        joint.bindingShifts.insert(joint.bindingShifts.end(), own.bindingShifts.begin(), own.bindingShifts.end());
        joint.defaultSets.merge(own.defaultSets);
        joint.uniformLocations.merge(own.uniformLocations);
        if (!joint.relaxedRules.enabled) joint.relaxedRules = own.relaxedRules;
        joint.relaxedRules.storageByBlock.merge(own.relaxedRules.storageByBlock);
    }
    applyLinkMessages(joint, messages_);
    return joint;
}

void LinkedProgram::readUnits() {
    for (const auto& unit : units_) {
        if (!unit->isParsed) fail("a {} shader has not been parsed without errors", describe(stageOf(unit->stage)));
        if (unit->options.target.api != units_.front()->options.target.api)
            fail("the shaders of a program must be parsed for the same API");
    }
    if (units_.size() == 1) session_ = std::move(units_.front()->parsed);
    if (session_) return;
    session_ = std::make_unique<Session>(jointOptions());
    for (const auto& unit : units_) {
        if (!unit->addTo(*session_, nullptr))
            fail("a {} shader has been given settings after parsing that make it wrong",
                 describe(stageOf(unit->stage)));
    }
}

std::shared_ptr<LinkedProgram> LinkedProgram::link(Units units, EShMessages messages, Log& log) {
    auto program = std::make_shared<LinkedProgram>();
    program->units_ = std::move(units);
    program->messages_ = messages;
    program->readUnits();
    const bool succeeded = program->logged(log, [&](Compilation& compilation) {
        compilation.options() = program->jointOptions();
        const std::vector<Stage> stages = compilation.stages();
        const bool isLinked = compilation.link(stages.size() > 1 ? StageMatching::Program : StageMatching::Separate);
        for (const Stage stage : stages) log.debug += (messages & EShMsgAST) ? compilation.dumpStage(stage) : "";
        return isLinked;
    });
    return succeeded ? program : nullptr;
}

void LinkedProgram::map(bool acrossStages) {
    if (mapping_ == Mapping::Done) return;
    if (std::exchange(mapping_, Mapping::Begun) == Mapping::Begun) throw std::bad_alloc();
    Compilation& compilation = session_->compilation;
    compilation.options() = jointOptions();
    compilation.options().bindsLikeGlslang = !acrossStages;
    compilation.map();
    mapping_ = Mapping::Done;
}

std::optional<std::vector<uint32_t>> LinkedProgram::generate(const Unit& unit, const glslang::SpvOptions& wanted,
                                                             Log& log) {
    unit.requireSettings();
    if (mapping_ == Mapping::Begun) throw std::bad_alloc();
    if (!unit.options.target.isSpirv())
        fail("the shader was not parsed for SPIR-V; pass EShMsgSpvRules, or call setEnvTarget");
    return logged(log, [&](Compilation& compilation) {
        CompileOptions& options = compilation.options() = unit.options;
        applyLinkMessages(options, messages_);
        applySpvOptions(options, wanted, (unit.messages & EShMsgDebugInfo) != 0);
        return compilation.generateSpirv(stageOf(unit.stage));
    });
}

ActiveInterface LinkedProgram::queryInterface(const QueryOptions& options) const {
    return session_->compilation.queryInterface(options);
}

bool Intermediate::generate(const glslang::SpvOptions& wanted, std::vector<unsigned>& module, Log& log) const noexcept {
    return log.guard([&] {
        if (!program) program = LinkedProgram::link({unit}, unit->messages, log);
        if (!program) return false;
        const std::optional<std::vector<uint32_t>> words = program->generate(*unit, wanted, log);
        if (!words) return false;
        if (wanted.disassemble) std::fputs(listSpirv(*words).c_str(), stdout);
        module.insert(module.end(), words->begin(), words->end());
        return true;
    });
}

}  // namespace shaderkiln::libglslang
