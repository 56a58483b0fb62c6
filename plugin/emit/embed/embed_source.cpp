#include <cstring>
#include <map>

#include "compiler/base/paths.hpp"
#include "plugin/base/digest.hpp"
#include "plugin/base/word_list.hpp"
#include "plugin/emit/embed/cpp_text.hpp"
#include "plugin/emit/embed/embed.hpp"

namespace shaderkiln {
namespace {

/// Not a string literal, whose length compilers limit.
std::string characterList(std::string_view text) {
    constexpr size_t charactersPerLine = 24;
    std::string list;
    for (size_t index = 0; index < text.size(); ++index) {
        const auto byte = static_cast<unsigned char>(text[index]);
        list += byte < 0x80 ? formatText("{},", byte) : formatText("'\\{:o}',", byte);
        if (index % charactersPerLine == charactersPerLine - 1) list += '\n';
    }
    return list + '0';
}

/// The constant arrays behind the variants. Equal ones are defined once.
class Tables {
public:
    explicit Tables(const Spelling& spelling) : spelling_(spelling) {}

    /// The initializer of a list of that shared type: in C, two members.
    template <typename Item>
    std::string list(std::string_view type, const std::vector<Item>& items) {
        std::string name = spelling_.isC() ? "NULL" : "nullptr";
        if (!items.empty()) {
            const std::string content = lines(items);
            const auto [known, isNew] =
                lists_.try_emplace({type, Digest::of(content)}, formatText("list{}", lists_.size()));
            if (isNew) define(spelling_.type(type), known->second, content);
            name = known->second;
        }
        const std::string members = formatText("{}, {}", name, items.size());
        return spelling_.isC() ? members : '{' + members + '}';
    }

    template <typename Item>
    std::string lines(const std::vector<Item>& items) {
        std::string text;
        for (const Item& item : items) text += value(item) + ",\n";
        return text;
    }

    const std::string& text() const { return text_; }

private:
    void define(std::string_view type, std::string_view name, std::string_view items) {
        text_ += formatText("{} {} {}[] = {{\n{}}};\n", spelling_.isC() ? "static const" : "constexpr", type, name,
                            indented(items));
    }

    std::string codeOf(const OutputFile& file) {
        const auto [known, isNew] = files_.try_emplace(&file, formatText("code{}", files_.size()));
        if (!isNew) return known->second;
        std::vector<uint32_t> words(file.bytes.size() / sizeof(uint32_t));
        std::memcpy(words.data(), file.bytes.data(), words.size() * sizeof(uint32_t));
        define(spelling_.standardType("uint32_t"), known->second, wordList(words, 10, ""));
        return known->second;
    }

    std::string textOf(const OutputFile& file) {
        const auto [known, isNew] = files_.try_emplace(&file, formatText("text{}", files_.size()));
        if (isNew) define("char", known->second, characterList(file.bytes));
        return known->second;
    }

    static std::string value(const Define& define) {
        return formatText("{{{}, {}}}", cppString(define.name), cppString(define.value));
    }

    static std::string value(const ShippedSlot& slot) {
        return formatText("{{{}, {}, {}, {}, {}U, {}U, {}U, {}U}}", cppString(slot.name), cppString(slot.kind),
                          slot.slot, slot.count, slot.set, slot.binding, slot.samplerSet, slot.samplerBinding);
    }

    static std::string value(const ShippedRange& range) {
        return formatText("{{0x{:x}, {}, {}}}", range.stages, range.offset, range.size);
    }

    static std::string value(const ShippedVertexInput& input) {
        return formatText("{{{}, {}, {}, {}}}", cppString(input.name), input.location, input.format, input.size);
    }

    std::string value(const ShippedBinding& binding) const { return spelling_.value(binding); }

    // These define further tables. The order of a call's arguments would leave their order to the compiler.

    std::string value(const ShippedTranslation& translation) {
        const std::string text = textOf(*translation.text);
        return formatText("{{{}, {}, {}, {}, {}}}", cppString(translation.language), translation.version,
                          cppString(translation.entryPoint), text,
                          list("Module::Translation::Slot", translation.slots));
    }

