#include "plugin/embed/block_struct.hpp"

#include <algorithm>
#include <vector>

#include "compiler/base/format.hpp"
#include "plugin/embed/cpp_text.hpp"
#include "plugin/reflect/numeric_type.hpp"

namespace shaderkiln {
namespace {

/// A C++ type that is written around a name: `float name[4]`.
struct CppType {
    std::string before;
    std::string after;
    uint32_t size = 0;
};

std::string scalarName(const NumericType& type) {
    if (type.kind == NumericType::Kind::Float && type.bits >= 32) return type.bits == 32 ? "float" : "double";
    return formatText("std::{}int{}_t", type.kind == NumericType::Kind::Signed ? "" : "u", type.bits);
}

CppType numericType(const NumericType& type, const ReflectedMember& member) {
    const uint32_t scalarSize = type.bits / 8;
    if (type.columns == 1) {
        return {scalarName(type), type.rows == 1 ? "" : formatText("[{}]", type.rows), type.rows * scalarSize};
    }
    const uint32_t vectors = member.rowMajor ? type.rows : type.columns;
    return {scalarName(type), formatText("[{}][{}]", vectors, member.matrixStride / scalarSize),
            vectors * member.matrixStride};
}

class StructWriter {
public:
    /// The structure is padded to `minimumSize`.
    StructWriter(std::string name, std::span<const ReflectedMember> members, uint32_t minimumSize)
        : name_(std::move(name)), scope_{name_} {
        // Members get their names before any type or padding can take one.
        std::vector<std::pair<const ReflectedMember*, std::string>> ordered;
        for (const ReflectedMember& member : members) ordered.emplace_back(&member, scope_.declare(member.name));
        std::ranges::stable_sort(ordered, {}, [](const auto& item) { return item.first->offset; });
        for (const auto& [member, identifier] : ordered) add(*member, identifier);
        padTo(minimumSize);
    }

    std::string definition(std::string_view attributes) const {
        return formatText("struct {}{} {{\n{}}};\n{}", attributes, name_, indented(body_), assertions_);
    }

private:
    void add(const ReflectedMember& member, const std::string& identifier) {
        CppType type = elementType(member);
        const bool sizedAtRunTime = !member.array.empty() && member.array.front() == 0;
        for (size_t index = member.array.size(); index-- > (sizedAtRunTime ? 1 : 0);) {
            type.after.insert(0, formatText("[{}]", member.array[index]));
            type.size *= member.array[index];
        }

        // C++ has no member for a run-time array, or for one that starts in its predecessor's padding.
        if (sizedAtRunTime || member.offset < size_) {
            body_ += formatText("using {} = {}{};\nstatic constexpr std::size_t {} = {};\n",
                                scope_.declare(member.name + "_element"), type.before, type.after,
                                scope_.declare(member.name + "_offset"), member.offset);
            padTo(member.offset);
            return;
        }
        padTo(member.offset);
        body_ += formatText("{} {}{};\n", type.before, identifier, type.after);
        assertions_ += formatText("static_assert(offsetof({}, {}) == {});\n", name_, identifier, member.offset);
        size_ += type.size;
    }

    /// The member's type without its array dimensions, but as large as the innermost stride.
    CppType elementType(const ReflectedMember& member) {
        const uint32_t stride =
            member.array.empty() ? 0
                                 : member.arrayStride / std::max(elementCount(std::span(member.array).subspan(1)), 1U);
        if (!member.members.empty()) {
            const StructWriter nested(scope_.declare(member.name + "_type"), member.members, stride);
            body_ += nested.definition("");
            return {nested.name_, "", nested.size_};
        }
        const std::optional<NumericType> numeric = NumericType::parse(member.type);
        // What is neither a number nor a structure is a buffer reference or a bindless handle.
        CppType type = numeric ? numericType(*numeric, member) : CppType{"std::uint64_t", "", 8};
        if (stride <= type.size) return type;
        return {formatText("::shaders::Padded<{}{}, {}>", type.before, type.after, stride), "", stride};
    }

    void padTo(uint32_t offset) {
        if (offset <= size_) return;
        body_ += formatText("std::uint8_t {}[{}];\n", scope_.declare(formatText("padding{}", size_)), offset - size_);
        size_ = offset;
    }

    std::string name_;
    CppScope scope_;
    std::string body_;
    std::string assertions_;
    uint32_t size_ = 0;
};

uint32_t widestScalar(std::span<const ReflectedMember> members) {
    uint32_t widest = 1;
    for (const ReflectedMember& member : members) {
        const uint32_t own = NumericType::parse(member.type).value_or(NumericType{.bits = 64}).bits / 8;
        widest = std::max(widest, member.members.empty() ? own : widestScalar(member.members));
    }
    return widest;
}

}  // namespace

std::string blockStruct(const std::string& identifier, std::span<const ReflectedMember> members) {
    return StructWriter(identifier, members, 0).definition(formatText("alignas({}) ", widestScalar(members)));
}

}  // namespace shaderkiln
