#pragma once

#include <map>
#include <string>
#include <vector>

#include "plugin/model/options.hpp"

/// From the text of an option to its value. Each throws a `Failure` that says what to write.
namespace shaderkiln {

/// A comma within brackets separates nothing, unless the brackets do not pair up.
std::vector<std::string_view> splitOutsideBrackets(std::string_view text);

/// `NAME=VALUE` or `NAME`.
Define parseDefine(const std::string& text);
/// `NAME=A,B`; `NAME?=A,B` may also be undefined; `NAME` is `NAME?=1`.
Axis parseAxis(std::string text);
/// `FOG=1` has that value, `SKIN` has any, and `!UV` is undefined.
MacroTest parseMacroTest(std::string_view text);
Exclusion parseExclusion(const OptionValue& exclusion);
NamedVariant parseVariant(const OptionValue& variant);

Stage parseStage(std::string_view text);
Target parseTarget(const std::string& text);
MinorVersion parseSpirvVersion(const std::string& text);
LanguageVersion parseLanguageVersion(const std::string& text);
Optimization parseOptimization(const std::string& text);
/// "true" is `Lines`.
DebugLevel parseDebugLevel(const std::string& text);
uint32_t parseCount(std::string_view text);
std::string parseEntryPoint(const std::string& text);
BindingShift parseBindingShift(const std::string& text);
GatheredBlock parseGatheredBlock(const std::string& text);

/// These add to what is there.
void parseLanguages(const std::string& text, std::vector<Language>& languages);
void parseLimits(const std::string& text, ResourceLimits& limits);
void parseBlockStorage(const std::string& text, RelaxedRules& rules);
void parseDefaultSet(const std::string& text, std::map<Stage, uint32_t>& sets);
void parseUniformLocation(const std::string& text, std::map<std::string, uint32_t>& locations);

}  // namespace shaderkiln
