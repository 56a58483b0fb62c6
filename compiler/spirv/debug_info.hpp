#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

/// Source lines, and for debuggers NonSemantic.Shader.DebugInfo.100: functions, scopes, variables and their types.
class DebugInfo {
public:
    explicit DebugInfo(Emitter& emitter);

    /// A line is written only once an instruction follows it.
    void setLine(SourceLoc loc) { wanted_ = loc; }
    void flushLine();
    /// A line and a scope last until their block ends.
    void forgetLine();

    void beginFunction(const Function& function, Id id);
    void enterScope(SourceLoc loc);
    void leaveScope();
    void describeGlobal(const Variable& variable, Id id);
    /// `argument` counts parameters from 1, and is 0 for any other variable.
    void describeLocal(const Variable& variable, uint32_t argument);
    /// `language` are the first operands of `OpSource`.
    void describeSources(const Operands& language);

private:
    static constexpr uint32_t flagIsPublic = 3;

    struct File {
        std::string path;
        std::string_view text;
        Id name = 0;
        Id source = 0;
    };

    bool describesProgram() const { return emitter_.options.debugInfo.nonSemantic; }
    File& fileOf(const Position& position);
    Id number(uint64_t value);
    Id describe(spv::DebugOp op, const Operands& operands);
    /// Even if an equal description exists.
    Id describeApart(spv::DebugOp op, const Operands& operands);
    void annotate(spv::DebugOp op, const Operands& operands);
    /// The source, line and column.
    Operands placeOf(SourceLoc loc);

    // debug_types.cpp
    Id typeOf(const Type& type);
    Id recordOf(const Type& type);
    Id opaqueOf(const Type& type);

    Emitter& emitter_;
    std::deque<File> files_;
    std::map<const Record*, Id> records_;
    std::vector<Id> scopes_;
    Id unit_ = 0;
    Id writtenScope_ = 0;
    SourceLoc wanted_;
    std::pair<Id, int> writtenLine_;
};

/// A lexical scope, for as long as this lives.
class DebugScope {
public:
    DebugScope(Emitter& emitter, SourceLoc loc) : debug_(emitter.debug.get()) {
        if (debug_) debug_->enterScope(loc);
    }
    DebugScope(const DebugScope&) = delete;
    DebugScope& operator=(const DebugScope&) = delete;
    ~DebugScope() {
        if (debug_) debug_->leaveScope();
    }

private:
    DebugInfo* debug_;
};

}  // namespace shaderkiln::spirv
