#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace shaderkiln {

/// A budget of threads that nested loops share: many programs take one each, and a lone program's variants take all.
class Workers {
public:
    /// 0 stands for one thread per core.
    explicit Workers(size_t threads = 0);

    /// Calls `body` with each index below `count`. The first exception stops the loop and is rethrown.
    void forEach(size_t count, const std::function<void(size_t)>& body);

private:
    bool takeSpare();

    std::atomic<size_t> spare_;
};

}  // namespace shaderkiln
