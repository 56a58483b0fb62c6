#include "plugin/compat/glslang_library/text.hpp"

#include <algorithm>

#include "plugin/base/module_text.hpp"
#include "plugin/base/system/os_files.hpp"
#include "plugin/base/version.hpp"
#include "plugin/compat/glslang_library/defaults.hpp"

namespace shaderkiln {
namespace {

std::string placeText(SourceLoc loc, const SourceMap& sources, PlaceStyle style) {
    const Position position = sources.position(loc);
    std::string file(position.file);
    if (file.empty() || (!position.isNamed && position.sourceString != 0)) {
        file = std::to_string(position.sourceString);
    } else if (style.absolutePath) {
        file = os::absolutePath(file);
    }
    return style.column ? formatText("{}:{}:{}", file, position.line, position.column)
                        : formatText("{}:{}", file, position.line);
}

std::string reflectionSection(std::string_view title, std::span<const ActiveItem> items) {
    std::string text = formatText("{} reflection:\n", title);
    for (const ActiveItem& item : items) {
        text += formatText("{}: offset {}, type {:x}, size {}, index {}, binding {}, stages {}", item.name, item.offset,
                           static_cast<uint32_t>(item.glType), item.size, item.index, item.binding,
                           glslangStageMask(item.stages));
        if (item.memberCount >= 0) text += formatText(", numMembers {}", item.memberCount);
        if (item.arrayStride != 0) text += formatText(", arrayStride {}", item.arrayStride);
        if (item.topLevelArrayStride != 0) text += formatText(", topLevelArrayStride {}", item.topLevelArrayStride);
        text += '\n';
    }
    return text + '\n';
}

std::string messageLine(const Diagnostic& diagnostic, const SourceMap& sources, PlaceStyle style) {
    std::string text = diagnostic.severity == Severity::Error ? "ERROR: " : "WARNING: ";
    // What a whole stage lacks has no line of its own; the location only names the file.
    const bool aboutStage = diagnostic.id == Diag::MissingLayout || diagnostic.id == Diag::EntryPoint;
    if (diagnostic.loc && !(aboutStage && !diagnostic.activity.empty())) {
        text += placeText(diagnostic.noticedAt ? diagnostic.noticedAt : diagnostic.loc, sources, style) + ": ";
    }
    if (!diagnostic.activity.empty()) text += diagnostic.activity + ": ";
    text += diagnostic.message;
    for (const Diagnostic::Note& note : diagnostic.notes) {
        text += "; " + note.message;
        if (note.loc) text += formatText(" ({})", placeText(note.loc, sources, style));
    }
    return text + '\n';
}

}  // namespace

std::string glslangMessages(std::span<const Diagnostic> diagnostics, const SourceMap& sources, PlaceStyle style) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) text += messageLine(diagnostic, sources, style);
    return text;
}

std::string glslangErrorCount(std::span<const Diagnostic> diagnostics) {
    return formatText("ERROR: {} compilation errors.  No code generated.\n\n",
                      std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity));
}

std::string glslangHexadecimal(std::span<const uint32_t> module, std::string_view name) {
    if (!name.empty()) return moduleAsVariable(module, name);
    return formatText("\t// Shaderkiln {}\n{}\n", version, wordList(module, 8, "\t"));
}

std::string glslangGlslVersion() {
    return formatText("4.60 Shaderkiln {}", version);
}

std::string glslangEsslVersion() {
    return formatText("OpenGL ES GLSL 3.20 Shaderkiln {}", version);
}

std::string glslangSpirvVersion() {
    return formatText("0x{:08x}, Revision 1", Target::wordOfSpirv(Target::newestSpirv));
}

std::string glslangReflection(const ActiveInterface& active) {
    std::string text =
        reflectionSection("Uniform", active.uniforms) + reflectionSection("Uniform block", active.uniformBlocks) +
        reflectionSection("Buffer variable", active.bufferVariables) +
        reflectionSection("Buffer block", active.bufferBlocks) + reflectionSection("Pipeline input", active.inputs) +
        reflectionSection("Pipeline output", active.outputs);
    if (active.localSize[0] <= 1) return text;
    for (size_t axis = 0; axis < active.localSize.size(); ++axis) {
        if (active.localSize[axis] > 1) text += formatText("Local size {}: {}\n", "XYZ"[axis], active.localSize[axis]);
    }
    return text + '\n';
}

}  // namespace shaderkiln
