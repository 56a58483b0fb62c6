#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

/// Qualifiers in places where they mean nothing. glslang overlooks many of them: those are lapses, and are removed.
namespace shaderkiln {

/// What a list of qualifiers stands on.
enum class Site : uint8_t {
    Global,
    SharedVariable,
    Block,
    ReferenceBlock,
    BlockMember,
    StructMember,
    Local,
    Parameter,
    ReturnType,
    Default,   ///< Nothing: `layout(std430) buffer;`
    Builtin,   ///< A redeclared built-in variable or block.
    Existing,  ///< The name of a variable that has been declared: `invariant position;`
};

/// A site, and what messages call it.
struct Placement {
    Site site = Site::Global;
    SourceLoc loc;
    std::string_view what;
};

/// The layout qualifiers that neither have a value nor are flags.
enum class LayoutWord : uint8_t { Packing, Order, Format };

void allowOnlyFlags(Checker& checker, Qualifiers& qualifiers, FlagSet allowed, const Placement& placement);
void allowOnlyKeys(Checker& checker, Qualifiers& qualifiers, EnumSet<LayoutKey> allowed, const Placement& placement);
void allowOnlyWords(Checker& checker, Qualifiers& qualifiers, EnumSet<LayoutWord> allowed, const Placement& placement);
/// Of any kind, apart from the `allowed` words.
void forbidLayout(Checker& checker, WrittenQualifiers& written, const Placement& placement,
                  EnumSet<LayoutWord> allowed = {});

/// For a layout qualifier about the whole shader.
void reportMisplaced(Checker& checker, const WrittenMode& mode);
void forbidModes(Checker& checker, const WrittenQualifiers& written);

/// The first that the word has in this stage.
const lang::ModeInfo& meaningOf(const Checker& checker, const WrittenMode& mode);

}  // namespace shaderkiln
