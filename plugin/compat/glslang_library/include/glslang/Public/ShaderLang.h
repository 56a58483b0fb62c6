#pragma once

// glslang's C++ interface, implemented by Shaderkiln for GLSL. A `TShader` is parsed, a `TProgram` links shaders, and
// `GlslangToSpv` makes a module of a stage. Each thread may have shaders and programs of its own.
//
// The classes have the layout that glslang 16.6 gives them, and write the same fields in their inline functions. The
// library has glslang's soname, so a program that was built with glslang's headers may come to load it.

#include <cstddef>
#include <cstring>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "../Include/ResourceLimits.h"
#include "../Include/visibility.h"
#include "../MachineIndependent/Versions.h"
#include "Enumerations.h"

// There is nothing to set up, so these and their namesakes below may be called at any time, or never.
extern "C" GLSLANG_EXPORT int ShInitialize();
extern "C" GLSLANG_EXPORT int ShFinalize();

namespace shaderkiln {
namespace libglslang {
struct ProgramState;
struct ShaderState;
}  // namespace libglslang
}  // namespace shaderkiln

namespace glslang {

class TIntermediate;

GLSLANG_EXPORT bool InitializeProcess();
GLSLANG_EXPORT void FinalizeProcess();

struct Version {
    int major, minor, patch;
    const char* flavor;
};

/// The release of glslang that this stands in for. The two strings name Shaderkiln's own.
GLSLANG_EXPORT Version GetVersion();
GLSLANG_EXPORT const char* GetGlslVersionString();
GLSLANG_EXPORT const char* GetEsslVersionString();
/// glslang's number in Khronos's list of generators.
GLSLANG_EXPORT int GetKhronosToolId();

extern "C" GLSLANG_EXPORT const char* StageName(EShLanguage stage);

struct TInputLanguage {
    EShSource languageFamily;
    EShLanguage stage;
    EShClient dialect;
    int dialectVersion;
    bool vulkanRulesRelaxed;
};

struct TClient {
    EShClient client;
    EShTargetClientVersion version;
};

struct TTarget {
    EShTargetLanguage language;
    EShTargetLanguageVersion version;
    bool hlslFunctionality1;
};

/// What the `setEnv` functions have been told.
struct TEnvironment {
    TInputLanguage input;
    TClient client;
    TTarget target;
};

/// One unit of one stage.
class GLSLANG_EXPORT TShader {
public:
    /// Serves `#include`. A name in quotes is tried as a local one first.
    class Includer {
    public:
        struct IncludeResult {
            IncludeResult(std::string name, const char* data, size_t length, void* user)
                : headerName(std::move(name)), headerData(data), headerLength(length), userData(user) {}

            const std::string headerName;  ///< Empty for a failure, whose reason may be the data.
            const char* const headerData;
            const size_t headerLength;
            void* userData;
        };

        /// Null if there is no such file. `depth` is 1 for an include of the source itself.
        virtual IncludeResult* includeSystem(const char* /*name*/, const char* /*includer*/, size_t /*depth*/) {
            return nullptr;
        }
        virtual IncludeResult* includeLocal(const char* /*name*/, const char* /*includer*/, size_t /*depth*/) {
            return nullptr;
        }
        virtual void releaseInclude(IncludeResult* result) = 0;
        virtual ~Includer() = default;
    };

    class ForbidIncluder : public Includer {
    public:
        void releaseInclude(IncludeResult* /*result*/) override {}
    };

    explicit TShader(EShLanguage stage);
    /// Containers need this. The copy shares the settings and the result of parsing.
    TShader(const TShader& other);
    TShader& operator=(const TShader&) = delete;
    virtual ~TShader();

    EShLanguage getStage() const { return stage_; }

    // The source. Its strings are read as one text. They and the preamble are not copied, so they must live until the
    // shader is parsed. A string without a length, or with a negative one, ends at a zero.
    void setStrings(const char* const* strings, int count);
    void setStringsWithLengths(const char* const* strings, const int* lengths, int count);
    void setStringsWithLengthsAndNames(const char* const* strings, const int* lengths, const char* const* names,
                                       int count);
    void getStrings(const char* const*& strings, int& count) {
        strings = strings_;
        count = stringCount_;
    }
    /// Text that is read right after `#version`.
    void setPreamble(const char* text) { preamble_ = text; }
    /// In place of the number in `#version`.
    void setOverrideVersion(int version);

    // The target. Without these, `EShMsgVulkanRules` and `EShMsgSpvRules` choose the first version of theirs.
    void setEnvInput(EShSource language, EShLanguage stage, EShClient dialect, int dialectVersion) {
        environment_.input = {language, stage, dialect, dialectVersion, environment_.input.vulkanRulesRelaxed};
    }
    void setEnvClient(EShClient client, EShTargetClientVersion version) { environment_.client = {client, version}; }
    void setEnvTarget(EShTargetLanguage language, EShTargetLanguageVersion version) {
        environment_.target = {language, version, environment_.target.hlslFunctionality1};
    }

