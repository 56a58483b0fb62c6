#pragma once

#include <map>
#include <span>
#include <string>

#include "compiler/base/file_system.hpp"
#include "compiler/context/dependencies.hpp"
#include "compiler/context/options.hpp"

namespace shaderkiln {

/// Finds included files, reads each path once, and remembers where it looked.
class IncludeSearch {
public:
    struct Found {
        std::string path;
        std::shared_ptr<const FileContent> content;  ///< Null where no file has the name.
    };

    IncludeSearch(FileSystem& files, const CompileOptions& options) : files_(files), options_(options) {}

    /// `includers` are the paths of the include chain, innermost first.
    Found find(std::string name, bool quoted, std::span<const std::string_view> includers);

    TokenCachePool* tokenCaches() const { return files_.tokenCaches(); }
    const Dependencies& dependencies() const { return dependencies_; }

private:
    Found probe(std::string_view folder, const std::string& name);
    Found keep(IncludedFile file);

    FileSystem& files_;
    const CompileOptions& options_;
    std::map<std::string, std::shared_ptr<const FileContent>> seen_;
    Dependencies dependencies_;
};

}  // namespace shaderkiln
