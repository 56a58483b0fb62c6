#include "compiler/spirv/debug_info.hpp"

#include "compiler/base/paths.hpp"
#include "compiler/lang/spirv_format.hpp"
#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/recorded_options.hpp"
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

/// Whether the module can hold a constant without asking more of a device, or passing a limit.
bool isFreeToDeclare(const Emitter& emitter, const Type& type) {
    constexpr uint64_t mostComponents = 16384;
    const Type& inner = type.innermost();
    const bool hasLongVector = inner.isLongVector() || (inner.isRecord() && inner.record->hasLongVector);
    const EnumSet<TypeKind> plainKinds = {TypeKind::Numeric, TypeKind::Array, TypeKind::Struct};
    if (!(kindsIn(type) - plainKinds).empty() || hasLongVector || componentCount(type) > mostComponents) return false;
    for (const Scalar scalar : scalarsIn(type)) {
        for (const Capability needed : lang::infoOf(scalar).needs.capabilities) {
            if (!emitter.module.has(needed)) return false;
        }
    }
    return true;
}

}  // namespace

DebugInfo::DebugInfo(Emitter& emitter) : emitter_(emitter) {
    if (describesProgram()) set_ = emitter.module.newId();
    // Also those that give only macros, or code that nothing calls: a debugger compiles the shader again from them.
    for (const Inclusion* inclusion : emitter.shader.inclusions)
        fileOf({.inclusion = inclusion, .file = inclusion->path});
    if (!describesProgram()) return;
    constexpr uint32_t dwarfVersion = 4;
    const auto language = emitter.shader.dialect.isEs() ? spv::SourceLanguage::ESSL : spv::SourceLanguage::GLSL;
    unit_ = describe(DebugOp::DebugCompilationUnit,
                     {number(1), number(dwarfVersion), files_.front().source, number(indexOf(language))});
}

Id DebugInfo::number(uint64_t value) {
    return uintConstant(emitter_, static_cast<uint32_t>(value));
}

Id DebugInfo::describe(DebugOp op, const Operands& operands) {
    return emitter_.module.share(Op::ExtInst, spirv::typeOf(emitter_, *voidType()), concatenate({set_, op}, operands));
}

Id DebugInfo::describeApart(DebugOp op, const Operands& operands) {
    return emitter_.module.declare(Op::ExtInst, spirv::typeOf(emitter_, *voidType()),
                                   concatenate({set_, op}, operands));
}

void DebugInfo::annotate(DebugOp op, const Operands& operands) {
    ModuleBuilder& module = emitter_.module;
    module.append(emitter_.body.code, Op::ExtInst,
                  concatenate({spirv::typeOf(emitter_, *voidType()), module.newId(), set_, op}, operands));
}

DebugInfo::File& DebugInfo::fileOf(const Position& position) {
    if (const auto known = filesByName_.find(position.file); known != filesByName_.end()) return *known->second;
    const auto& wanted = emitter_.options.debugInfo;
    const std::string path = relativeTo(wanted.baseDirectory, position.file);
    // A name from `#line` has no text that is known here.
    const std::string_view text = position.file == position.inclusion->path ? position.inclusion->text : "";
    File*& file = filesByPath_[path];
    if (files_.empty())
        file = &addFile(wanted.sourcePath.value_or(path), wanted.sourceText ? *wanted.sourceText : text);
    if (!file) file = &addFile(path, text);
    return *(filesByName_[std::string(position.file)] = file);
}

DebugInfo::File& DebugInfo::addFile(std::string_view path, std::string_view text) {
    File& file = files_.emplace_back(File{text, emitter_.module.string(path)});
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
    if (&function == emitter_.shader.entryPoint) entryPoint_ = scopes_[0];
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
    describedGlobals_.insert(&variable);
    const Id name = emitter_.module.string(variable.name.text());
    const Operands place = placeOf(variable.loc);
    const Operands start = concatenate({name, typeOf(storedType(variable))}, place);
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

// Revision 100 takes no constant but a plain number as a global, and the validators that know only it insist on that.
Id DebugInfo::holding(const Type& type, Id constant) {
    const Id pointer = pointerTo(emitter_, StorageClass::Private, spirv::typeOf(emitter_, type));
    return emitter_.module.declare(Op::Variable, pointer, {StorageClass::Private, constant});
}

Id DebugInfo::standInFor(const Variable& variable) {
    const Type& type = *variable.type;
    const bool isConstant = variable.value || variable.isSpecialized;
    if (!isConstant || !isFreeToDeclare(emitter_, type)) return describe(DebugOp::DebugInfoNone, {});
    const Id value =
        variable.isSpecialized ? specializedValueOf(emitter_, variable) : constantValueOf(emitter_, *variable.value);
    if (!variable.isSpecialized && type.isScalar() && type.scalar() != Scalar::Bool) return value;
    return holding(type, value);
}

void DebugInfo::finish() {
    if (!describesProgram()) return;
    for (const Variable* variable : emitter_.shader.globals) {
        if (!describedGlobals_.contains(variable)) describeGlobal(*variable, standInFor(*variable));
    }
    if (workgroupStages.has(emitter_.stage()) && entryPoint_ != 0) {
        const Variable size{.name = emitter_.workspace.names.intern("gl_WorkGroupSize"),
                            .type = numericType(Scalar::Uint, 3)};
        describeGlobal(size, holding(*size.type, workgroupSizeOf(emitter_)));
    }
    for (; !pendingReferents_.empty(); pendingReferents_.pop_front()) describeReferent(*pendingReferents_.front());
    ModuleBuilder& module = emitter_.module;
    if (entryPoint_ != 0) {
        const std::string arguments =
            emitter_.options.debugInfo.recordsOptions ? describeArguments(emitter_.options, emitter_.shader) : "";
        std::string_view text = arguments;
        describe(DebugOp::DebugEntryPoint,
                 {entryPoint_, unit_, module.string("Shaderkiln"), module.string(takeChunk(text))});
    }
    module.import(formatText("{}{}", spv::debugSetPrefix, revision_), set_);
}

void DebugInfo::describeSources(const Operands& language) {
    ModuleBuilder& module = emitter_.module;
    const auto& wanted = emitter_.options.debugInfo;
    // SPIR-V 1.0 has no instruction for these, so they stand before the source's text.
    std::string comments;
    for (const std::string& process :
         wanted.recordsOptions ? describeProcesses(emitter_.options, emitter_.shader) : std::vector<std::string>()) {
        std::string_view text = process;
        if (emitter_.hasSpirv(1)) {
            module.append(Section::Processes, Op::ModuleProcessed, withString({}, takeChunk(text)));
        } else {
            comments += formatText("// OpModuleProcessed {}\n", process);
        }
    }
    if (!wanted.lines) return module.append(Section::Sources, Op::Source, language);
    if (!comments.empty()) comments += "#line 1\n";
    for (const File& file : files_) {
        const std::string text = std::exchange(comments, {}).append(file.text);
        std::string_view rest = text;
        module.append(Section::Sources, Op::Source, withString(concatenate(language, {file.name}), takeChunk(rest)));
        while (!rest.empty()) module.append(Section::Sources, Op::SourceContinued, withString({}, takeChunk(rest)));
    }
}

}  // namespace shaderkiln::spirv
