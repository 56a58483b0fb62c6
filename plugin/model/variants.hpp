#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugin/model/recipe.hpp"

namespace shaderkiln {

/// One way to compile a program.
struct Variant {
    /// Empty unless the program has named variants.
    std::string name;
    /// Those of its name, and then those of the axes.
    Defines defines;
    Target target;
    Optimization optimization = Optimization::None;
};

/// Each named variant times the axes, less the exclusions. The last axis changes fastest.
std::vector<Variant> variantsOf(const Settings& settings);

/// The names of the macros that its variants may differ in. Those of the axes come first, in their order.
std::vector<std::string> varyingMacrosOf(const Settings& settings);

/// "oit SHADOWS=1". Empty for a variant without a name or a macro.
std::string describe(const Variant& variant);

/// The forms in which a linked stage is written. They compute the same. Generating each anew, in place of stripping the
/// fullest, leaves the shipped bytes the same whatever else is asked for.
enum class ModuleForm : uint8_t {
    Shipped,
    Debug,  ///< With the debug information that is split off.
    Named,  ///< With names and no more, to be translated.
};

/// Those that the settings ask for, with the shipped one first.
std::vector<ModuleForm> formsFor(const Settings& settings);
DebugInfo debugInfoFor(const Settings& settings, const Variant& variant, ModuleForm form);

/// Whether each stage gives the same unoptimized module, whichever stages it is linked with.
bool stagesStandAlone(const Settings& settings, const Variant& variant);

OptimizerOptions optimizerOptionsFor(const Settings& settings, Optimization level);

/// The macros are left to `macrosFor`. Optimizing is left for later, so that equal modules go through it once.
CompileOptions compileOptionsFor(const Settings& settings, const Variant& variant);

/// A source's own win over the program's, a variant's over those, and an axis even where it leaves a macro undefined.
std::vector<MacroOption> macrosFor(const Settings& settings, const ProgramSource& source, const Variant& variant);

/// Whether `word` is its name, or a test of its macros that it passes: `FOG=1`, `FOG` or `!FOG`.
bool fitsWord(const Variant& variant, std::string_view word);

/// The variant as part of a file name: `oit.FOG-1`.
std::string labelOf(const Variant& variant, const Settings& settings);

/// Where a module also lies, under a name that does not depend on its bytes: `mesh.oit.vert.spv`. It is relative to the
/// program's folder. With axes, only a flat layout has such names.
std::optional<std::string> stableNameOf(const Settings& settings, const ProgramSource& source, const Variant& variant);

/// Those of all the program's modules.
std::vector<std::string> stableNamesOf(const Recipe& recipe);

}  // namespace shaderkiln
