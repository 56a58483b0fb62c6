#include "plugin/emit/embed/spelling.hpp"

#include <algorithm>

#include "plugin/base/failure.hpp"
#include "plugin/base/text.hpp"
#include "plugin/emit/embed/cpp_text.hpp"
#include "plugin/emit/outputs/variant_record.hpp"

namespace shaderkiln {

void checkEmbedNamespace(std::string_view text) {
    const std::vector<std::string_view> pieces = split(text, ':');
    bool isSound = pieces.size() % 2 == 1;
    for (size_t index = 0; index < pieces.size(); ++index) {
        const std::string_view piece = pieces[index];
        const bool isBetweenColons = index % 2 == 1;
        isSound &= isBetweenColons ? piece.empty() : piece == "shaders" || cppIdentifier(piece) == piece;
    }
    if (!isSound) fail("'{}' cannot be the namespace of embedded shaders; write it like game::shaders", text);
}

std::string Spelling::scopeOf(std::string_view programName) const {
    std::string name;
    if (isC()) {
        for (const std::string_view part : split(space_, ':')) {
            if (!part.empty()) appendItem(name, part, "_");
        }
        return cppIdentifier(formatText("{}_{}", name, programName));
    }
    name = space_;
    for (const std::string_view part : split(programName, '/')) {
        CppScope shared = {"Binding",
                           "Define",
                           "List",
                           "Module",
                           "Padded",
                           "PushConstantRange",
                           "Variant",
                           "VertexInput",
                           "Workgroup",
                           "notSpecialized",
                           "specializedByExpression"};
        name += "::" + shared.declare(part);
    }
    return name;
}

std::string Spelling::type(std::string_view name) const {
    if (!isC()) return formatText("::{}::{}", space_, name);
    // C++ nests the latest types, so that they take no name from a program.
    return formatText("Kiln{}", name.substr(name.rfind(':') + 1));
}

std::string Spelling::constantId(uint32_t id) const {
    if (id == notSpecialized) return isC() ? "KILN_NOT_SPECIALIZED" : type("notSpecialized");
    if (id == specializedByExpression)
        return isC() ? "KILN_SPECIALIZED_BY_EXPRESSION" : type("specializedByExpression");
    return std::to_string(id);
}

}  // namespace shaderkiln
