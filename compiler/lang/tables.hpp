// `lang` says what GLSL and SPIR-V are, and `Dialect` says how much of that one unit may use. The tables are generated
// from `definitions/` when Shaderkiln is built. They hold indices in place of pointers, so they need no relocation and
// no parsing when a program starts, and a compile touches only the rows that it asks for.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/lang/generated/enums.hpp"
#include "compiler/lang/generated/spirv.hpp"
#include "compiler/lang/hooks.hpp"
#include "compiler/lang/shape.hpp"
#include "compiler/lang/stage.hpp"
#include "compiler/lang/table_refs.hpp"
#include "compiler/lang/target.hpp"
#include "compiler/lang/vocabulary.hpp"

namespace shaderkiln::lang {

/// The versions that have something. 0 stands for "never" in a start, and for "still" in an end.
struct Versions {
    uint16_t desktopSince = 0;
    uint16_t esSince = 0;
    uint16_t coreUntil = 0;  ///< The first desktop version that has it in the compatibility profile only.
    uint16_t esUntil = 0;
    EnumSet<Api, uint8_t> apis;
    bool underRelaxedRules = false;  ///< In Vulkan too, with GL_EXT_vulkan_glsl_relaxed.
};

struct ExtensionInfo {
    Text name;
    Versions versions;
    uint8_t minimumSpirv = 0;
    Run<Extension> implies;
    Text preferredSpirv;  ///< The extension of SPIR-V to declare for it, where several would do.
};

/// A part of the language: core in some versions, and brought to others by any one of some extensions.
struct FeatureInfo {
    Text description;
    Versions core;
    Versions tolerated;  ///< Where glslang lets a shader use it regardless.
    Run<Extension> extensions;
};

/// The conditions on a built-in: all of some features, in one of some stages.
struct Gate {
    Run<Feature> features;
    StageSet stages;
    Versions tolerated;  ///< Where glslang lets a shader use it without those features.
};

/// What a module declares for something, where SPIR-V's grammar does not say or offers a choice.
struct Needs {
    Run<spv::Capability> capabilities;
    Run<Text> extensions;
};

/// What it takes to use a type of component.
struct ScalarInfo {
    Run<Feature> arithmetic;          ///< Without this feature, if there is one, it is only stored and converted.
    Needs needs;                      ///< To compute with it. From 32 bits on, to have it at all.
    Run<spv::Capability> inMatrices;  ///< As the component of a cooperative matrix.
    bool hasEncoding = false;
    spv::FPEncoding encoding{};
};

struct Parameter {
    Row<Shape> shape;
    Direction direction = Direction::In;
    Role role = Role::None;
    Precision precision = Precision::None;
    uint8_t arrayLength = 0;
    bool constant = false;
    bool anyLength = false;  ///< A long vector may stand for it, if one of the same length stands for all such.
};

struct OperandTemplate {
    enum class Kind : uint8_t { Literal, Constant, Argument, AllArguments };

    Kind kind = Kind::Literal;
    uint32_t value = 0;
};

enum class InstructionSet : uint8_t { Core, Standard, Vendor };

/// What the overloads from one line of a definition file share.
struct Lowering {
    Text name;
    Text dumpLabel;
    Hook hook = Hook::None;
    InstructionSet set = InstructionSet::Core;
    Text vendorSet;  ///< Its name, which is also that of its extension.
    Run<OperandTemplate> operands;
    Needs needs;
};

struct Overload {
    Row<Gate> gate;
    Row<Shape> result;
    Row<Lowering> lowering;
    uint16_t opcode = 0;
    Run<Parameter> parameters;
    Precision precision = Precision::None;  ///< Of the result, where it does not follow from the arguments.

    bool anyLength = false;  ///< The result is as long as the arguments for such parameters.

    bool is(spv::Op op) const { return opcode == indexOf(op) && lowering->set == InstructionSet::Core; }
    bool is(spv::Std450 op) const { return opcode == indexOf(op) && lowering->set == InstructionSet::Standard; }
};

/// A number that is fixed, or that a resource limit gives.
struct Number {
    bool isLimit = false;
    int32_t value = 0;
};

struct RecordInfo;

/// A built-in variable or constant, or a member of a built-in block or structure.
struct VariableInfo {
    enum class Array : uint8_t { No, Unsized, Sized };

