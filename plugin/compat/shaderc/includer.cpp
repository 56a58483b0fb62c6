#include "plugin/compat/shaderc/includer.hpp"

#include <memory>

namespace shaderkiln::libshaderc {
namespace {

IncludedFile unreadable(const IncludeRequest& request, std::string problem) {
    return {std::string(request.name), {.status = FileContent::Status::Unreadable, .problem = std::move(problem)}};
}

}  // namespace

IncludedFile Includer::ask(const IncludeRequest& request, shaderc_include_type type) const {
    const auto release = [this](shaderc_include_result* answer) {
        if (options_.releaseInclude) options_.releaseInclude(options_.includeData, answer);
    };
    // An answer may point into the texts of its question.
    const std::string name(request.name);
    const std::string requester(request.requester);
    const std::unique_ptr<shaderc_include_result, decltype(release)> answer(
        options_.resolveInclude(options_.includeData, name.c_str(), type, requester.c_str(), request.depth), release);
    if (!answer) return unreadable(request, "the include callback gave no answer");

    std::string content = answer->content ? std::string(answer->content, answer->content_length) : "";
    if (!answer->source_name || answer->source_name_length == 0) return unreadable(request, std::move(content));
    return {{answer->source_name, answer->source_name_length}, {FileContent::Status::Read, std::move(content)}};
}

std::optional<IncludedFile> Includer::resolve(const IncludeRequest& request) {
    if (!options_.resolveInclude) return unreadable(request, "the options have no include callbacks");
    if (request.quoted) {
        IncludedFile file = ask(request, shaderc_include_type_relative);
        if (file.content.status == FileContent::Status::Read) return file;
    }
    return ask(request, shaderc_include_type_standard);
}

}  // namespace shaderkiln::libshaderc
