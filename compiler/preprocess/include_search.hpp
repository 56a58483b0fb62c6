#pragma once

#include <forward_list>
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
        const FileContent* content = nullptr;  ///< Null where no file has the name.
    };

    IncludeSearch(FileSystem& files, const CompileOptions& options) : files_(files), options_(options) {}

    /// `includers` are the paths of the include chain, innermost first.
    Found find(std::string name, bool quoted, std::span<const std::string_view> includers);

    const Dependencies& dependencies() const { return dependencies_; }

private:
    Found probe(std::string_view folder, const std::string& name);
    Found keep(IncludedFile file);

    FileSystem& files_;
    const CompileOptions& options_;
    std::map<std::string, FileContent> seen_;
    /// One for each request, since a resolver may give one path several texts.
    std::forward_list<FileContent> resolved_;
    Dependencies dependencies_;
};

}  // namespace shaderkiln
