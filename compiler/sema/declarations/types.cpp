#include "compiler/sema/declarations/types.hpp"

#include "compiler/base/input_limits.hpp"
#include "compiler/sema/core/arrayed_interfaces.hpp"
#include "compiler/sema/core/fold.hpp"
#include "compiler/sema/core/indexing.hpp"
#include "compiler/sema/core/precision.hpp"
#include "compiler/sema/declarations/symbols.hpp"

namespace shaderkiln {
namespace {

void limitDepth(Checker& checker, int depth, SourceLoc loc) {
    if (depth <= input_limits::nesting) return;
    checker.workspace.diagnostics.fatal(loc, Diag::InputLimit, "the type is nested more than {} levels deep",
                                        input_limits::nesting);
}

Qualifiers structMemberQualifiers(Checker& checker, const WrittenQualifiers& given, const Type& type) {
    if (!given.loc) return {};
    WrittenQualifiers written = given;
    const Placement placement{Site::StructMember, written.loc, "a member of a structure"};
    if (written.isConst || written.qualifiers.storage != Storage::None) {
        checker.error(written.loc, Diag::Qualifier, "a member of a structure has no storage qualifier");
    }
    // A structure may hold handles, or describe part of a heap. Both have their own qualifiers.
    if (type.innermost().isOpaque() &&
        (checker.has(Feature::EXT_structured_descriptor_heap) || checker.has(Feature::Handles))) {
        allowOnlyKeys(checker, written.qualifiers, {LayoutKey::DescriptorSize}, placement);
        allowOnlyWords(checker, written.qualifiers, {LayoutWord::Format}, placement);
        allowOnlyFlags(checker, written.qualifiers, memoryFlags, placement);
        return written.qualifiers;
    }
    forbidLayout(checker, written, placement);
    allowOnlyFlags(checker, written.qualifiers, {Flag::Precise}, placement);
    return written.qualifiers;
}

}  // namespace

ArraySize checkArraySize(Checker& checker, Expr* size) {
    if (size->isError()) return {.length = 1};
    if (!size->isConstantOrSpecialized() || !size->type->isIntegerScalar() || bitWidth(size->type->scalar()) > 32) {
        checker.error(size->loc, Diag::ArraySize, "an array's size must be a constant int or uint");
        return {.length = 1};
    }
    const auto values = defaultValueOf(*size, checker.arena);
    const int64_t length = values ? (*values)[0].integer() : 1;
    const bool fits = length > 0 && length <= INT32_MAX;
    // What matters of a specialized size is the value that the application gives it.
    if (!fits && !size->isSpecialized)
        checker.error(size->loc, Diag::ArraySize, "an array cannot have {} elements", length);
    return {.length = fits ? static_cast<uint32_t>(length) : 1, .specialized = size->isSpecialized ? size : nullptr};
}

const Type* withDimensions(Checker& checker, const Type* type, std::span<const ArraySize> dimensions, SourceLoc loc) {
    if (containsUnsizedArray(*type)) {
        type = arrayType(checker.arena, withDimensions(checker, type->element, {}, loc), *type->size);
    }
    if (dimensions.empty()) return type;
    if (dimensions.size() > 1 || type->isArray()) checker.require(Feature::ArraysOfArrays, loc);
    limitDepth(checker, nestingDepth(*type) + static_cast<int>(dimensions.size()), loc);
    if (type->isVoid()) {
        checker.error(loc, Diag::InvalidType, "there are no arrays of void");
        return errorType();
    }
    for (size_t index = dimensions.size(); index-- > 0;) type = arrayType(checker.arena, type, dimensions[index]);
    return type;
}

std::span<Member> checkMembers(Checker& checker, std::span<const WrittenMember> written, Site site) {
    const bool inBlock = site == Site::BlockMember;
    const std::span<Member> members = checker.arena.array<Member>(written.size());
    // One entry serves all records, so it may be left over from another.
    const auto firstOfItsName = [&](const Member& member) {
        const Member*& latest = checker.membersByName[member.name];
        const bool isOfThisRecord = !std::less<>()(latest, members.data()) && std::less<>()(latest, &member);
        return isOfThisRecord ? latest : latest = &member;
    };
    for (size_t index = 0; index < members.size(); ++index) {
        const WrittenName& name = written[index].name;
        Member& member = members[index];
        member = {name.name, name.loc, withDimensions(checker, written[index].type, name.dimensions, name.loc),
                  inBlock ? written[index].written.qualifiers
                          : structMemberQualifiers(checker, written[index].written, *written[index].type)};
        if (member.type->isVoid()) {
            checker.error(name.loc, Diag::InvalidType, "a member cannot be void");
            member.type = errorType();
        }
        const bool isBuiltinPerView = member.qualifiers.has(Flag::PerView) && name.name.text().starts_with("gl_");
        if (member.qualifiers.has(Flag::PerView)) sizeViewDimension(checker, *member.type, name.name, name.loc);
        if (member.type->isArray() && !isBuiltinPerView &&
            containsUnsizedArray(inBlock ? *member.type->element : *member.type)) {
            checker.error(name.loc, Diag::ArraySize, "'{}' needs a size", name.name);
        }
        if (const Member* first = firstOfItsName(member); first != &member) {
            // glslang does not compare the names of one list, and finds the first.
            const bool isOfSameList = first >= &members[written[index].firstOfList];
            checker
                .breach(lapseIf(isOfSameList), name.loc, Diag::Redefinition, "there is already a member '{}'",
                        name.name)
                .note(first->loc, "declared here");
        }
        // SPIR-V has no instruction for it.
        if (member.qualifiers.findIntrinsic(Keyword::SpirvDecorateId))
            checker.error(name.loc, Diag::Unsupported, "'spirv_decorate_id' cannot be on a member");
        member.qualifiers.precision = resolvePrecision(checker, *member.type, member.qualifiers.precision, name.loc);
    }
    return members;
}

void completeRecord(Checker& checker, Record& record) {
    record.summarize(checker.arena);
    if (checker.index) noteRecord(checker, record);
    limitDepth(checker, record.depth + 1, record.loc);
    if (record.memberCount <= input_limits::members) return;
    checker.workspace.diagnostics.fatal(record.loc, Diag::InputLimit,
                                        "there are more than {} members, with the nested ones", input_limits::members);
}

const Type* declareStruct(Checker& checker, Name name, SourceLoc loc, std::span<const WrittenMember> members) {
    for (const WrittenMember& member : members)
        checkReservedName(checker, member.name.name, member.name.loc, NameUse::StructMember);
    Record* record = checker.arena.make(
        Record{.name = name, .loc = loc, .members = checkMembers(checker, members, Site::StructMember)});
    record->isLocal = !checker.scopes.atGlobalScope();
    completeRecord(checker, *record);
    if (record->kindsWithin.hasAny(
            {TypeKind::AtomicCounter, TypeKind::Attachment, TypeKind::HitObject, TypeKind::HitObjectNV})) {
        checker.error(loc, Diag::InvalidType,
                      "a structure cannot contain an atomic counter, an attachment or a hit object");
    }
    if (record->kindsWithin.has(TypeKind::Subroutine))
        checker.error(loc, Diag::InvalidType, "a structure cannot contain a subroutine");
    const Type* type = checker.arena.make(Type{.shape = {TypeKind::Struct}, .record = record});
    if (name) declareSymbol(checker, {.kind = Symbol::Kind::Type, .name = name, .loc = loc, .type = type});
    return type;
}

}  // namespace shaderkiln