    std::string value(const ShippedModule& module) {
        const std::string code = codeOf(*module.code);
        return formatText("{{0x{0:x}, {1}, {2}, sizeof {2}, {3}, {4}}}", module.stage, cppString(module.source), code,
                          spelling_.value(module.workgroup), list("Module::Translation", module.translations));
    }

    std::string value(const ShippedVariant& variant) {
        std::string lists = list("Define", variant.defines);
        appendItem(lists, list("Module", variant.modules));
        appendItem(lists, list("Binding", variant.bindings));
        appendItem(lists, list("PushConstantRange", variant.pushConstants));
        appendItem(lists, list("VertexInput", variant.vertexInputs));
        const std::string name = cppString(variant.name);
        return spelling_.isC() ? formatText("{{{}, {}}}", name, lists) : formatText("{{{}, {}}}", lists, name);
    }

    const Spelling& spelling_;
    std::string text_;
    std::map<const OutputFile*, std::string> files_;
    std::map<std::pair<std::string_view, Digest>, std::string> lists_;
};

std::string cppSource(const ShippedProgram& program, const Spelling& spelling) {
    Tables tables(spelling);
    const std::string variants = tables.list("Variant", program.variants);
    return formatText(R"(// Generated by Shaderkiln. Do not edit.
#include "{0}.hpp"

namespace {1} {{
namespace {{

{2}
}}  // namespace

const ::{4}::List<::{4}::Variant> variants = {3};

static bool hasValues(const ::{4}::Variant& variant, std::initializer_list<::{4}::Define> defines) {{
    for (const ::{4}::Define& wanted : defines) {{
        std::string_view value = ::{4}::Define::undefined;
        for (const ::{4}::Define& own : variant.defines) {{
            if (own.name == wanted.name) value = own.value;
        }}
        if (value != wanted.value) return false;
    }}
    return true;
}}

const ::{4}::Variant* findVariant(std::initializer_list<::{4}::Define> defines) {{
    for (const ::{4}::Variant& variant : variants) {{
        if (hasValues(variant, defines)) return &variant;
    }}
    return nullptr;
}}

const ::{4}::Variant* findVariant(std::string_view name, std::initializer_list<::{4}::Define> defines) {{
    for (const ::{4}::Variant& variant : variants) {{
        if (variant.name == name && hasValues(variant, defines)) return &variant;
    }}
    return nullptr;
}}

}}  // namespace {1}
)",
                      fileNameOf(program.name), spelling.scopeOf(program.name), tables.text(), variants,
                      spelling.space());
}

std::string cSource(const ShippedProgram& program, const Spelling& spelling) {
    Tables tables(spelling);
    const std::string variants = tables.lines(program.variants);
    return formatText(R"(// Generated by Shaderkiln. Do not edit.
#include "{0}.h"

#include <string.h>

{2}
const KilnVariant {1}_variants[] = {{
{3}}};
const size_t {1}_variant_count = {4};

static int has_value(const KilnVariant* variant, KilnDefine wanted) {{
    for (size_t i = 0; i < variant->define_count; ++i) {{
        const KilnDefine own = variant->defines[i];
        if (strcmp(own.name, wanted.name) == 0) return wanted.value != NULL && strcmp(own.value, wanted.value) == 0;
    }}
    return wanted.value == NULL;
}}

const KilnVariant* {1}_find_variant(const char* name, const KilnDefine* defines, size_t define_count) {{
    for (size_t i = 0; i < {1}_variant_count; ++i) {{
        const KilnVariant* variant = &{1}_variants[i];
        int matches = name == NULL || strcmp(name, variant->name) == 0;
        for (size_t j = 0; matches && j < define_count; ++j) matches = has_value(variant, defines[j]);
        if (matches) return variant;
    }}
    return NULL;
}}
)",
                      fileNameOf(program.name), spelling.scopeOf(program.name), tables.text(), indented(variants),
                      program.variants.size());
}

}  // namespace

std::string embedSource(const ShippedProgram& program, const Spelling& spelling) {
    return spelling.isC() ? cSource(program, spelling) : cppSource(program, spelling);
}

}  // namespace shaderkiln