    // The code.
    /// The name in the module. `preprocess` makes it `main` again, and so does `parse` without a source entry point.
    void setEntryPoint(const char* name);
    /// In GLSL this can only be `main`.
    void setSourceEntryPoint(const char* name);
    /// The module exports its functions, and has no entry point.
    void setCompileOnly() { isCompileOnly_ = true; }
    bool getCompileOnly() const { return isCompileOnly_; }
    void setInvertY(bool inverts);
    void setNanMinMaxClamp(bool prefersNumbers);
    void setDiscardIsTerminate(bool terminates);
    void setTextureSamplerTransformMode(EShTextureSamplerTransformMode mode);

    // What `TProgram::mapIO` is to do.
    void setAutoMapLocations(bool assigns);
    void setUniformLocationBase(int first);
    void addUniformLocationOverride(const char* name, int location);
    void setAutoMapBindings(bool assigns);
    void setBindingsPerResourceType();
    void setHlslIoMapping(bool sortsLikeHlsl);
    /// One word, which is the set of the resources that state none.
    void setResourceSetBinding(const std::vector<std::string>& words);
    void setShiftBinding(TResourceType type, unsigned base);
    void setShiftBindingForSet(TResourceType type, unsigned base, unsigned set);
    void setShiftCbufferBinding(unsigned base);
    void setShiftImageBinding(unsigned base);
    void setShiftSamplerBinding(unsigned base);
    void setShiftSsboBinding(unsigned base);
    void setShiftTextureBinding(unsigned base);
    void setShiftUavBinding(unsigned base);
    void setShiftUboBinding(unsigned base);

    // GL_EXT_vulkan_glsl_relaxed, and the blocks that it makes of loose uniforms and atomic counters.
    void setEnvInputVulkanRulesRelaxed() { environment_.input.vulkanRulesRelaxed = true; }
    bool getEnvInputVulkanRulesRelaxed() const { return environment_.input.vulkanRulesRelaxed; }
    void setGlobalUniformBlockName(const char* name);
    void setGlobalUniformSet(unsigned set);
    void setGlobalUniformBinding(unsigned binding);
    void setAtomicCounterBlockName(const char* name);
    void setAtomicCounterBlockSet(unsigned set);
    void addBlockStorageOverride(const char* blockName, TBlockStorageClass storage);

    // For debug information, which `SpvOptions` asks for.
    void setSourceFile(const char* path);
    void addSourceText(const char* text, size_t length);
    void addProcesses(const std::vector<std::string>& processes);

    // These change nothing.
    void setDebugInfo(bool);
    void setDxPositionW(bool);
    void setEnhancedMsgs();
    void setEnvTargetHlslFunctionality1() { environment_.target.hlslFunctionality1 = true; }
    bool getEnvTargetHlslFunctionality1() const { return environment_.target.hlslFunctionality1; }
    void setFlattenUniformArrays(bool);
    void setNoStorageFormat(bool);
    void setUniqueId(unsigned long long);

    /// `version` and `profile` are for a source without `#version`, or if they are forced, for any.
    /// `forwardCompatible` changes nothing.
    bool parse(const TBuiltInResource* limits, int version, EProfile profile, bool forced, bool forwardCompatible,
               EShMessages messages, Includer& includer);
    bool parse(const TBuiltInResource* limits, int version, EProfile profile, bool forced, bool forwardCompatible,
               EShMessages messages) {
        ForbidIncluder none;
        return parse(limits, version, profile, forced, forwardCompatible, messages, none);
    }
    bool parse(const TBuiltInResource* limits, int version, bool forwardCompatible, EShMessages messages,
               Includer& includer) {
        return parse(limits, version, ENoProfile, false, forwardCompatible, messages, includer);
    }
    bool parse(const TBuiltInResource* limits, int version, bool forwardCompatible, EShMessages messages) {
        return parse(limits, version, ENoProfile, false, forwardCompatible, messages);
    }
    bool preprocess(const TBuiltInResource* limits, int version, EProfile profile, bool forced, bool forwardCompatible,
                    EShMessages messages, std::string* output, Includer& includer);

    const char* getInfoLog();
    const char* getInfoDebugLog();
    TIntermediate* getIntermediate() const { return intermediate_; }

private:
    friend struct shaderkiln::libglslang::ShaderState;

    shaderkiln::libglslang::ShaderState* state_ = nullptr;
    EShLanguage stage_;
    void* firstGap_ = nullptr;
    TIntermediate* intermediate_ = nullptr;
    void* secondGap_ = nullptr;
    const char* const* strings_ = nullptr;
    const int* lengths_ = nullptr;
    const char* const* names_ = nullptr;
    int stringCount_ = 0;
    const char* preamble_ = nullptr;
    std::string sourceEntryPoint_;
    int overrideVersion_ = 0;
    TEnvironment environment_{};
    bool isCompileOnly_ = false;
};

/// A variable or a block that a program uses, as OpenGL's queries describe it. What does not apply to it is -1.
class GLSLANG_EXPORT TObjectReflection {
public:
    static TObjectReflection badReflection() { return {}; }
    int getBinding() const;

