#include "plugin/emit/embed/block_struct.hpp"

#include <algorithm>
#include <vector>

#include "compiler/base/format.hpp"
#include "plugin/base/digest.hpp"
#include "plugin/emit/reflect/numeric_type.hpp"

namespace shaderkiln {
namespace {

/// A type that is written around a name: `float name[4]`.
struct CppType {
    std::string before;
    std::string after;
    uint32_t size = 0;
};

CppType numericType(const NumericType& type, const ReflectedMember& member, const Spelling& spelling) {
    const std::string scalar = spelling.scalarType(type);
    const uint32_t scalarSize = type.bits / 8;
    if (type.columns == 1) return {scalar, type.rows == 1 ? "" : formatText("[{}]", type.rows), type.rows * scalarSize};
    const uint32_t vectors = member.rowMajor ? type.rows : type.columns;
    return {scalar, formatText("[{}][{}]", vectors, member.matrixStride / scalarSize), vectors * member.matrixStride};
}

uint32_t widestScalar(std::span<const ReflectedMember> members) {
    uint32_t widest = 1;
    for (const ReflectedMember& member : members) {
        const uint32_t own = NumericType::parse(member.type).value_or(NumericType{.bits = 64}).bits / 8;
        widest = std::max(widest, member.members.empty() ? own : widestScalar(member.members));
    }
    return widest;
}

class StructWriter {
public:
    StructWriter(std::string name, std::span<const ReflectedMember> members, StructSize size, SharedTypes& types,
                 CppScope& outer)
        : name_(std::move(name)),
          widest_(widestScalar(members)),
          isExact_(size.isExact),
          types_(types),
          spelling_(types.spelling()),
          outer_(outer),
          scope_{name_} {
        // Members get their names before any type or padding can take one.
        std::vector<std::pair<const ReflectedMember*, std::string>> ordered;
        for (const ReflectedMember& member : members) ordered.emplace_back(&member, scope_.declare(member.name));
        std::ranges::stable_sort(ordered, {}, [](const auto& item) { return item.first->offset; });
        for (const auto& [member, identifier] : ordered) add(*member, identifier);
        padTo(size.bytes);
    }

    std::string definition() const {
        uint32_t alignment = widest_;
        while (isExact_ && size_ % alignment != 0) alignment /= 2;
        if (!spelling_.isC())
            return formatText("{}struct alignas({}) {} {{\n{}}};\n{}", hoisted_, alignment, name_, indented(body_),
                              assertions_);
        // C has no empty structure.
        if (body_.empty()) return hoisted_;
        std::string text = formatText("typedef struct {0} {{\n{1}}} {0};\n", name_, indented(body_));
        // C99 cannot ask for an alignment, so only what must end before its natural padding gives its own up.
        if (alignment != widest_) text = formatText("#pragma pack(push, {})\n{}#pragma pack(pop)\n", alignment, text);
        return hoisted_ + text + assertions_;
    }

private:
    /// What C++ declares within the structure, C declares before it.
    std::string declareInner(const std::string& name) {
        return spelling_.isC() ? outer_.declare(name_ + '_' + name) : scope_.declare(name);
    }
    std::string& innerDefinitions() { return spelling_.isC() ? hoisted_ : body_; }

    std::string assertion(const std::string& name, std::string_view claim) {
        return spelling_.isC() ? formatText("typedef char {}[{} ? 1 : -1];\n", declareInner(name), claim)
                               : formatText("static_assert({});\n", claim);
    }

    /// The user's type for a matrix is taken to hold columns, so one that holds rows stays an array.
    CppType typeOfNumber(const NumericType& number, const ReflectedMember& member) {
        CppType type = numericType(number, member, spelling_);
        const std::string own(member.rowMajor ? "" : spelling_.ownType(number));
        if (own.empty()) return type;
        if (checkedSizes_.emplace(own, type.size).second)
            hoisted_ += assertion(member.name + "_size_check", formatText("sizeof({}) == {}", own, type.size));
        return {own, "", type.size};
    }

    void add(const ReflectedMember& member, const std::string& identifier) {
        CppType type = elementType(member);
        const bool sizedAtRunTime = !member.array.empty() && member.array.front() == 0;
        for (size_t index = member.array.size(); index-- > (sizedAtRunTime ? 1 : 0);) {
            type.after.insert(0, formatText("[{}]", member.array[index]));
            type.size *= member.array[index];
        }

        // There can be no member for a run-time array, or for one that starts in its predecessor's padding.
        if (sizedAtRunTime || member.offset < size_) {
            describeOutsider(member, type);
            padTo(member.offset);
            return;
        }
        padTo(member.offset);
        body_ += formatText("{} {}{};\n", type.before, identifier, type.after);
        assertions_ +=
            assertion(identifier + "_check", formatText("offsetof({}, {}) == {}", name_, identifier, member.offset));
        size_ += type.size;
    }

