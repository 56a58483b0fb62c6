#include "plugin/compat/glslang_library/unit.hpp"

#include "plugin/compat/glslang_library/settings.hpp"

namespace shaderkiln::libglslang {

std::optional<std::string> Unit::preprocess(Includer* includer, bool prints, Log& log) {
    Session session(options);
    session.includes.serve(includes, includer);
    Compilation& compilation = session.compilation;
    std::optional<std::string> text;
    if (prints) {
        text = compilation.preprocess(source);
    } else if (compilation.scan(source)) {
        text.emplace();
    }
    log.messages = glslangMessages(compilation.diagnostics(), compilation.sources(), placeStyleOf(messages));
    if (!text) log.messages += glslangErrorCount(compilation.diagnostics());
    return text;
}

bool Unit::parse(Includer& includer, Log& log) {
    auto session = std::make_unique<Session>(options);
    const bool succeeded = addTo(*session, &includer);
    const Compilation& compilation = session->compilation;
    log.messages = glslangMessages(compilation.diagnostics(), compilation.sources(), placeStyleOf(messages));
    log.debug = (messages & EShMsgBuiltinSymbolTable) ? compilation.dumpLatestBuiltins() : "";
    if (messages & EShMsgAST) log.debug += compilation.dumpLatestUnit();
    if (!succeeded) {
        log.messages += glslangErrorCount(compilation.diagnostics());
        return false;
    }
    parsed = std::move(session);
    return isParsed = true;
}

bool Unit::addTo(Session& session, Includer* includer) {
    session.compilation.options() = options;
    // Whether debug information is wanted is said only later, so parsing notes what that would need.
    session.compilation.options().debugInfo.lines = true;
    session.includes.serve(includes, includer);
    return session.compilation.add(source);
}

}  // namespace shaderkiln::libglslang
