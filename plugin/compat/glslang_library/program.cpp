#include <algorithm>

#include "plugin/compat/glslang_library/program_state.hpp"
#include "plugin/compat/glslang_library/shader_state.hpp"

namespace glslang {

using namespace shaderkiln;
using namespace shaderkiln::libglslang;

TProgram::TProgram() : state_(new(std::nothrow) ProgramState) {}

TProgram::~TProgram() {
    delete state_;
}

bool TProgram::link(EShMessages messages) {
    if (!state_ || std::exchange(state_->hasLinked, true)) return false;
    return state_->isLinked = state_->log.guard([&] {
        LinkedProgram::Units units;
        for (const std::list<TShader*>& stage : shaders_) {
            for (const TShader* shader : stage) {
                if (!ShaderState::of(*shader)) throw std::bad_alloc();
                units.push_back(ShaderState::of(*shader)->intermediate.unit);
            }
        }
        if (units.empty()) return true;
        state_->linked = LinkedProgram::link(std::move(units), messages, state_->log);
        if (!state_->linked) return false;

        for (size_t stage = 0; stage < std::size(shaders_); ++stage) {
            if (shaders_[stage].empty()) continue;
            Intermediate& first = ShaderState::of(*shaders_[stage].front())->intermediate;
            state_->intermediates[stage].unit = first.unit;
            state_->intermediates[stage].program = state_->linked;
            intermediates_[stage] = &state_->intermediates[stage];
            // In glslang, a stage's only shader and the program have the same tree.
            if (shaders_[stage].size() == 1) first.program = state_->linked;
        }
        return true;
    });
}

const char* TProgram::getInfoLog() {
    return state_ ? state_->log.text() : Log::outOfMemory;
}

const char* TProgram::getInfoDebugLog() {
    return state_ ? state_->log.debug.c_str() : "";
}

TIoMapper::~TIoMapper() = default;
TIoMapResolver::~TIoMapResolver() = default;

TIoMapper* GetGlslIoMapper() {
    return new (std::nothrow) TIoMapper;
}

TIoMapResolver* TProgram::getGlslIoResolver(EShLanguage /*stage*/) {
    std::unique_ptr<TIoMapResolver> resolver;
    const auto make = [&] {
        resolver.reset(new TIoMapResolver);  // NOLINT(modernize-make-unique): the constructor is private.
        state_->resolvers.push_back(resolver.get());
        return true;
    };
    return state_ && state_->log.guard(make) ? resolver.release() : nullptr;
}

bool TProgram::mapIO(TIoMapResolver* resolver, TIoMapper* mapper) {
    return state_ && state_->isLinked && state_->log.guard([&] {
        // Only a program that was built with glslang's own headers can have another.
        if (resolver && std::ranges::count(state_->resolvers, resolver) == 0)
            fail("this glslang is Shaderkiln, which takes only a resolver from this program's getGlslIoResolver");
        if (state_->linked) state_->linked->map(mapper != nullptr);
        return true;
    });
}

}  // namespace glslang
