#pragma once

#include <cstdint>
#include <span>
#include <string_view>

/// References between generated tables. They are indices, not pointers, so the tables need no relocation at start-up.
namespace shaderkiln::lang {

/// The one table that holds rows of this type.
template <typename T>
std::span<const T> table();

template <typename T>
struct Row {
    uint16_t index = 0;

    const T& operator*() const { return table<T>()[index]; }
    const T* operator->() const { return &**this; }
};

template <typename T>
struct Run {
    uint16_t first = 0;
    uint16_t count = 0;

    const T* begin() const { return table<T>().data() + first; }
    const T* end() const { return begin() + count; }
    const T& operator[](size_t index) const { return begin()[index]; }
    size_t size() const { return count; }
    bool empty() const { return count == 0; }
};

struct Text {
    uint32_t offset : 24 = 0;
    uint32_t length : 8 = 0;

    std::string_view view() const { return {table<char>().data() + offset, length}; }
    bool empty() const { return length == 0; }
};

}  // namespace shaderkiln::lang