    std::string name;
    int offset = -1;
    int glDefineType = -1;
    int size = -1;   ///< Of a block in bytes, and otherwise in elements.
    int index = -1;  ///< Of the block.
    int counterIndex = -1;
    int numMembers = -1;
    int arrayStride = 0;

private:
    friend struct shaderkiln::libglslang::ProgramState;
    int gap_ = 0;

public:
    int topLevelArrayStride = 0;
    EShLanguageMask stages{};

private:
    std::ptrdiff_t binding_ = -1;
};

/// Given these two, `TProgram::mapIO` gives each name one binding in all stages. The caller deletes them. A program
/// cannot have resolvers of its own, because they would need the tree.
class TIoMapper;
GLSLANG_EXPORT TIoMapper* GetGlslIoMapper();

class GLSLANG_EXPORT TIoMapper {
    friend TIoMapper* GetGlslIoMapper();
    TIoMapper() = default;

public:
    virtual ~TIoMapper();
};

class GLSLANG_EXPORT TIoMapResolver {
    friend class TProgram;
    TIoMapResolver() = default;

public:
    virtual ~TIoMapResolver();
};

class GLSLANG_EXPORT TProgram {
    friend struct shaderkiln::libglslang::ProgramState;

public:
    TProgram();
    TProgram(const TProgram&) = delete;
    TProgram& operator=(const TProgram&) = delete;
    virtual ~TProgram();

    /// The shader must live until the program is linked. It may be part of other programs too.
    void addShader(TShader* shader) { getShaders(shader->getStage()).push_back(shader); }
    std::list<TShader*>& getShaders(EShLanguage stage) { return shaders_[stage]; }

    bool link(EShMessages messages);
    const char* getInfoLog();
    const char* getInfoDebugLog();
    /// Null unless the program is linked and has that stage.
    TIntermediate* getIntermediate(EShLanguage stage) const { return intermediates_[stage]; }

    /// Assigns and shifts the linked program's locations and bindings, as its shaders have been told to.
    bool mapIO(TIoMapResolver* resolver = nullptr, TIoMapper* mapper = nullptr);
    TIoMapResolver* getGlslIoResolver(EShLanguage stage);

    /// Lists what the linked program uses, for the functions below. `options` are `EShReflectionOptions`.
    bool buildReflection(int options = EShReflectionDefault);
    void dumpReflection();
    unsigned getLocalSize(int axis) const;

    int getNumUniformVariables() const;
    int getNumUniformBlocks() const;
    int getNumBufferVariables() const;
    int getNumBufferBlocks() const;
    int getNumAtomicCounters() const;
    int getNumPipeInputs() const;
    int getNumPipeOutputs() const;

    // Past the end of its list, each gives `badReflection()`.
    const TObjectReflection& getUniform(int index) const;
    const TObjectReflection& getUniformBlock(int index) const;
    const TObjectReflection& getBufferVariable(int index) const;
    const TObjectReflection& getBufferBlock(int index) const;
    const TObjectReflection& getAtomicCounter(int index) const;
    const TObjectReflection& getPipeInput(int index) const;
    const TObjectReflection& getPipeOutput(int index) const;

    /// Where a name is in its list, or -1.
    int getReflectionIndex(const char* name) const;
    int getReflectionPipeIOIndex(const char* name, bool isInput) const;

    // Older names for the same.
    int getNumLiveAttributes() const { return getNumPipeInputs(); }
    int getNumLiveUniformBlocks() const { return getNumUniformBlocks(); }
    int getNumLiveUniformVariables() const { return getNumUniformVariables(); }
    const char* getAttributeName(int index) const { return getPipeInput(index).name.c_str(); }
    int getAttributeType(int index) const { return getPipeInput(index).glDefineType; }
    int getPipeIOIndex(const char* name, bool isInput) const { return getReflectionPipeIOIndex(name, isInput); }
    int getUniformArraySize(int index) const { return getUniform(index).size; }
    int getUniformBinding(int index) const { return getUniform(index).getBinding(); }
    int getUniformBlockBinding(int index) const { return getUniformBlock(index).getBinding(); }
    int getUniformBlockCounterIndex(int index) const { return getUniformBlock(index).counterIndex; }
    int getUniformBlockIndex(int index) const { return getUniform(index).index; }
    const char* getUniformBlockName(int index) const { return getUniformBlock(index).name.c_str(); }
    int getUniformBlockSize(int index) const { return getUniformBlock(index).size; }
    int getUniformBufferOffset(int index) const { return getUniform(index).offset; }
    int getUniformIndex(const char* name) const { return getReflectionIndex(name); }
    const char* getUniformName(int index) const { return getUniform(index).name.c_str(); }
    EShLanguageMask getUniformStages(int index) const { return getUniform(index).stages; }
    int getUniformType(int index) const { return getUniform(index).glDefineType; }

private:
    shaderkiln::libglslang::ProgramState* state_ = nullptr;
    std::list<TShader*> shaders_[EShLangCount];
    TIntermediate* intermediates_[EShLangCount] = {};
    bool firstGap_[EShLangCount] = {};
    void* secondGap_[3] = {};
};

}  // namespace glslang
