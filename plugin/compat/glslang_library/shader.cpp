#include "plugin/base/text.hpp"
#include "plugin/compat/glslang_library/shader_state.hpp"

namespace shaderkiln::libglslang {
namespace {

/// Null without memory. The unit is a new one unless it is given.
ShaderState* newShaderState(EShLanguage stage, std::shared_ptr<Unit> unit) noexcept {
    try {
        auto state = std::make_unique<ShaderState>();
        if (!unit) {
            unit = std::make_shared<Unit>();
            unit->stage = stage;
            unit->options.isMappedLater = true;
        }
        state->intermediate.unit = std::move(unit);
        return state.release();
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

template <typename Change>
void change(ShaderState* state, Change apply) {
    if (state) state->intermediate.unit->change(apply);
}

void enable(ShaderState* state, bool CompileOptions::*option, bool value) {
    change(state, [&](CompileOptions& options) { options.*option = value; });
}

void shift(ShaderState* state, glslang::TResourceType type, unsigned base, std::optional<uint32_t> set) {
    change(state, [&](CompileOptions& options) {
        const Unit& unit = *state->intermediate.unit;
        const std::optional<ResourceClass> resources = classOf(type);
        // As in glslang, a set's shift of 0 does not override the shift for all sets.
        if (!resources || unit.stage >= EShLangCount || (set && base == 0)) return;
        options.bindingShifts.push_back({*resources, base, stageOf(unit.stage), set});
    });
}

std::string_view textOf(const char* text) {
    return text ? text : "";
}

Source joinStrings(std::span<const char* const> strings, const int* lengths, const char* const* names) {
    Source source;
    for (size_t index = 0; index < strings.size(); ++index) {
        std::string name(textOf(names ? names[index] : nullptr));
        if (index == 0) {
            source.path = std::move(name);
        } else {
            source.laterStrings.push_back({source.text.size(), std::move(name)});
        }
        const bool hasLength = strings[index] && lengths && lengths[index] >= 0;
        source.text +=
            hasLength ? std::string_view(strings[index], static_cast<size_t>(lengths[index])) : textOf(strings[index]);
    }
    return source;
}

}  // namespace

Unit& ShaderState::prepare(const glslang::TShader& shader, const Reading& reading) {
    log.messages.clear();
    intermediate.program.reset();
    // The programs that have linked an earlier source keep their unit.
    if (const Unit& earlier = *intermediate.unit; intermediate.unit.use_count() > 1)
        intermediate.unit = std::make_shared<Unit>(Unit{earlier.stage, earlier.options, earlier.lacksASetting});
    Unit& unit = *intermediate.unit;
    unit.isParsed = false;
    unit.parsed.reset();
    unit.requireSettings();
    if (!shader.sourceEntryPoint_.empty() && shader.sourceEntryPoint_ != "main")
        fail("a GLSL source's entry point is 'main'; setEntryPoint renames it in the module");

    applyReading(unit.options, reading, shader.environment_, shader.overrideVersion_);
    // Programs that name an entry point only for HLSL's sake rely on this.
    if (shader.sourceEntryPoint_.empty() || reading.isPreprocessing) unit.options.entryPointName = "main";
    unit.options.preamble = textOf(shader.preamble_);
    unit.options.exportFunctions = shader.isCompileOnly_;
    unit.messages = reading.messages;
    const size_t count = shader.strings_ ? static_cast<size_t>(std::max(shader.stringCount_, 0)) : 0;
    unit.source = joinStrings({shader.strings_, count}, shader.lengths_, shader.names_);
    unit.source.stage = stageOf(unit.stage);
    unit.source.stageIsForced = true;
    return unit;
}

}  // namespace shaderkiln::libglslang

namespace glslang {

using namespace shaderkiln;
using namespace shaderkiln::libglslang;

TShader::TShader(EShLanguage stage)
    : state_(newShaderState(stage, nullptr)), stage_(stage), intermediate_(state_ ? &state_->intermediate : nullptr) {}

TShader::TShader(const TShader& other)
    : state_(other.state_ ? newShaderState(other.stage_, other.state_->intermediate.unit) : nullptr),
      stage_(other.stage_),
      intermediate_(state_ ? &state_->intermediate : nullptr),
      strings_(other.strings_),
      lengths_(other.lengths_),
      names_(other.names_),
      stringCount_(other.stringCount_),
      preamble_(other.preamble_),
      sourceEntryPoint_(other.sourceEntryPoint_),
      overrideVersion_(other.overrideVersion_),
      environment_(other.environment_),
      isCompileOnly_(other.isCompileOnly_) {}

TShader::~TShader() {
    delete state_;
}

bool TShader::parse(const TBuiltInResource* limits, int version, EProfile profile, bool forced,
                    bool /*forwardCompatible*/, EShMessages messages, Includer& includer) {
    return state_ && state_->log.guard([&] {
        Unit& unit = state_->prepare(*this, {limits, version, profile, forced, messages});
        unit.includes.clear();
        return unit.parse(includer, state_->log);
    });
}

bool TShader::preprocess(const TBuiltInResource* limits, int version, EProfile profile, bool forced,
                         bool /*forwardCompatible*/, EShMessages messages, std::string* output, Includer& includer) {
    return state_ && state_->log.guard([&] {
        Unit& unit = state_->prepare(*this, {limits, version, profile, forced, messages, true});
        unit.includes.clear();
        std::optional<std::string> text = unit.preprocess(&includer, output != nullptr, state_->log);
        if (text && output) *output = std::move(*text);
        return text.has_value();
    });
}

const char* TShader::getInfoLog() {
    return state_ ? state_->log.text() : Log::outOfMemory;
}

const char* TShader::getInfoDebugLog() {
    return state_ ? state_->log.debug.c_str() : "";
}

void TShader::setStrings(const char* const* strings, int count) {
    setStringsWithLengths(strings, nullptr, count);
}

void TShader::setStringsWithLengths(const char* const* strings, const int* lengths, int count) {
    // Names stay for as many strings, which is how a program passes the preprocessed text under the source's name.
    setStringsWithLengthsAndNames(strings, lengths, count == stringCount_ ? names_ : nullptr, count);
}

void TShader::setStringsWithLengthsAndNames(const char* const* strings, const int* lengths, const char* const* names,
                                            int count) {
    strings_ = strings;
    lengths_ = lengths;
    names_ = names;
    stringCount_ = count;
}

void TShader::setOverrideVersion(int version) {
    overrideVersion_ = version;
}

void TShader::setEntryPoint(const char* name) {
    if (intermediate_) intermediate_->setEntryPointName(name);
}

void TShader::setSourceEntryPoint(const char* name) {
    change(state_, [&](CompileOptions&) { sourceEntryPoint_ = textOf(name); });
}

void TShader::setInvertY(bool inverts) {
    enable(state_, &CompileOptions::invertY, inverts);
}

void TShader::setNanMinMaxClamp(bool prefersNumbers) {
    enable(state_, &CompileOptions::nanClamp, prefersNumbers);
}

void TShader::setDiscardIsTerminate(bool terminates) {
    enable(state_, &CompileOptions::discardTerminates, terminates);
}

void TShader::setTextureSamplerTransformMode(EShTextureSamplerTransformMode mode) {
    enable(state_, &CompileOptions::combineSamplers, mode == EShTexSampTransUpgradeTextureRemoveSampler);
}

void TShader::setAutoMapLocations(bool assigns) {
    enable(state_, &CompileOptions::autoMapLocations, assigns);
}

void TShader::setUniformLocationBase(int first) {
    change(state_, [&](CompileOptions& options) { options.firstUniformLocation = static_cast<uint32_t>(first); });
}

void TShader::addUniformLocationOverride(const char* name, int location) {
    change(state_, [&](CompileOptions& options) { options.uniformLocations[name] = static_cast<uint32_t>(location); });
}

void TShader::setAutoMapBindings(bool assigns) {
    enable(state_, &CompileOptions::autoMapBindings, assigns);
}

void TShader::setBindingsPerResourceType() {
    enable(state_, &CompileOptions::bindingsPerClass, true);
}

void TShader::setHlslIoMapping(bool sortsLikeHlsl) {
    enable(state_, &CompileOptions::hlslResourceClasses, sortsLikeHlsl);
}

/// More than one word are about HLSL's registers.
void TShader::setResourceSetBinding(const std::vector<std::string>& words) {
    change(state_, [&](CompileOptions& options) {
        options.defaultSets.clear();
        const std::optional<uint32_t> set = words.size() == 1 ? parseInteger<uint32_t>(words[0]) : std::nullopt;
        if (set && stage_ < EShLangCount) options.defaultSets[stageOf(stage_)] = *set;
    });
}

void TShader::setShiftBinding(TResourceType type, unsigned base) {
    shift(state_, type, base, std::nullopt);
}

void TShader::setShiftBindingForSet(TResourceType type, unsigned base, unsigned set) {
    shift(state_, type, base, set);
}

// clang-format off
void TShader::setShiftCbufferBinding(unsigned base) { setShiftBinding(EResUbo, base); }
void TShader::setShiftImageBinding(unsigned base) { setShiftBinding(EResImage, base); }
void TShader::setShiftSamplerBinding(unsigned base) { setShiftBinding(EResSampler, base); }
void TShader::setShiftSsboBinding(unsigned base) { setShiftBinding(EResSsbo, base); }
void TShader::setShiftTextureBinding(unsigned base) { setShiftBinding(EResTexture, base); }
void TShader::setShiftUavBinding(unsigned base) { setShiftBinding(EResUav, base); }
void TShader::setShiftUboBinding(unsigned base) { setShiftBinding(EResUbo, base); }
// clang-format on

void TShader::setGlobalUniformBlockName(const char* name) {
    change(state_, [&](CompileOptions& options) { options.relaxedRules.uniforms.name = name; });
}

void TShader::setGlobalUniformSet(unsigned set) {
    change(state_, [&](CompileOptions& options) { options.relaxedRules.uniforms.set = set; });
}

void TShader::setGlobalUniformBinding(unsigned binding) {
    change(state_, [&](CompileOptions& options) { options.relaxedRules.uniforms.binding = binding; });
}

void TShader::setAtomicCounterBlockName(const char* name) {
    change(state_, [&](CompileOptions& options) { options.relaxedRules.counters.name = name; });
}

void TShader::setAtomicCounterBlockSet(unsigned set) {
    change(state_, [&](CompileOptions& options) { options.relaxedRules.counters.set = set; });
}

void TShader::addBlockStorageOverride(const char* blockName, TBlockStorageClass storage) {
    change(state_, [&](CompileOptions& options) {
        auto& overrides = options.relaxedRules.storageByBlock;
        switch (storage) {
            case EbsUniform: overrides[blockName] = BlockStorage::Uniform; break;
            case EbsStorageBuffer: overrides[blockName] = BlockStorage::Buffer; break;
            case EbsPushConstant: overrides[blockName] = BlockStorage::PushConstant; break;
            default: overrides.erase(blockName);
        }
    });
}

void TShader::setSourceFile(const char* path) {
    if (intermediate_) intermediate_->setSourceFile(path);
}

void TShader::addSourceText(const char* text, size_t length) {
    if (intermediate_) intermediate_->addSourceText(text, length);
}

void TShader::addProcesses(const std::vector<std::string>& processes) {
    change(state_, [&](CompileOptions& options) {
        std::ranges::copy(processes, std::back_inserter(options.debugInfo.processes));
    });
}

// These serve HLSL, or what `SpvOptions` asks for again, or glslang's own wording and tests.
void TShader::setDebugInfo(bool /*unused*/) {}
void TShader::setDxPositionW(bool /*unused*/) {}
void TShader::setEnhancedMsgs() {}
void TShader::setFlattenUniformArrays(bool /*unused*/) {}
void TShader::setNoStorageFormat(bool /*unused*/) {}
void TShader::setUniqueId(unsigned long long /*unused*/) {}

EShLanguage TIntermediate::getStage() const {
    return Intermediate::of(*this).unit->stage;
}

void TIntermediate::setEntryPointName(const char* name) {
    Intermediate::of(*this).unit->change(
        [&](CompileOptions& options) { options.entryPointName = textOf(name).empty() ? "main" : name; });
}

const std::string& TIntermediate::getEntryPointName() const {
    return Intermediate::of(*this).unit->options.entryPointName;
}

void TIntermediate::setSourceFile(const char* path) {
    if (path)
        Intermediate::of(*this).unit->change([&](CompileOptions& options) { options.debugInfo.sourcePath = path; });
}

void TIntermediate::addSourceText(const char* text, size_t length) {
    Intermediate::of(*this).unit->change([&](CompileOptions& options) {
        std::optional<std::string>& all = options.debugInfo.sourceText;
        (all ? *all : all.emplace()).append(text, length);
    });
}

}  // namespace glslang
