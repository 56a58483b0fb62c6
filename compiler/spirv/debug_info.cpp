#include "compiler/spirv/debug_info.hpp"

#include "compiler/base/paths.hpp"
#include "compiler/lang/spirv_format.hpp"
#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

using spv::DebugOp;

constexpr uint32_t flagIsLocal = 4;
constexpr uint32_t flagIsDefinition = 8;

/// As much text as one instruction holds, cut between characters.
std::string_view takeChunk(std::string_view& text) {
    constexpr size_t longest = size_t{4} * 65000;
    size_t length = std::min(text.size(), longest);
    for (int step = 0; step < 3 && length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U;
         ++step)
        --length;
    const std::string_view chunk = text.substr(0, length);
    text.remove_prefix(length);
    return chunk;
}

}  // namespace

DebugInfo::DebugInfo(Emitter& emitter) : emitter_(emitter) {
    const File& main = fileOf(emitter.workspace.sources.position(emitter.shader.start));
    if (!describesProgram()) return;
    constexpr uint32_t dwarfVersion = 4;
    const auto language = emitter.shader.dialect.isEs() ? spv::SourceLanguage::ESSL : spv::SourceLanguage::GLSL;
    unit_ = describe(DebugOp::DebugCompilationUnit,
                     {number(1), number(dwarfVersion), main.source, number(indexOf(language))});
}

Id DebugInfo::number(uint64_t value) {
    return uintConstant(emitter_, static_cast<uint32_t>(value));
}

Id DebugInfo::describe(DebugOp op, const Operands& operands) {
    const Id set = emitter_.module.import(spv::debugSetName);
    return emitter_.module.share(Op::ExtInst, spirv::typeOf(emitter_, *voidType()), concatenate({set, op}, operands));
}

Id DebugInfo::describeApart(DebugOp op, const Operands& operands) {
    const Id set = emitter_.module.import(spv::debugSetName);
    return emitter_.module.declare(Op::ExtInst, spirv::typeOf(emitter_, *voidType()), concatenate({set, op}, operands));
}

void DebugInfo::annotate(DebugOp op, const Operands& operands) {
    ModuleBuilder& module = emitter_.module;
    module.append(
        emitter_.body.code, Op::ExtInst,
        concatenate({spirv::typeOf(emitter_, *voidType()), module.newId(), module.import(spv::debugSetName), op},
                    operands));
}

DebugInfo::File& DebugInfo::fileOf(const Position& position) {
    const std::string path = relativeTo(emitter_.options.debugInfo.baseDirectory, position.file);
    if (const auto known = std::ranges::find(files_, path, &File::path); known != files_.end()) return *known;
    // A name from `#line` has no text that is known here.
    File& file =
        files_.emplace_back(File{path, position.file == position.inclusion->path ? position.inclusion->text : ""});
    const auto& wanted = emitter_.options.debugInfo;
    const bool isSource = files_.size() == 1;
    if (isSource && wanted.sourceText) file.text = *wanted.sourceText;
    file.name = emitter_.module.string(isSource ? wanted.sourcePath.value_or(path) : path);
    if (!describesProgram()) return file;

    std::string_view rest = emitter_.options.debugInfo.nonSemanticSource ? file.text : "";
    file.source =
        describe(DebugOp::DebugSource,
                 rest.empty() ? Operands{file.name} : Operands{file.name, emitter_.module.string(takeChunk(rest))});
    while (!rest.empty()) describeApart(DebugOp::DebugSourceContinued, {emitter_.module.string(takeChunk(rest))});
    return file;
}

Operands DebugInfo::placeOf(SourceLoc loc) {
    const Position position = emitter_.workspace.sources.position(loc ? loc : emitter_.shader.start);
    return {fileOf(position).source, number(static_cast<uint32_t>(position.line)),
            number(static_cast<uint32_t>(position.column))};
}

void DebugInfo::forgetLine() {
    writtenLine_ = {};
    writtenScope_ = 0;
}

