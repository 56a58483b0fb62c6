#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "plugin/pipeline/message.hpp"

namespace shaderkiln {

struct OutputFile {
    std::string name;
    std::string bytes;

    static auto fields(auto& self) { return std::tie(self.name, self.bytes); }
};

/// A program's outputs, in memory. This is also what the cache's first level holds.
struct CookedProgram {
    bool succeeded = false;
    /// What the program's folder is to contain. The manifest comes last.
    std::vector<OutputFile> files;
    /// C++, if the program is embedded.
    std::string embedHeader;
    std::string embedSource;
    std::vector<Message> messages;
    /// The distinct modules on which the validator gave no verdict.
    uint64_t notValidated = 0;

    static auto fields(auto& self) {
        auto& [outcome, folder, header, source, said, unjudged] = self;
        return std::tie(outcome, folder, header, source, said, unjudged);
    }
};

inline constexpr std::string_view manifestName = "manifest.json";
/// Starts the name of a file that lies beside the program's folder.
inline constexpr std::string_view flatPrefix = "../";

/// `<hash>.<extension>`.
std::string hashedName(std::string_view bytes, std::string_view extension);
bool isHashedName(std::string_view name);

}  // namespace shaderkiln
