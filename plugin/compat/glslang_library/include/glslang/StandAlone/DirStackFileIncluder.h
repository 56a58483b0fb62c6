#pragma once

#include <set>
#include <string>
#include <vector>

#include "../Public/ShaderLang.h"

namespace glslang {

/// Reads an include in quotes from the disk. It looks beside each file of the include chain, from the innermost on, and
/// then in the folders that it has been given, from the last on.
class GLSLANG_EXPORT FolderIncluder : public TShader::Includer {
public:
    virtual void pushExternalLocalDirectory(const std::string& folder) { givenFolders_.push_back(folder); }
    virtual std::set<std::string> getIncludedFiles() { return paths_; }

    IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override;
    void releaseInclude(IncludeResult* result) override;

private:
    std::vector<std::string> givenFolders_;
    std::vector<std::string> chainFolders_;
    std::set<std::string> paths_;
};

}  // namespace glslang

// The library does not export this name, which many programs give to a class of their own.
class DirStackFileIncluder : public glslang::FolderIncluder {};
