#pragma once

#include "compiler/compilation.hpp"
#include "plugin/compat/glslang_library/defaults.hpp"
#include "plugin/compat/glslang_library/includes.hpp"
#include "plugin/compat/glslang_library/log.hpp"

// glslang parses each shader on its own and links the trees later, while a `Compilation` holds all the units of a
// program. So a unit keeps its source. A program of one shader, which is what nearly all callers link, takes over the
// compilation that parsed it; any other reads its units again.
namespace shaderkiln::libglslang {

/// A compilation with its files.
struct Session {
    explicit Session(CompileOptions options) : compilation(std::move(options), includes) {}

    Includes includes;
    Compilation compilation;
};

/// A shader's settings and source.
struct Unit {
    /// Returns the text, if `prints`. Messages of these steps go to `log`.
    std::optional<std::string> preprocess(Includer* includer, bool prints, Log& log);
    bool parse(Includer& includer, Log& log);
    /// Adds the unit to a session, under its own options.
    bool addTo(Session& session, Includer* includer);

    /// For a setter, which can neither throw nor return a failure. The next step fails in its place.
    template <typename Change>
    void change(Change apply) noexcept {
        try {
            apply(options);
        } catch (const std::bad_alloc&) {
            lacksASetting = true;
        }
    }

    void requireSettings() const {
        if (lacksASetting) throw std::bad_alloc();
    }

    EShLanguage stage = EShLangVertex;
    CompileOptions options = glslangDefaults();
    bool lacksASetting = false;
    Source source;
    EShMessages messages = EShMsgDefault;
    std::vector<IncludeAnswer> includes;

    bool isParsed = false;
    /// Null once a program has taken it.
    std::unique_ptr<Session> parsed;
};

}  // namespace shaderkiln::libglslang
