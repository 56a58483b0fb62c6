#include "plugin/compat/glslang_library/includes.hpp"

namespace shaderkiln::libglslang {

void Includes::serve(std::vector<IncludeAnswer>& answers, Includer* includer) {
    answers_ = &answers;
    next_ = 0;
    includer_ = includer;
}

std::optional<IncludedFile> Includes::resolve(const IncludeRequest& request) {
    if (next_ == answers_->size() || (*answers_)[next_].name != request.name) {
        answers_->resize(next_);
        answers_->push_back({std::string(request.name), *CallbackFiles::resolve(request)});
    }
    return (*answers_)[next_++].file;
}

IncludedFile Includes::ask(const IncludeRequest& request, bool isLocal) {
    if (!includer_) return unreadable(request, "there is no includer");
    const auto release = [this](Includer::IncludeResult* answer) { includer_->releaseInclude(answer); };
    const std::string name(request.name);
    const std::string requester(request.requester);
    const std::unique_ptr<Includer::IncludeResult, decltype(release)> answer(
        isLocal ? includer_->includeLocal(name.c_str(), requester.c_str(), request.depth)
                : includer_->includeSystem(name.c_str(), requester.c_str(), request.depth),
        release);
    if (!answer) return unreadable(request, "the includer has no such file");
    return answerOf(request, answer->headerName, answer->headerData, answer->headerLength);
}

}  // namespace shaderkiln::libglslang
