#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "plugin/base/blob.hpp"

/// The files of a built program, and their names.
namespace shaderkiln {

struct OutputFile {
    std::string name;
    Blob content;

    const std::string& bytes() const { return content.bytes(); }
    static auto fields(auto& self) { return std::tie(self.name, self.content); }
};

/// What a program's folder contains. The manifest comes last.
using OutputFiles = std::vector<OutputFile>;

inline constexpr int manifestFormat = 1;
inline constexpr std::string_view manifestName = "manifest.json";
/// Starts the name of a file that lies beside the program's folder.
inline constexpr std::string_view flatPrefix = "../";

/// `<hash>.<extension>`.
std::string hashedName(Digest content, std::string_view extension);
/// `<hash>.debug.spv`, by the name of the stripped module.
std::string debugNameFor(std::string_view strippedName);
bool isDebugName(std::string_view name);
/// Either of those.
bool isHashedName(std::string_view name);

/// Whether that can name a folder below another, on any system.
bool isProgramName(std::string_view name);
/// Whether a build could have written this name. None leads further than just beside the program's folder.
bool isOutputName(std::string_view name);

}  // namespace shaderkiln
