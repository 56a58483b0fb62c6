#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "compiler/compilation.hpp"
#include "tests/support/patterns.hpp"

namespace shaderkiln::tests {

using Headers = std::map<std::string, std::string>;
using Module = std::vector<uint32_t>;

class MemoryFiles final : public FileSystem {
public:
    explicit MemoryFiles(const Headers& headers) : headers_(headers) {}

    FileContent read(const std::string& path) override {
        const auto found = headers_.find(path);
        return found == headers_.end() ? FileContent() : FileContent{FileContent::Status::Read, found->second, path};
    }

private:
    const Headers& headers_;
};

struct Compiled {
    /// Each as "file:line: error(name)" or "file:line: warning(name)".
    std::vector<std::string> findings;
    std::string messages;
    bool accepted = false;
    /// In pipeline order; none unless the target is SPIR-V.
    std::vector<Module> modules;
    std::string trees;
};

/// Compiles and links one program in memory. An invalid module fails the test, and so does one that is invalid once it
/// is optimized. A module that cannot be validated makes the test count as skipped.
Compiled compile(const std::vector<Source>& sources, const CompileOptions& options = {}, const Headers& headers = {});

/// The module of a source that must be accepted.
Module moduleOf(const Source& source, const CompileOptions& options = {}, const Headers& headers = {});
/// The same, without also trying the optimizer on it.
Module unoptimizedModuleOf(const Source& source, const CompileOptions& options = {});
/// The linked tree of a source, for any target. Empty if the source is refused.
std::string treeOf(const Source& source, const CompileOptions& options);

}  // namespace shaderkiln::tests
