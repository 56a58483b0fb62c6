#include "plugin/compat/shaderc/includer.hpp"

#include <memory>

namespace shaderkiln::libshaderc {

IncludedFile Includer::ask(const IncludeRequest& request, bool isLocal) {
    if (!options_.resolveInclude) return unreadable(request, "the options have no include callbacks");
    const shaderc_include_type type = isLocal ? shaderc_include_type_relative : shaderc_include_type_standard;
    const auto release = [this](shaderc_include_result* answer) {
        if (options_.releaseInclude) options_.releaseInclude(options_.includeData, answer);
    };
    // An answer may point into the texts of its question.
    const std::string name(request.name);
    const std::string requester(request.requester);
    const std::unique_ptr<shaderc_include_result, decltype(release)> answer(
        options_.resolveInclude(options_.includeData, name.c_str(), type, requester.c_str(), request.depth), release);
    if (!answer) return unreadable(request, "the include callback gave no answer");
    const std::string_view path(answer->source_name, answer->source_name ? answer->source_name_length : 0);
    return answerOf(request, path, answer->content, answer->content_length);
}

}  // namespace shaderkiln::libshaderc
