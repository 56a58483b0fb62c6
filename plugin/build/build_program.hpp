#pragma once

#include <string>

#include "plugin/base/workers.hpp"
#include "plugin/build/cache/cache.hpp"
#include "plugin/build/profile_check.hpp"
#include "plugin/build/program_outputs.hpp"
#include "plugin/build/snapshot.hpp"
#include "plugin/build/spirv/spirv_helper.hpp"
#include "plugin/build/spirv/validation.hpp"
#include "plugin/build/spirv/verdicts.hpp"
#include "plugin/emit/translate/translator.hpp"

/// `build` turns one program's recipe into its outputs in memory. `engine` does so for a whole plan, and writes them.
///
/// The same sources and options must give the same bytes anywhere. So the compiler sees only a `Snapshot`, which has
/// each file once and under a name that does not depend on the checkout, and the cache key is made of that same
/// snapshot.
namespace shaderkiln {

/// Numbers of modules.
struct WorkCounts {
    size_t compiled = 0;   ///< Through the parser.
    size_t optimized = 0;  ///< Through the optimizer.
    size_t cacheHits = 0;  ///< From either level of the cache.
    size_t notValidated = 0;
    size_t skippedValidation = 0;

    WorkCounts& operator+=(const WorkCounts& other) {
        compiled += other.compiled;
        optimized += other.optimized;
        cacheHits += other.cacheHits;
        notValidated += other.notValidated;
        skippedValidation += other.skippedValidation;
        return *this;
    }
};

struct ProgramResult {
    ProgramOutputs program;
    WorkCounts counts;
    /// Why the program was compiled, or that it was not.
    std::string explanation;
    /// False if a tool has crashed, which it may not do again.
    bool isReproducible = true;
};

/// What all the programs of a build share.
struct Services {
    Services(const CacheSettings& cacheSettings, size_t threads, const HelperSettings& helpers = {})
        : cache(cacheSettings, helpers), workers(threads), spirvHelper(helpers), translator(helpers) {}

    Cache cache;
    Workers workers;
    SpirvHelper spirvHelper;
    Translator translator;
    Validators validators;
    Verdicts verdicts;
    ProfileCheck profiles;
};

/// Why the program's sources cannot be built together at all, if that is so.
std::optional<Message> findFaultInProgram(const Recipe& recipe);

/// Turns the names in the messages into paths, and adds the notes that only the pipeline can give.
void completeMessages(const Snapshot& snapshot, std::vector<Message>& messages);

/// Turns a program into its outputs, through the cache. Writes nothing else. The messages name files by their paths.
ProgramResult buildProgram(Snapshot& snapshot, Services& services);

}  // namespace shaderkiln
