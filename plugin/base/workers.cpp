#include "plugin/base/workers.hpp"

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace shaderkiln {

Workers::Workers(size_t threads)
    : spare_(std::max<size_t>(threads != 0 ? threads : std::thread::hardware_concurrency(), 1) - 1) {}

bool Workers::takeSpare() {
    size_t spare = spare_;
    while (spare != 0 && !spare_.compare_exchange_weak(spare, spare - 1)) {
    }
    return spare != 0;
}

void Workers::forEach(size_t count, const std::function<void(size_t)>& body) {
    std::atomic<size_t> next = 0;
    const auto drain = [&] {
        try {
            for (size_t index = next++; index < count; index = next++) body(index);
        } catch (...) {
            next = count;
            throw;
        }
    };

    std::vector<std::future<void>> others;
    while (others.size() + 1 < count && takeSpare()) {
        others.push_back(std::async(std::launch::async, [&] {
            drain();
            ++spare_;
        }));
    }
    drain();
    for (std::future<void>& other : others) other.get();
}

}  // namespace shaderkiln
