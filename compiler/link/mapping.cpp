#include "compiler/analysis/interface_layout.hpp"
#include "compiler/link/link.hpp"
#include "compiler/link/liveness.hpp"

namespace shaderkiln {
namespace {

using enum LayoutKey;

bool hasLocation(const Variable& variable, Stage stage) {
    return varyingsOf(variable, stage)[0].location.has_value();
}

void mapLocations(Shader& shader, const Shader* previous, Storage storage) {
    const Stage stage = shader.stage();
    const bool isOpenGlVertexInput =
        stage == Stage::Vertex && storage == Storage::In && !shader.dialect.target().isVulkan();
    std::vector<Variable*> unplaced;
    RangeSet taken;
    for (Variable* variable : shader.globals) {
        if (variable->qualifiers.storage != storage || !variable->isVarying() || variable->qualifiers.intrinsics)
            continue;
        const Variable* producer =
            previous && !hasLocation(*variable, stage) ? findProducer(*previous, *variable) : nullptr;
        if (const auto location = producer ? varyingsOf(*producer, previous->stage())[0].location : std::nullopt) {
            variable->qualifiers.layout.set(Location, *location);
        }
        if (!hasLocation(*variable, stage)) unplaced.push_back(variable);
        for (const Varying& varying : varyingsOf(*variable, stage)) {
            for (uint32_t index = 0; varying.location && index < locationCount(*varying.type, isOpenGlVertexInput);
                 ++index) {
                taken.claim(*varying.location + index, 1, {}, {});
            }
        }
    }
    for (Variable* variable : unplaced) {
        const uint32_t count = locationCount(perVertexType(*variable, stage));
        const auto location = static_cast<uint32_t>(taken.firstGap(count));
        taken.claim(location, count, {}, {});
        variable->qualifiers.layout.set(Location, location);
    }
}

std::optional<ResourceClass> classOf(const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    if (!qualifiers.isResource() || qualifiers.flags.hasAny(unboundFlags)) return std::nullopt;
    const Type& inner = variable.type->innermost();
    switch (inner.shape.kind) {
        case TypeKind::Block:
            return qualifiers.storage == Storage::Buffer ? ResourceClass::StorageBuffer : ResourceClass::UniformBuffer;
        case TypeKind::Sampler: return ResourceClass::Sampler;
        case TypeKind::Image: return ResourceClass::Image;
        case TypeKind::Texture:
        case TypeKind::SubpassInput: return ResourceClass::Texture;
        case TypeKind::AccelerationStructure: return ResourceClass::AccelerationStructure;
        case TypeKind::Tensor: return ResourceClass::Tensor;
        case TypeKind::AtomicCounter: return std::nullopt;  // Its binding counts buffers of its own kind.
        default: return containsOpaque(inner) ? std::optional(ResourceClass::CombinedSampler) : std::nullopt;
    }
}

/// HLSL has no register for a combined sampler or a read-only image.
std::optional<ResourceClass> hlslClassOf(const Variable& variable, ResourceClass resources) {
    const bool isReadOnly = variable.qualifiers.has(Flag::ReadOnly);
    switch (resources) {
        case ResourceClass::StorageBuffer: return isReadOnly ? ResourceClass::Texture : ResourceClass::UnorderedAccess;
        case ResourceClass::Image: return isReadOnly ? std::nullopt : std::optional(ResourceClass::UnorderedAccess);
        case ResourceClass::CombinedSampler: return std::nullopt;
        default: return resources;
    }
}

uint32_t shiftOf(const CompileOptions& options, ResourceClass resources, Stage stage, uint32_t set) {
    const BindingShift* best = nullptr;
    for (const BindingShift& shift : options.bindingShifts) {
        const bool applies =
            shift.resources == resources && shift.stage.value_or(stage) == stage && shift.set.value_or(set) == set;
        if (applies && (!best || shift.set || !best->set)) best = &shift;
    }
    return best ? best->base : 0;
}

/// Hands out the numbers of one layout key. Within a space, a name gets one number however often it is declared.
class Numbering {
public:
    struct Space {
        uint32_t set = 0;
        std::optional<Stage> stage;
        std::optional<ResourceClass> resources;

        // Before libc++ 17, an optional has no `<=>`.
        bool operator==(const Space&) const = default;
        bool operator<(const Space& other) const {
            return set != other.set       ? set < other.set
                   : stage != other.stage ? stage < other.stage
                                          : resources < other.resources;
        }
    };

