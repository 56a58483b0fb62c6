#pragma once

#include <array>
#include <optional>
#include <span>

#include "compiler/lang/tables.hpp"

namespace shaderkiln {

struct Expr;

/// The numbers that `layout(...)` gives one declaration.
class LayoutValues {
public:
    constexpr LayoutValues() { values_.fill(unset); }

    bool has(LayoutKey key) const { return values_[indexOf(key)] != unset; }
    /// 0 where it is not set.
    uint32_t operator[](LayoutKey key) const { return has(key) ? values_[indexOf(key)] : 0; }
    std::optional<uint32_t> find(LayoutKey key) const { return has(key) ? std::optional((*this)[key]) : std::nullopt; }

    void set(LayoutKey key, uint32_t value) { values_[indexOf(key)] = value; }
    void clear(LayoutKey key) { values_[indexOf(key)] = unset; }
    void inherit(LayoutKey key, const LayoutValues& from) {
        if (!has(key)) values_[indexOf(key)] = from.values_[indexOf(key)];
    }

    bool operator==(const LayoutValues&) const = default;

private:
    static constexpr uint32_t unset = UINT32_MAX;
    std::array<uint32_t, layoutKeyCount> values_{};
};

/// One `spirv_...(...)` of GL_EXT_spirv_intrinsics: a piece of SPIR-V that the shader spells out.
struct Intrinsic {
    struct Operand {
        const Expr* value = nullptr;  ///< Null for a type.
        const struct Type* type = nullptr;
        bool isId = false;  ///< The value is passed by the id of a constant, and not as a literal.
    };

    Keyword kind = Keyword::None;
    uint32_t number = 0;  ///< The opcode, decoration, execution mode or storage class.
    std::string_view instructionSet;
    std::span<const std::string_view> extensions;
    std::span<const uint32_t> capabilities;
    std::span<const Operand> operands;
    const Intrinsic* next = nullptr;  ///< On the same declaration.
};

/// What a declaration says besides its type. Expressions have none: ask their variable.
struct Qualifiers {
    Storage storage = Storage::None;
    Precision precision = Precision::None;
    Packing packing = Packing::None;
    MatrixOrder order = MatrixOrder::None;
    spv::ImageFormat format = spv::ImageFormat::Unknown;
    FlagSet flags;
    LayoutValues layout;
    const Intrinsic* intrinsics = nullptr;

    bool has(Flag flag) const { return flags.has(flag); }
    bool has(LayoutKey key) const { return layout.has(key); }
    bool hasLayout() const {
        return packing != Packing::None || order != MatrixOrder::None || format != spv::ImageFormat::Unknown ||
               flags.hasAny(layoutFlags) || layout != LayoutValues();
    }
    bool isInterface() const { return storage == Storage::In || storage == Storage::Out; }
    bool isResource() const { return storage == Storage::Uniform || storage == Storage::Buffer; }

    const Intrinsic* findIntrinsic(Keyword kind) const {
        const Intrinsic* intrinsic = intrinsics;
        while (intrinsic && intrinsic->kind != kind) intrinsic = intrinsic->next;
        return intrinsic;
    }
};

/// Whether a block with these qualifiers has a packing, and its members offsets.
inline bool isLaidOut(const Qualifiers& qualifiers) {
    return traitsOf(qualifiers.storage).has(StorageTrait::LaidOut) || qualifiers.has(Flag::PerTask);
}

}  // namespace shaderkiln
