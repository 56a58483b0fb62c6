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
    /// Describes the globals that no code has declared, and the entry point.
    void finish();
    /// `language` are the first operands of `OpSource`.
    void describeSources(const Operands& language);

private:
    static constexpr uint32_t flagIsPublic = 3;

    struct File {
        std::string_view text;
        Id name = 0;
        Id source = 0;
    };

    /// A block behind a buffer reference. It may lead back to itself, so its id comes before its description.
    struct Referent {
        Id block = 0;
        Id pointer = 0;
    };

    bool describesProgram() const { return emitter_.options.debugInfo.nonSemantic; }
    File& fileOf(const Position& position);
    File& addFile(std::string_view path, std::string_view text);
    Id number(uint64_t value);
    Id describe(spv::DebugOp op, const Operands& operands);
    /// Even if an equal description exists.
    Id describeApart(spv::DebugOp op, const Operands& operands);
    void annotate(spv::DebugOp op, const Operands& operands);
    /// The source, line and column.
    Operands placeOf(SourceLoc loc);
    /// What shows a debugger the value of a global that no code has declared.
    Id standInFor(const Variable& variable);
    /// A private variable that starts with the constant.
    Id holding(const Type& type, Id constant);

    // debug_types.cpp
    Id typeOf(const Type& type);
    Id scalarOf(Scalar scalar);
    Operands compositeOf(const Record& record);
    Id referenceOf(const Type& type);
    void describeReferent(const Record& block);
    /// Of revision 101.
    Id describeNewer(spv::DebugOp op, const Operands& operands);
    Id opaqueOf(const Type& type);

    Emitter& emitter_;
    Id set_ = 0;
    /// Most debuggers know only 100, so a later one is named only for a type that needs it.
    uint32_t revision_ = 100;
    std::deque<File> files_;
    std::map<std::string, File*, std::less<>> filesByName_;  ///< By each spelling of a path.
    std::map<std::string, File*> filesByPath_;               ///< By the one that the module shows.
    std::set<const Variable*> describedGlobals_;
    std::map<const Record*, Id> records_;
    std::map<uint32_t, Referent> referents_;  ///< By name.
    std::deque<const Record*> pendingReferents_;
    int openReferents_ = 0;
    Id entryPoint_ = 0;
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
