#pragma once

#include <cstddef>
#include <string>

#include "../Public/ShaderLang.h"

namespace glslang {

/// A stage on its way to `GlslangToSpv`. Its tree cannot be reached.
class GLSLANG_EXPORT TIntermediate {
public:
    TIntermediate(const TIntermediate&) = delete;
    TIntermediate& operator=(const TIntermediate&) = delete;

    EShLanguage getStage() const;

    /// The entry point's name in the module.
    void setEntryPointName(const char* name);
    const std::string& getEntryPointName() const;

    /// What debug information gives as the source's path and text.
    void setSourceFile(const char* path);
    void addSourceText(const char* text, size_t length);

protected:
    TIntermediate() = default;
    ~TIntermediate() = default;
};

}  // namespace glslang
