#include "compiler/sema/declarations/blocks.hpp"

#include <utility>

#include "compiler/base/text.hpp"
#include "compiler/sema/core/arrayed_interfaces.hpp"
#include "compiler/sema/declarations/redeclarations.hpp"
#include "compiler/sema/declarations/symbols.hpp"
#include "compiler/sema/declarations/types.hpp"
#include "compiler/sema/qualifiers/defaults.hpp"
#include "compiler/sema/qualifiers/feedback.hpp"
#include "compiler/sema/qualifiers/layout_rules.hpp"
#include "compiler/sema/qualifiers/placement.hpp"
#include "compiler/sema/qualifiers/qualifiers.hpp"
#include "compiler/sema/qualifiers/storage_rules.hpp"

namespace shaderkiln {
namespace {

using enum LayoutKey;

bool isHeap(const Qualifiers& qualifiers) {
    return traitsOf(qualifiers.storage).has(StorageTrait::Heap);
}

void checkBlockStorage(Checker& checker, const Qualifiers& qualifiers, SourceLoc loc) {
    const Storage storage = qualifiers.storage;
    if (storage == Storage::Uniform) {
        checker.require(Feature::UniformBlocks, loc);
    } else if (storage == Storage::Shared) {
        checker.require(Feature::EXT_shared_memory_block, loc, "a shared block");
        if (checker.target().isSpirv() && !checker.target().hasSpirv(4)) {
            checker.error(loc, Diag::Unavailable, "a shared block needs SPIR-V 1.4; choose a newer --target-env");
        }
    } else if (qualifiers.isInterface()) {
        checker.require(Feature::IoBlocks, loc);
        if (checker.stage() == (storage == Storage::In ? Stage::Vertex : Stage::Fragment)) {
            checker.error(loc, Diag::Block, "vertex inputs and fragment outputs cannot be blocks");
        }
        const FlagSet onMembersOnly =
            qualifiers.flags & (interpolationFlags | FlagSet{Flag::Centroid, Flag::Sample, Flag::Invariant});
        if (!(onMembersOnly - FlagSet{Flag::PerVertex}).empty()) {
            checker.error(loc, Diag::Qualifier, "'{}' belongs on the members of a block",
                          lang::spell(lang::WordKind::Flag, onMembersOnly.first()));
        }
    } else if (!traitsOf(storage).has(StorageTrait::TakesBlocks)) {
        checker.error(loc, Diag::Block, "a block must be 'uniform', 'buffer', 'in' or 'out'");
    }
    checkPacking(checker, qualifiers, loc);
}

Qualifiers blockQualifiers(Checker& checker, const WrittenQualifiers& written, Name name, Name instance,
                           SourceLoc loc) {
    if (written.qualifiers.storage == Storage::Attribute || written.qualifiers.storage == Storage::Varying) {
        checker.error(loc, Diag::Block, "a block is 'in' or 'out', not 'attribute' or 'varying'");
    }
    forbidModes(checker, written);
    Qualifiers qualifiers = globalQualifiers(checker, written);
    if (qualifiers.isResource() && isBuiltinBlockName(name)) {
        qualifiers.storage = instance.text() == "gl_in" ? Storage::In : Storage::Out;
        checker.lapse(loc, Diag::Redeclaration, "'{}' is not a resource, and is taken to be '{}'", name,
                      lang::spell(lang::WordKind::Storage, qualifiers.storage));
    }
    if (qualifiers.has(Flag::Patch) && isBuiltinBlockName(name)) {
        checker.lapse(loc, Diag::Redeclaration, "'{}' is not 'patch'", name);
        qualifiers.flags.remove(Flag::Patch);
    }
    checkBlockStorage(checker, qualifiers, loc);
    if (std::exchange(qualifiers.precision, Precision::None) != Precision::None)
        checker.lapse(loc, Diag::Precision, "a block cannot have a precision");
    if (!qualifiers.flags.empty()) {
        const bool isReference = qualifiers.has(Flag::BufferReference) && qualifiers.storage == Storage::Buffer;
        const Site site = isBuiltinBlockName(name) ? Site::Builtin : isReference ? Site::ReferenceBlock : Site::Block;
        allowOnlyFlags(checker, qualifiers, flagsAllowedOn(qualifiers.storage, {.shape = {TypeKind::Block}}),
                       {site, loc, inQuotes(name.text())});
    }
    return qualifiers;
}

void inheritDefaults(Checker& checker, Qualifiers& block) {
    if (!isLaidOut(block)) return;
    const Qualifiers& defaults = defaultsFor(checker, block.storage);
    const bool isPacked = block.flags.hasAny({Flag::PushConstant, Flag::ShaderRecord, Flag::PerTask});
    if (isHeap(block)) block.packing = Packing::Scalar;
    if (block.packing == Packing::None) block.packing = isPacked ? Packing::Std430 : defaults.packing;
    if (block.order == MatrixOrder::None) block.order = defaults.order;
}

void checkMemberQualifiers(Checker& checker, const Qualifiers& block, const WrittenQualifiers& written,
                           Member& member) {
    Qualifiers& own = member.qualifiers;
    const SourceLoc loc = member.loc;
    forbidModes(checker, written);
    if (block.has(Flag::PerView) && member.type->isUnsizedArray())
        sizeViewDimension(checker, *member.type, member.name, loc);
    const Type& inner = member.type->innermost();
    const bool repeatsItsType =
        isHeap(block) && inner.pointsToBlock() && own.storage == inner.record->qualifiers.storage;
    if (written.isConst || (own.storage != Storage::None && own.storage != block.storage && !repeatsItsType)) {
        checker.error(loc, Diag::Qualifier, "a member's storage must be that of its block");
    }
    const Placement placement{Site::BlockMember, loc, "a member of this block"};
    allowOnlyFlags(checker, own,
                   flagsAllowedOn(block.storage, *member.type) - uniformityFlags - FlagSet{Flag::DescriptorHeap},
                   placement);
    EnumSet<LayoutKey> keys = isLaidOut(block) ? EnumSet{Offset, Align} : EnumSet<LayoutKey>();
    if (block.isInterface() && !block.has(Flag::PerTask)) keys = {Location, Component};
    if (isHeap(block) && inner.isOpaque()) keys.add(DescriptorSize);
    if (block.storage == Storage::Out) keys |= feedbackKeys | EnumSet{Stream};
    allowOnlyKeys(checker, own, keys, placement);
    EnumSet<LayoutWord> words = isLaidOut(block) ? EnumSet{LayoutWord::Order} : EnumSet<LayoutWord>();
    if (inner.is(TypeKind::Image)) words.add(LayoutWord::Format);
    allowOnlyWords(checker, own, words, placement);
    if (own.has(Location)) checker.require(Feature::BlockLocations, loc);
    if (own.has(Offset) && !checker.target().isSpirv()) checker.require(Feature::MemberOffsets, loc);
    for (const LayoutKey key : {Stream, XfbBuffer}) {
        if (!own.has(key)) continue;
        if (own.layout[key] != block.layout.find(key).value_or(defaultsFor(checker, Storage::Out).layout[key])) {
            checker.error(loc, Diag::Layout, "a member's '{}' must be that of its block",
                          lang::spell(lang::WordKind::Layout, key));
        }
    }
}

void inheritFromBlock(Checker& checker, const Qualifiers& block, Qualifiers& member) {
    member.storage = block.storage;
    member.flags |= block.flags - layoutFlags;
    member.packing = block.packing;
    if (member.order == MatrixOrder::None) member.order = block.order;
    for (const LayoutKey key : {Stream, XfbBuffer, Align}) member.layout.inherit(key, block.layout);
    if (block.storage == Storage::Out) inheritOutputDefaults(checker, member);
}

// GL_EXT_structured_descriptor_heap §4.3.10
EnumSet<TypeKind> descriptorsAllowedIn(Storage storage) {
    using enum TypeKind;
    if (storage == Storage::ResourceHeap) return {Texture, Image, AccelerationStructure, Tensor, BufferType};
    return storage == Storage::SamplerHeap ? EnumSet{Sampler} : EnumSet<TypeKind>();
}

void checkMemberType(Checker& checker, const Record& block, const Member& member) {
    const Type& type = *member.type;
    const Storage storage = block.qualifiers.storage;
    if (kindsIn(type).hasAny(checker.sealedKinds() - descriptorsAllowedIn(storage)) || containsCooperative(type) ||
        scalarsIn(type).hasAny(subByteScalars)) {
        checker.error(member.loc, Diag::InvalidType, "a block cannot contain {}", type);
    } else if (block.qualifiers.isInterface() && !block.qualifiers.has(Flag::PerTask) &&
               !block.name.text().starts_with("gl_")) {
        checkInterfaceType(checker, member.qualifiers, type, member.loc, Site::BlockMember);
    }
    if (!type.isUnsizedArray() || block.name.text().starts_with("gl_")) return;
    const bool isLast = &member == &block.members.back();
    if (isLast && (storage == Storage::Buffer || isHeap(block.qualifiers) ||
                   (storage == Storage::Uniform && checker.has(Feature::EXT_uniform_buffer_unsized_array)))) {
        type.size->atRunTime = true;
    } else if (checker.isEs()) {
        checker.error(member.loc, Diag::ArraySize, "only the last member of a buffer may lack a size");
    } else {
        checker.shader.unsizedArrays.push_back(&type);
    }
}

/// Once any member has a location, each has its own, and the block has none.
void spreadLocations(Checker& checker, Variable& variable) {
    const Type& type = perVertexType(variable, checker.stage());
    const std::span<Member> members = type.innermost().members();
    const auto located = static_cast<size_t>(
        std::ranges::count_if(members, [](const Member& member) { return member.qualifiers.has(Location); }));
    if (located == 0) return;
    if (located != members.size() && !variable.qualifiers.has(Location)) {
        checker.error(variable.loc, Diag::Layout,
                      "the block needs a location, unless all or none of its members have one");
    } else if (type.isArray()) {
        checker.error(variable.loc, Diag::Layout, "the members of an array of blocks cannot have locations");
        if (!variable.qualifiers.has(Location))
            variable.qualifiers.layout.set(Location, 0);  // One mistake, one message.
    } else {
        const std::vector<Varying> varyings = varyingsOf(variable, checker.stage());
        for (size_t index = 0; index < members.size(); ++index) {
            members[index].qualifiers.layout.set(Location, varyings[index].location.value_or(0));
        }
        variable.qualifiers.layout.clear(Location);
    }
}

/// glslang checks an offset only if the block states its packing, and otherwise rounds it up.
void checkOffsets(Checker& checker, const Record& block, Breach ifMisplaced) {
    LayoutRules rules = LayoutRules::of(block);
    rules.likeHlsl = false;  // What is written has to keep to the rules of GLSL.
    if (rules.packing == Packing::Shared || rules.packing == Packing::Packed) {
        for (const Member& member : block.members) {
            if (!member.qualifiers.has(Offset) && !member.qualifiers.has(Align)) continue;
            checker.error(member.loc, Diag::Layout, "'offset' and 'align' need std140, std430 or scalar layout");
        }
        return;
    }
    const RecordLayout& layout = checker.layouts.layoutOf(block, rules);
    // Left to itself, a member follows the one before it.
    const bool mayOverlap =
        std::ranges::any_of(block.members, [](const Member& member) { return member.qualifiers.has(Offset); });
    RangeSet taken;
    for (size_t index = 0; index < block.members.size(); ++index) {
        const Member& member = block.members[index];
        const Extent extent = checker.layouts.extentOf(*member.type, rules.within(member));
        const uint64_t offset = layout.offsets[index];
        if (member.qualifiers.layout[Offset] % extent.alignment != 0) {
            checker.breach(ifMisplaced, member.loc, Diag::Layout, "the offset of '{}' must be a multiple of {}",
                           member.name, extent.alignment);
        }
        if (offset < taken.end() && !checker.target().isVulkan()) {
            checker.breach(ifMisplaced, member.loc, Diag::Overlap,
                           "the offset of '{}' lies before the end of an earlier member", member.name);
        }
        if (offset + extent.size > UINT32_MAX) {
            // A huge last array stands in for one without a size.
            const bool isOpenEnd =
                index + 1 == block.members.size() && member.type->isArray() &&
                offset + checker.layouts.arrayStride(*member.type, rules.within(member)) <= UINT32_MAX;
            checker.breach(lapseIf(isOpenEnd), member.loc, Diag::ResourceLimit,
                           "'{}' ends more than 4 GB into its block", member.name);
            return;
        } else if (const auto* other =
                       mayOverlap ? taken.claim(offset, extent.size, member.name, member.loc) : nullptr) {
            checker.error(member.loc, Diag::Overlap, "'{}' overlaps '{}'", member.name, other->owner);
        }
    }
}

/// Only an access to such a scalar makes the module invalid, and is refused when it is emitted.
void checkReferenceAlignment(Checker& checker, const Record& block) {
    uint32_t widest = 1;
    for (const Member& member : block.members) widest = std::max(widest, widestScalar(*member.type));
    if (referenceAlignment(block) < widest) {
        checker.lapse(block.loc, Diag::Layout,
                      "buffer_reference_align must be at least {}, the size of the block's widest scalar", widest);
    }
}

/// A block's name is unique within its storage, and names nothing else.
void claimBlockName(Checker& checker, const Record& block) {
    const Symbol* existing = checker.scopes.find(block.name);
    const bool namesOtherInstance = existing && existing->kind == Symbol::Kind::Variable &&
                                    existing->variable->isBlock() &&
                                    existing->variable->qualifiers.storage != block.qualifiers.storage;
    if (namesOtherInstance) {
        checker.lapse(block.loc, Diag::Redefinition, "'{}' is already declared", block.name)
            .note(existing->loc, "declared here");
    } else if (!existing || existing->kind != Symbol::Kind::BlockName) {
        declareSymbol(checker, {.kind = Symbol::Kind::BlockName, .name = block.name, .loc = block.loc});
        return;
    }
    for (const Variable* other : checker.shader.globals) {
        if (!other->isBlock() || other->interfaceName() != block.name ||
            other->qualifiers.storage != block.qualifiers.storage)
            continue;
        checker.error(block.loc, Diag::Redefinition, "there is already a block '{}'", block.name)
            .note(other->loc, "declared here");
        return;
    }
}

bool redeclaresBuiltinBlock(const Checker& checker, const Record& block) {
    if (!block.name.text().starts_with("gl_")) return false;
    if (!checker.has(Feature::EXT_spirv_intrinsics)) return true;
    // A header may supply a built-in block of its own, by decorating its members.
    const auto isDecorated = [](const Member& member) { return member.qualifiers.intrinsics != nullptr; };
    return isBuiltinBlockName(block.name) && std::ranges::none_of(block.members, isDecorated);
}

void declareBufferType(Checker& checker, Record& block, const WrittenName& instance) {
    if (instance.name) checker.error(instance.loc, Diag::Block, "a 'buffer_type' has no instance name");
    allowOnlyKeys(checker, block.qualifiers, {Align}, {Site::Block, block.loc, "a 'buffer_type'"});
    const Type* type = checker.arena.make(Type{.shape = {TypeKind::BufferType}, .record = &block});
    declareSymbol(checker, {.kind = Symbol::Kind::Type, .name = block.name, .loc = block.loc, .type = type});
}

void declareInstance(Checker& checker, Variable& variable) {
    const Type& type = *variable.type;
    const Qualifiers& qualifiers = variable.qualifiers;
    if (type.isArray() &&
        (isHeap(qualifiers) || qualifiers.flags.hasAny({Flag::PushConstant, Flag::ShaderRecord, Flag::PerTask}))) {
        checker.error(variable.loc, Diag::Block, "this block cannot be an array");
    }
    const bool sizedLater = !checker.isEs() || isArrayedInterface(qualifiers, checker.stage()) ||
                            checker.has(Feature::EXT_nonuniform_qualifier) || qualifiers.has(Flag::DescriptorHeap);
    // GLSL 1.50 §4.3.7
    const bool countsBuffers = qualifiers.storage == Storage::Uniform && checker.has(Feature::SizedUniformBlockArrays);
    if (type.isArray() && containsUnsizedArray(sizedLater && !countsBuffers ? *type.element : type)) {
        checker.error(variable.loc, Diag::ArraySize, "'{}' needs a size", variable.name);
    } else if (type.isArray() && perVertexType(variable, checker.stage()).isArray() && type.element->isArray() &&
               checker.isEs() && !qualifiers.isInterface()) {
        checker.error(variable.loc, Diag::Block, "in GLSL ES there are no arrays of arrays of blocks");
    }
    checkStorage(checker, variable);
    sizeArrayedInterface(checker, variable, variable.loc);
    if (qualifiers.isInterface() && !qualifiers.has(Flag::PerTask)) spreadLocations(checker, variable);
    checkLayout(checker, variable);

    if (variable.name) {
        declareSymbol(checker, {.name = variable.name, .loc = variable.loc, .variable = &variable});
    } else {
        variable.anonymousIndex = checker.anonymousBlocks++;
    }
    for (const Member& member : type.innermost().members()) {
        if (variable.name) {
            checkReservedName(checker, member.name, member.loc);
        } else {
            declareSymbol(
                checker,
                {.kind = Symbol::Kind::BlockMember, .name = member.name, .loc = member.loc, .variable = &variable});
        }
    }
    checker.shader.globals.push_back(&variable);
}

}  // namespace

Record* announceReference(Checker& checker, const WrittenQualifiers& written, Name name, SourceLoc loc) {
    if (written.qualifiers.storage != Storage::Buffer)
        checker.error(loc, Diag::Block, "'buffer_reference' needs 'buffer'");
    checker.shader.hasReferences = true;
    const Symbol* existing = checker.scopes.findInThisScope(name);
    if (existing && existing->type && existing->type->is(TypeKind::Reference)) return existing->type->record;
    Record* record = checker.arena.make(Record{.name = name, .loc = loc, .qualifiers = written.qualifiers});
    const Type* type = checker.arena.make(Type{.shape = {TypeKind::Reference}, .record = record});
    declareSymbol(checker, {.kind = Symbol::Kind::Type, .name = name, .loc = loc, .type = type});
    return record;
}

void declareBlock(Checker& checker, const WrittenQualifiers& written, Name name, SourceLoc loc,
                  std::span<const WrittenMember> members, const WrittenName& instance) {
    if (!checker.scopes.atGlobalScope()) {
        checker.error(loc, Diag::Block, "a block can be declared at global scope only");
        return;
    }
    Qualifiers qualifiers = blockQualifiers(checker, written, name, instance.name, loc);
    const bool statesPacking =
        qualifiers.packing != Packing::None || qualifiers.flags.hasAny({Flag::PushConstant, Flag::ShaderRecord});
    inheritDefaults(checker, qualifiers);

    const bool isReference = qualifiers.has(Flag::BufferReference);
    if (qualifiers.flags.hasAny({Flag::HitObjectRecord, Flag::HitObjectRecordNV}) && !isReference)
        checker.error(loc, Diag::Layout, "a hit object's shader record must be a 'buffer_reference'");
    Record* record = isReference ? announceReference(checker, written, name, loc) : checker.arena.make(Record());
    if (!record->members.empty()) {
        checker.error(loc, Diag::Redefinition, "there is already a block '{}'", name)
            .note(record->loc, "declared here");
        return;
    }
    *record = {.name = name,
               .loc = loc,
               .members = checkMembers(checker, members, Site::BlockMember),
               .qualifiers = qualifiers,
               .heapOffset = written.heapOffset};
    for (size_t index = 0; index < members.size(); ++index) {
        Member& member = record->members[index];
        checkMemberQualifiers(checker, qualifiers, members[index].written, member);
        inheritFromBlock(checker, qualifiers, member.qualifiers);
        checkMemberType(checker, *record, member);
    }
    record->hasHlslOffsets = checker.workspace.options.hlslOffsets;
    completeRecord(checker, *record);
    if (isLaidOut(qualifiers) && !isHeap(qualifiers)) checkOffsets(checker, *record, lapseIf(!statesPacking));
    if (isReference) checkReferenceAlignment(checker, *record);
    if (qualifiers.has(Flag::BufferType)) return declareBufferType(checker, *record, instance);
    if (isReference && !instance.name) {
        if (qualifiers.has(Flag::DescriptorHeap)) checker.error(loc, Diag::Layout, "'descriptor_heap' needs an array");
        return;
    }
    // The instance is an ordinary buffer, whose block is another type than the one that references point to.
    if (isReference) record = checker.arena.make(*record);

    const Type* type = checker.arena.make(Type{.shape = {TypeKind::Block}, .record = record});
    Variable* variable =
        checker.arena.make(Variable{.name = instance.name,
                                    .loc = loc,
                                    .type = withDimensions(checker, type, instance.dimensions, instance.loc),
                                    .qualifiers = qualifiers});
    if (redeclaresBuiltinBlock(checker, *record)) {
        redeclareBuiltinBlock(checker, *variable);
        return;
    }
    if (!isReference) claimBlockName(checker, *record);
    declareInstance(checker, *variable);
}

const Type* declareInlineBlock(Checker& checker, WrittenQualifiers& written, Name name, SourceLoc loc,
                               std::span<const WrittenMember> members) {
    WrittenQualifiers ofBlock = std::exchange(written, {.loc = written.loc});
    for (const LayoutKey key : {Offset, DescriptorSize}) {
        written.qualifiers.layout.inherit(key, ofBlock.qualifiers.layout);
        ofBlock.qualifiers.layout.clear(key);
    }
    if (!ofBlock.qualifiers.has(Flag::BufferReference)) ofBlock.qualifiers.flags.add(Flag::BufferType);
    // Such types are known by their names, so it gets one that no shader can write.
    if (!name)
        name = checker.workspace.names.intern(checker.arena.copyText(formatText("anon@{}", checker.anonymousBlocks++)));
    declareBlock(checker, ofBlock, name, loc, members, {});
    const Symbol* symbol = checker.scopes.find(name);
    return symbol && symbol->type ? symbol->type : errorType();
}

}  // namespace shaderkiln
