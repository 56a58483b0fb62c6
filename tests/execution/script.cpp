#include "tests/execution/script.hpp"

#include <algorithm>
#include <bit>
#include <regex>
#include <sstream>
#include <stdexcept>

namespace shaderkiln::tests {
namespace {

void appendBits(Bytes& bytes, uint64_t bits, size_t size) {
    for (size_t index = 0; index < size; ++index) bytes.push_back(static_cast<uint8_t>(bits >> (8 * index)));
}

uint64_t bitsOf(const std::string& type, const std::string& number) {
    if (type == "float") return std::bit_cast<uint32_t>(std::stof(number));
    if (type == "double") return std::bit_cast<uint64_t>(std::stod(number));
    return std::stoull(number, nullptr, 0);  // A negative number wraps around.
}

/// "int 1 2 float 0.5 @3": a type applies to the numbers after it, and nothing is padded.
Contents readContents(const std::string& text) {
    const std::map<std::string, size_t> sizes = {{"int8", 1},  {"int16", 2}, {"int", 4},
                                                 {"int64", 8}, {"float", 4}, {"double", 8}};
    Contents contents;
    std::string type;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        if (sizes.contains(word)) {
            type = word;
        } else if (word.starts_with('@')) {
            contents.addresses[contents.bytes.size()] = static_cast<uint32_t>(std::stoul(word.substr(1)));
            appendBits(contents.bytes, 0, sizeof(uint64_t));
        } else {
            appendBits(contents.bytes, bitsOf(type, word), sizes.at(type));
        }
    }
    return contents;
}

/// "rgba8 2x2 linear"
Resource readImage(Resource::Kind kind, std::istream& words) {
    Resource image{.kind = kind};
    std::string size;
    std::string filter;
    words >> image.format >> size >> filter;
    std::ranges::replace(size, 'x', ' ');
    std::istringstream(size) >> image.size[0] >> image.size[1] >> image.size[2];
    image.isFiltered = filter == "linear";
    return image;
}

/// "// SUBJECT: VALUES"
void readComment(Script& script, const std::string& subject, const std::string& values, const std::string& line) {
    using enum Resource::Kind;
    std::istringstream words(subject);
    std::istringstream numbers(values);
    std::string verb;
    uint32_t id = 0;
    words >> verb >> id;
    if (verb == "gives") {
        for (std::string number; numbers >> number;) script.values.push_back({number, line});
    } else if (verb == "groups") {
        numbers >> script.groups[0] >> script.groups[1] >> script.groups[2];
    } else if (verb == "buffer" || verb == "uniform") {
        script.resources[id] = {verb == "buffer" ? StorageBuffer : UniformBuffer, readContents(values)};
    } else if (verb == "image" || verb == "texture") {
        script.resources[id] = readImage(verb == "image" ? Image : Texture, words);
        script.resources[id].contents = readContents(values);
    } else if (verb == "push") {
        script.pushConstants = readContents(values);
    } else if (verb == "constant") {
        script.specializations[id] = readContents(values).bytes;
    } else if (verb == "after") {
        script.finalContents[id] = readContents(values).bytes;
    } else {
        throw std::invalid_argument("not understood: " + line);
    }
}

}  // namespace

Script readScript(const std::string& shader) {
    // Prose starts with a capital, so a misspelled expectation is not taken for it.
    const std::regex instruction("// ([a-z][a-z0-9 ]*):(.*)");
    Script script;
    std::istringstream lines(shader);
    for (std::string line; std::getline(lines, line);) {
        std::smatch parts;
        if (std::regex_search(line, parts, instruction)) readComment(script, parts[1], parts[2], line);
    }
    return script;
}

}  // namespace shaderkiln::tests
