#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace shaderkiln {

/// A build of SPIRV-Tools' validator. It allows whatever a device feature can allow, apart from scalar layout: whether
/// the feature is on is the application's business. Safe from any thread.
class Validator {
public:
    struct Rules {
        /// As `spirv-val --target-env` spells it.
        std::string environment;
        bool scalarLayout = false;
    };

    struct Answer {
        bool passed = false;
        /// The complaint, and on further lines the instruction that it is about.
        std::string log;
        /// Only the linked validator tells, and only if it gets as far as the extensions.
        bool sawUnknownExtension = false;
    };

    virtual ~Validator() = default;

    /// For messages: "SPIRV-Tools v2023.1".
    virtual std::string name() const = 0;
    /// Tells one build from another, wherever it is installed.
    virtual std::string identity() const = 0;
    virtual bool isLinked() const = 0;
    /// False for the linked one of a build without SPIRV-Tools. It must then not be asked to check.
    virtual bool isPresent() const { return true; }
    virtual bool knows(const std::string& environment) const = 0;
    virtual Answer check(std::span<const uint32_t> module, const Rules& rules) const = 0;
};

/// The one in the SPIRV-Tools that Shaderkiln was built with.
std::unique_ptr<Validator> linkedValidator();

/// A `spirv-val` of the user's. Throws `Failure` if `program` cannot be started, or is something else.
std::unique_ptr<Validator> externalValidator(const std::string& program);

}  // namespace shaderkiln
