#pragma once

#include <map>
#include <span>
#include <vector>

#include "plugin/base/json.hpp"
#include "plugin/build/program_outputs.hpp"
#include "plugin/emit/reflect/program_reflection.hpp"
#include "plugin/emit/reflect/reflection_json.hpp"
#include "plugin/model/variants.hpp"

namespace shaderkiln {

/// Many variants have the same.
struct DescribedInterface {
    explicit DescribedInterface(ProgramReflection whole)
        : reflection(std::move(whole)), json(reflectionJson(reflection)) {}

    ProgramReflection reflection;
    std::string json;
};

struct BuiltVariant {
    const Variant* variant = nullptr;
    /// For each source, an index into `BuiltProgram::modules`.
    std::vector<size_t> modules;
    /// The same for the other forms, or empty.
    std::vector<size_t> debugModules;
    std::vector<size_t> namedModules;
    /// By source: the text in each of the recipe's languages.
    std::map<size_t, std::vector<std::string>> translations;
    std::shared_ptr<const DescribedInterface> described;
};

/// A program after the compiler, the optimizer and the validator, and before it becomes files.
struct BuiltProgram {
    std::vector<std::vector<uint32_t>> modules;
    std::vector<BuiltVariant> variants;
};

/// How the manifest and the include graph start a variant: with its name, if it has one, and its macros.
Json variantJson(const Variant& variant);

/// The content of the program's folder.
OutputFiles assembleFiles(const Recipe& recipe, const BuiltProgram& built);

/// The C++ and the C that the recipe asks for. `files` are what `assembleFiles` has made of `built`.
OutputFiles assembleEmbedded(const Recipe& recipe, const BuiltProgram& built, const OutputFiles& files);

}  // namespace shaderkiln