    Text name;
    Row<Gate> gate;
    Storage storage = Storage::None;  ///< A member that has one is only in the blocks of that storage.
    Precision precision = Precision::None;
    bool precisionOnDesktop = false;  ///< Most built-ins have a precision in GLSL ES only.
    FlagSet flags;
    Row<Shape> shape;
    Row<RecordInfo> record;  ///< Where the shape is a structure's or a block's.
    Array array = Array::No;
    Number length;  ///< Of a sized array; the most that an unsized one may have, if not 0.
    Run<Number> values;
    bool hasBuiltIn = false;
    spv::BuiltIn builtIn{};
    Needs needs;  ///< Its capabilities replace those that the SPIR-V grammar lists.
    Text dumpLabel;
    Text dumpStorage;
};

/// What redeclaring a built-in variable may add to it.
struct Redeclaration {
    FlagSet flags;
    EnumSet<LayoutKey> keys;
};

struct RecordInfo {
    Text name;
    Run<VariableInfo> members;
    Row<Gate> gate;
    bool isBlock = false;
};

/// A layout qualifier that is about the whole shader. At most one of a group applies.
struct ModeInfo {
    Text name;
    ModeGroup group{};
    Storage storage = Storage::None;
    Text variable;  ///< The built-in whose redeclaration carries it, if it does not stand alone.
    bool takesValue = false;
    int32_t minimum = 0;
    Number maximum;        ///< 0 for none.
    int32_t vertices = 0;  ///< Of a primitive.
    bool hasExecutionMode = false;
    spv::ExecutionMode executionMode{};
    Needs needs;
    Text dumpLabel;
};

enum class WordKind : uint8_t {
    // clang-format off
    Keyword, Type, Storage, Flag, Precision, Reserved,        // Not identifiers.
    Function, Variable, BlockMember,                          // The outermost scope.
    Layout, LayoutFlag, Packing, Order, Format, Mode,         // Within layout(...).
    Attribute, Extension, Limit, Redeclaration,
    // clang-format on
};

inline constexpr EnumSet<WordKind> keywordKinds = {WordKind::Keyword, WordKind::Type, WordKind::Storage, WordKind::Flag,
                                                   WordKind::Precision};

inline constexpr EnumSet<WordKind> layoutKinds = {WordKind::Layout, WordKind::LayoutFlag, WordKind::Packing,
                                                  WordKind::Order,  WordKind::Format,     WordKind::Mode};

/// One meaning of a name. `value` is an enumerator or a row, as the kind says.
struct Word {
    Text name;
    WordKind kind = WordKind::Keyword;
    Scalar scalar = Scalar::None;  ///< Of an image format.
    Row<Gate> gate;
    uint16_t value = 0;
    uint16_t count = 0;  ///< Of a function's overloads.

    template <typename Enum>
    Enum as() const {
        return static_cast<Enum>(value);
    }

    template <typename T>
    const T& row() const {
        return *Row<T>{value};
    }

    std::span<const Overload> overloads() const { return table<Overload>().subspan(value, count); }
};

/// Every meaning that `name` has in any version. `hash` is its `hashName`.
std::span<const Word> findWords(std::string_view name, uint32_t hash);

/// The first word with that meaning, or null.
const Word* findSpelling(WordKind kind, size_t value);

template <typename Enum>
std::string_view spell(WordKind kind, Enum value) {
    const Word* word = findSpelling(kind, indexOf(value));
    return word ? word->name.view() : std::string_view();
}

inline const ExtensionInfo& infoOf(Extension extension) {
    return table<ExtensionInfo>()[indexOf(extension)];
}

inline const ScalarInfo& infoOf(Scalar scalar) {
    return table<ScalarInfo>()[indexOf(scalar)];
}

inline const FeatureInfo& infoOf(Feature feature) {
    return table<FeatureInfo>()[indexOf(feature)];
}

}  // namespace shaderkiln::lang
