#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "plugin/emit/outputs/manifest.hpp"
#include "plugin/emit/reflect/program_reflection.hpp"
#include "plugin/model/output_files.hpp"

/// What a build makes of a program, in memory.
///
/// A build fills in a `ProgramFolder`, and a stored program is read into one. C, C++ and packs are all written from it,
/// and so have the same content. Nothing here knows options or recipes.
namespace shaderkiln {

/// A program's JSON, as typed values.
struct ProgramDescription {
    Manifest manifest;
    /// By the file's name. Many variants share one.
    std::map<std::string, std::shared_ptr<const ProgramReflection>> reflections;

    const ProgramReflection& reflectionOf(const Manifest::Variant& variant) const {
        return *reflections.at(variant.reflection);
    }
};

/// `read` returns the content of one of the program's files. Throws `Failure` if the files in `folder` are damaged.
ProgramDescription readDescription(const std::function<std::string(const std::string& name)>& read,
                                   std::string_view folder);

/// With the files themselves.
class ProgramFolder : public ProgramDescription {
public:
    ProgramFolder() = default;
    /// Reads a stored program. Throws `Failure`, in which `origin` names it, unless it is whole.
    ProgramFolder(OutputFiles files, std::string_view origin);

    /// Adds a file unless there is one of that name, and returns the name.
    std::string add(std::string name, Blob content);
    /// The same under the hashed name.
    std::string addHashed(std::string bytes, std::string_view extension);
    /// Gives it its layout's hash, adds its file, and returns the name.
    std::string add(ProgramReflection reflection);
    /// Has `change` work on a copy of each reflection, and renews the files. Returns whether any is different.
    bool changeReflections(const std::function<void(ProgramReflection&)>& change);
    /// Throws `Failure` if there is none.
    const OutputFile& file(const std::string& name) const;
    const OutputFiles& files() const { return files_; }
    OutputFiles takeFiles() && { return std::move(files_); }

private:
    OutputFiles files_;
    std::map<std::string, size_t> positions_;
};

}  // namespace shaderkiln