    void describeOutsider(const ReflectedMember& member, const CppType& type) {
        const std::string element = declareInner(member.name + "_element");
        const std::string offset = declareInner(member.name + "_offset");
        innerDefinitions() += spelling_.isC() ? formatText("typedef {1} {0}{2};\nenum {{ {3} = {4} }};\n", element,
                                                           type.before, type.after, offset, member.offset)
                                              : formatText("using {} = {}{};\nstatic constexpr std::size_t {} = {};\n",
                                                           element, type.before, type.after, offset, member.offset);
    }

    /// The member's type without its array dimensions, but as large as the innermost stride.
    CppType elementType(const ReflectedMember& member) {
        const uint32_t stride =
            member.array.empty() ? 0
                                 : member.arrayStride / std::max(elementCount(std::span(member.array).subspan(1)), 1U);
        if (!member.members.empty()) {
            const uint32_t size = member.array.empty() ? member.size : stride;
            return {types_.use(member, size), "", size};
        }
        const std::optional<NumericType> numeric = NumericType::parse(member.type);
        // What is neither a number nor a structure is a buffer reference or a bindless handle.
        CppType type = numeric ? typeOfNumber(*numeric, member) : CppType{spelling_.standardType("uint64_t"), "", 8};
        if (stride <= type.size) return type;
        const std::string padded =
            spelling_.isC() ? formatText("struct {{ {} value{}; uint8_t padding[{}]; }}", type.before, type.after,
                                         stride - type.size)
                            : formatText("{}<{}{}, {}>", spelling_.type("Padded"), type.before, type.after, stride);
        return {padded, "", stride};
    }

    void padTo(uint32_t offset) {
        if (offset <= size_) return;
        body_ += formatText("{} {}[{}];\n", spelling_.standardType("uint8_t"),
                            scope_.declare(formatText("padding{}", size_)), offset - size_);
        size_ = offset;
    }

    std::string name_;
    uint32_t widest_;
    bool isExact_;
    SharedTypes& types_;
    const Spelling& spelling_;
    CppScope& outer_;
    CppScope scope_;
    std::set<std::pair<std::string, uint32_t>> checkedSizes_;
    std::string hoisted_;
    std::string body_;
    std::string assertions_;
    uint32_t size_ = 0;
};

}  // namespace

std::string SharedTypes::use(const ReflectedMember& member, uint32_t size) {
    const std::string name = cppIdentifier(member.type);
    const auto define = [&](const std::string& identifier) {
        CppScope scope{identifier};
        return blockStruct(identifier, member.members, {size, true}, *this, scope);
    };
    std::string definition = define(name);
    const std::string layout = Digest::of(definition).hex().substr(0, 12);
    const std::string plain = spelling_.isC() ? formatText("{}_{}", spelling_.scopeOf("types"), member.type) : name;
    std::string full = spelling_.isC() ? formatText("{}_{}", plain, layout)
                                       : formatText("::{}::types::layout_{}::{}", spelling_.space(), layout, name);
    uses_.emplace_back(member.type, full);
    if (!defined_.insert(full).second) return full;

    // The plain name serves as long as a source file sees only one layout.
    if (spelling_.isC()) {
        definition = define(full);
        definition +=
            formatText("#ifndef {0}\n#define {0} {1}\n#else\n#undef {0}\n#define {0} {0}_has_several_layouts\n#endif\n",
                       plain, full);
    } else {
        definition = formatText(
            "namespace {}::types {{\ninline namespace layout_{} {{\n#pragma pack(push, 1)\n{}#pragma "
            "pack(pop)\n}}\n}}\n",
            spelling_.space(), layout, definition);
    }
    definitions_ += formatText("\n#ifndef SHADERKILN_TYPE_{0}\n#define SHADERKILN_TYPE_{0}\n{1}#endif\n",
                               Digest::of(full).hex().substr(0, 16), definition);
    return full;
}

std::string blockStruct(const std::string& identifier, std::span<const ReflectedMember> members, StructSize size,
                        SharedTypes& types, CppScope& scope) {
    return StructWriter(identifier, members, size, types, scope).definition();
}

}  // namespace shaderkiln
