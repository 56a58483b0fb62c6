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

Spelling::Spelling(HostLanguage language, std::string space, std::span<const std::string> types,
                   std::span<const std::string> includes)
    : language_(language), space_(std::move(space)) {
    bool isOnlyForCpp = false;
    for (const std::string& pair : types) {
        const size_t sign = std::min(pair.find('='), pair.size());
        const std::optional<NumericType> type = NumericType::parse(std::string_view(pair).substr(0, sign));
        const std::string own = pair.substr(std::min(sign + 1, pair.size()));
        const auto fits = [](char character) {
            return isIdentifierPart(character) || std::string_view(":<>, ").find(character) != std::string_view::npos;
        };
        if (!type || own.empty() || !std::ranges::all_of(own, fits))
            fail("'{}' does not name a scalar, vector or matrix of GLSL and its type; write it like vec3=glm::vec3",
                 pair);
        // The last one wins.
        ownTypes_.emplace(ownTypes_.begin(), *type, own);
        isOnlyForCpp |= own.find_first_of(":<") != std::string::npos;
    }
    for (const std::string& header : includes) {
        if (header.empty() || header.find_first_of("<>\"\r\n") != std::string::npos)
            fail("'{}' cannot be included; write it like glm/glm.hpp", header);
        includes_ += formatText("#include <{}>\n", header);
    }
    if (isC() && isOnlyForCpp) {
        ownTypes_.clear();
        includes_.clear();
    }
}

std::string Spelling::scalarType(const NumericType& type) const {
    if (type.kind == NumericType::Kind::Float && type.bits >= 32) return type.bits == 32 ? "float" : "double";
    return standardType(formatText("{}int{}_t", type.kind == NumericType::Kind::Signed ? "" : "u", type.bits));
}

std::string_view Spelling::ownType(const NumericType& type) const {
    const auto own = std::ranges::find(ownTypes_, type, &std::pair<NumericType, std::string>::first);
    return own == ownTypes_.end() ? std::string_view() : own->second;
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
