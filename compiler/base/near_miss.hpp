#pragma once

#include <string_view>

namespace shaderkiln {

/// Finds the word that a mistyped one is most likely meant to be. All the words must outlive it.
class NearMiss {
public:
    explicit NearMiss(std::string_view written);

    void consider(std::string_view candidate);
    std::string_view written() const { return written_; }
    /// Empty unless something came close.
    std::string_view best() const { return best_; }

private:
    std::string_view written_;
    std::string_view best_;
    size_t bestDistance_;
};

}  // namespace shaderkiln