void DebugInfo::flushLine() {
    if (describesProgram() && writtenScope_ != scopes_.back())
        annotate(DebugOp::DebugScope, {writtenScope_ = scopes_.back()});
    if (!wanted_) return;
    const Position position = emitter_.workspace.sources.position(wanted_);
    const File& file = fileOf(position);
    if (std::exchange(writtenLine_, {file.name, position.line}) == std::pair(file.name, position.line)) return;
    const auto line = static_cast<uint32_t>(position.line);
    if (emitter_.options.debugInfo.lines) emitter_.module.append(emitter_.body.code, Op::Line, {file.name, line, 0U});
    // `#line 0` is valid, but DebugLine counts from 1.
    const uint32_t counted = std::max(line, 1U);
    if (describesProgram())
        annotate(DebugOp::DebugLine, {file.source, number(counted), number(counted), number(0), number(0)});
}

void DebugInfo::beginFunction(const Function& function, Id id) {
    forgetLine();
    setLine(function.loc);
    if (!describesProgram()) return;
    Operands signature = {number(flagIsPublic), typeOf(*function.returnType)};
    for (const Variable* parameter : function.parameters) signature.push_back(typeOf(*parameter->type));
    const Id name = emitter_.module.string(function.name.text());
    const Operands place = placeOf(function.loc);
    const Id flags = number(flagIsPublic);
    const Operands operands = concatenate(concatenate({name, describe(DebugOp::DebugTypeFunction, signature)}, place),
                                          {unit_, name, flags, place[1]});
    // Not shared: a function may be emitted more than once, and each copy needs its own description.
    scopes_ = {describeApart(DebugOp::DebugFunction, operands)};
    flushLine();
    annotate(DebugOp::DebugFunctionDefinition, {scopes_[0], id});
}

void DebugInfo::enterScope(SourceLoc loc) {
    if (describesProgram())
        scopes_.push_back(describe(DebugOp::DebugLexicalBlock, concatenate(placeOf(loc), {scopes_.back()})));
}

void DebugInfo::leaveScope() {
    if (describesProgram()) scopes_.pop_back();
}

void DebugInfo::describeGlobal(const Variable& variable, Id id) {
    if (!describesProgram()) return;
    const Id name = emitter_.module.string(variable.name.text());
    const Operands place = placeOf(variable.loc);
    const Operands start = concatenate({name, typeOf(*variable.type)}, place);
    describe(DebugOp::DebugGlobalVariable, concatenate(start, {unit_, name, id, number(flagIsDefinition)}));
}

void DebugInfo::describeLocal(const Variable& variable, uint32_t argument) {
    if (!describesProgram() || !variable.name) return;
    const Operands place = placeOf(variable.loc);
    Operands operands = concatenate({emitter_.module.string(variable.name.text()), typeOf(*variable.type)}, place);
    operands.append(Operands{scopes_.back(), number(flagIsLocal)});
    if (argument != 0) operands.push_back(number(argument));
    const Id described = describe(DebugOp::DebugLocalVariable, operands);
    const Binding binding =
        variable.value ? Binding{valueOf(emitter_, *variable.value), false} : bindingOf(emitter_, variable);
    setLine(variable.loc);
    flushLine();
    annotate(binding.isPointer ? DebugOp::DebugDeclare : DebugOp::DebugValue,
             {described, binding.id, describe(DebugOp::DebugExpression, {})});
}

void DebugInfo::describeSources(const Operands& language) {
    ModuleBuilder& module = emitter_.module;
    if (!emitter_.options.debugInfo.lines) {
        module.append(Section::Sources, Op::Source, language);
        return;
    }
    for (const File& file : files_) {
        std::string_view rest = file.text;
        module.append(Section::Sources, Op::Source, withString(concatenate(language, {file.name}), takeChunk(rest)));
        while (!rest.empty()) module.append(Section::Sources, Op::SourceContinued, withString({}, takeChunk(rest)));
    }
}

}  // namespace shaderkiln::spirv