    struct Request {
        Variable* variable = nullptr;
        Space space;
        uint32_t count = 1;
        uint32_t first = 0;
        bool isLive = true;  ///< If not, it gets 0 and leaves that number free.
    };

    explicit Numbering(LayoutKey key) : key_(key) {}

    void add(const Request& request) {
        (request.variable->qualifiers.has(key_) ? placed_ : unplaced_).push_back(request);
    }

    void assign() {
        if (unplaced_.empty()) return;
        for (const Request& request : placed_) record(request);
        for (const Request& request : unplaced_) {
            const auto known = byName_.find({request.space, request.variable->interfaceName().id()});
            const uint64_t number = known != byName_.end() ? known->second
                                    : request.isLive ? taken_[request.space].firstGap(request.count, request.first)
                                                     : 0;
            request.variable->qualifiers.layout.set(key_, static_cast<uint32_t>(number));
            if (request.isLive) record(request);
        }
    }

private:
    void record(const Request& request) {
        const uint32_t number = request.variable->qualifiers.layout[key_];
        taken_[request.space].claim(number, request.count, {}, {});
        byName_.try_emplace({request.space, request.variable->interfaceName().id()}, number);
    }

    LayoutKey key_;
    std::vector<Request> placed_;
    std::vector<Request> unplaced_;
    std::map<Space, RangeSet> taken_;
    std::map<std::pair<Space, uint32_t>, uint32_t> byName_;
};

void requestBindings(const CompileOptions& options, const Shader& shader, Numbering& bindings) {
    const bool skipsDead = options.autoMapBindings && options.bindsLikeGlslang;
    const std::set<const Variable*> live = skipsDead ? liveGlobals(shader) : std::set<const Variable*>();
    const auto defaultSet = options.defaultSets.find(shader.stage());
    for (Variable* variable : shader.globals) {
        std::optional<ResourceClass> resources = classOf(*variable);
        if (!resources) continue;
        LayoutValues& layout = variable->qualifiers.layout;
        if (!layout.has(Set) && defaultSet != options.defaultSets.end()) layout.set(Set, defaultSet->second);
        if (options.hlslResourceClasses) resources = hlslClassOf(*variable, *resources);
        if (!resources) {
            if (!layout.has(Binding)) layout.set(Binding, 0);
            continue;
        }
        const uint32_t shift = shiftOf(options, *resources, shader.stage(), layout[Set]);
        if (layout.has(Binding)) layout.set(Binding, layout[Binding] + shift);

        Numbering::Space space{layout[Set]};
        if (options.bindsLikeGlslang) space.stage = shader.stage();
        if (options.bindingsPerClass) space.resources = resources;
        // In OpenGL each element of an array has a binding of its own.
        const uint32_t count = options.target.isVulkan() ? 1 : static_cast<uint32_t>(elementCount(*variable->type));
        bindings.add({variable, space, count, shift, !skipsDead || live.contains(variable)});
    }
}

void requestUniformLocations(const CompileOptions& options, const Shader& shader, Numbering& locations) {
    for (Variable* variable : shader.globals) {
        if (variable->qualifiers.storage != Storage::Uniform || variable->isBlock()) continue;
        if (variable->type->innermost().is(TypeKind::AtomicCounter)) continue;
        const auto given = options.uniformLocations.find(std::string(variable->name.text()));
        if (given != options.uniformLocations.end() && !variable->qualifiers.has(Location)) {
            variable->qualifiers.layout.set(Location, given->second);
        }
        locations.add({variable, {}, uniformLocationCount(*variable->type), options.firstUniformLocation});
    }
}

}  // namespace

void mapInterfaces(const CompileOptions& options, std::span<Shader* const> stages) {
    Numbering bindings(Binding);
    Numbering uniformLocations(Location);
    const Shader* previous = nullptr;
    for (Shader* shader : stages) {
        requestBindings(options, *shader, bindings);
        if (!options.autoMapLocations) continue;
        mapLocations(*shader, std::exchange(previous, shader), Storage::In);
        mapLocations(*shader, nullptr, Storage::Out);
        if (!options.target.isVulkan()) requestUniformLocations(options, *shader, uniformLocations);
    }
    if (options.autoMapBindings) bindings.assign();
    uniformLocations.assign();
}

}  // namespace shaderkiln
