#include "plugin/emit/embed/initializers.hpp"

#include <cstring>

#include "plugin/base/module_text.hpp"
#include "plugin/emit/embed/cpp_text.hpp"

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

}  // namespace

void Initializers::add(std::string_view value) {
    appendItem(open_.back().text, value, open_.back().separator);
}

std::string Initializers::close() {
    std::string text = std::move(open_.back().text);
    open_.pop_back();
    return text;
}

void Initializers::define(std::string_view type, std::string_view name, std::string_view items) {
    arrays_ += formatText("{} {} {}[] = {{\n{}}};\n", spelling_.isC() ? "static const" : "constexpr", type, name,
                          indented(items));
}

void Initializers::addNumber(uint32_t number, Number kind) {
    switch (kind) {
        case Number::Plain: return add(std::to_string(number));
        case Number::Stages: return add(formatText("0x{:x}", number));
        case Number::ConstantId: return add(spelling_.constantId(number));
        case Number::SetOrBinding: return add(formatText("{}U", number));
    }
}

void Initializers::addBits(uint64_t bits) {
    add(formatText("0x{:x}U", bits));
}

void Initializers::addPipelineOnce(const ProgramReflection& reflection) {
    std::string& members = pipelines_[&reflection];
    if (members.empty()) {
        beginGroup();
        addPipeline(reflection);
        members = close();
    }
    add(members);
}

void Initializers::addText(std::string_view text) {
    add(cppString(text));
}

const std::string& Initializers::wordsOf(const OutputFile& file) {
    const auto [known, isNew] = files_.try_emplace(&file, formatText("{}code{}", prefix_, files_.size()));
    if (isNew) {
        std::vector<uint32_t> words((file.bytes().size() + sizeof(uint32_t) - 1) / sizeof(uint32_t));
        std::memcpy(words.data(), file.bytes().data(), file.bytes().size());
        define(spelling_.standardType("uint32_t"), known->second, wordList(words, 10, ""));
    }
    return known->second;
}

void Initializers::addCode(const OutputFile& module) {
    add(formatText("{0}, sizeof {0}", wordsOf(module)));
}

void Initializers::addBytecode(const OutputFile* file) {
    if (file == nullptr) return add(spelling_.isC() ? "NULL, 0" : "nullptr, 0");
    add(formatText("{}, {}", wordsOf(*file), file->bytes().size()));
}

void Initializers::addTranslatedText(const OutputFile& file) {
    const auto [known, isNew] = files_.try_emplace(&file, formatText("{}text{}", prefix_, files_.size()));
    if (isNew) define("char", known->second, characterList(file.bytes()));
    add(known->second);
}

/// In C, a list is two members.
void Initializers::endList(std::string_view type, size_t count) {
    const std::string items = close() + ',';
    std::string name = spelling_.isC() ? "NULL" : "nullptr";
    if (count != 0) {
        const auto [known, isNew] =
            lists_.try_emplace({type, Digest::of(items)}, formatText("{}list{}", prefix_, lists_.size()));
        if (isNew) define(spelling_.type(type), known->second, items);
        name = known->second;
    }
    const std::string members = formatText("{}, {}", name, count);
    add(spelling_.isC() ? members : '{' + members + '}');
}

}  // namespace shaderkiln
