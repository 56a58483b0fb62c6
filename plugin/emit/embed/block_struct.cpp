#include "plugin/emit/embed/block_struct.hpp"

#include <algorithm>
#include <vector>

#include "compiler/base/format.hpp"
#include "plugin/emit/reflect/numeric_type.hpp"

namespace shaderkiln {
namespace {

/// A type that is written around a name: `float name[4]`.
struct CppType {
    std::string before;
    std::string after;
    uint32_t size = 0;
};

std::string scalarName(const NumericType& type, const Spelling& spelling) {
    if (type.kind == NumericType::Kind::Float && type.bits >= 32) return type.bits == 32 ? "float" : "double";
    return spelling.standardType(formatText("{}int{}_t", type.kind == NumericType::Kind::Signed ? "" : "u", type.bits));
}

CppType numericType(const NumericType& type, const ReflectedMember& member, const Spelling& spelling) {
    const std::string scalar = scalarName(type, spelling);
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
    /// The structure is padded to `minimumSize`.
    StructWriter(std::string name, std::span<const ReflectedMember> members, uint32_t minimumSize,
                 const Spelling& spelling, CppScope& outer)
        : name_(std::move(name)), alignment_(widestScalar(members)), spelling_(spelling), outer_(outer), scope_{name_} {
        // Members get their names before any type or padding can take one.
        std::vector<std::pair<const ReflectedMember*, std::string>> ordered;
        for (const ReflectedMember& member : members) ordered.emplace_back(&member, scope_.declare(member.name));
        std::ranges::stable_sort(ordered, {}, [](const auto& item) { return item.first->offset; });
        for (const auto& [member, identifier] : ordered) add(*member, identifier);
        padTo(minimumSize);
    }

    enum class Role : bool { Block, Member };

    std::string definition(Role role) const {
        if (!spelling_.isC()) {
            const std::string attributes = role == Role::Block ? formatText("alignas({}) ", alignment_) : "";
            return formatText("struct {}{} {{\n{}}};\n{}", attributes, name_, indented(body_), assertions_);
        }
        // C has no empty structure.
        if (body_.empty()) return hoisted_;
        const std::string text = formatText("typedef struct {0} {{\n{1}}} {0};\n", name_, indented(body_));
        // C99 cannot ask for an alignment, so only what must end before its natural padding gives its own up.
        const bool isPacked = role == Role::Member && size_ % alignment_ != 0;
        return hoisted_ + (isPacked ? "#pragma pack(push, 1)\n" + text + "#pragma pack(pop)\n" : text) + assertions_;
    }

private:
    /// What C++ declares within the structure, C declares before it.
    std::string declareInner(const std::string& name) {
        return spelling_.isC() ? outer_.declare(name_ + '_' + name) : scope_.declare(name);
    }
    std::string& innerDefinitions() { return spelling_.isC() ? hoisted_ : body_; }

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
        const std::string claim = formatText("offsetof({}, {}) == {}", name_, identifier, member.offset);
        assertions_ += spelling_.isC()
                           ? formatText("typedef char {}[{} ? 1 : -1];\n", declareInner(identifier + "_check"), claim)
                           : formatText("static_assert({});\n", claim);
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
            const StructWriter nested(declareInner(member.name + "_type"), member.members, stride, spelling_, outer_);
            innerDefinitions() += nested.definition(Role::Member);
            return {nested.name_, "", nested.size_};
        }
        const std::optional<NumericType> numeric = NumericType::parse(member.type);
        // What is neither a number nor a structure is a buffer reference or a bindless handle.
        CppType type =
            numeric ? numericType(*numeric, member, spelling_) : CppType{spelling_.standardType("uint64_t"), "", 8};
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
    uint32_t alignment_;
    const Spelling& spelling_;
    CppScope& outer_;
    CppScope scope_;
    std::string hoisted_;
    std::string body_;
    std::string assertions_;
    uint32_t size_ = 0;
};

}  // namespace

std::string blockStruct(const std::string& identifier, std::span<const ReflectedMember> members,
                        const Spelling& spelling, CppScope& scope) {
    return StructWriter(identifier, members, 0, spelling, scope).definition(StructWriter::Role::Block);
}

}  // namespace shaderkiln
