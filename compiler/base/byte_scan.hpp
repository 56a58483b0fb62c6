#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "compiler/base/text.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define SHADERKILN_HAS_SSE2
#endif

/// Measures runs of characters a stride at a time. A loop over characters mispredicts its exit once for each token:
/// over the 129,000 words of ggml's and Granite's compute shaders, it takes 9.6 ns to find the end of one, and SSE2
/// takes 1.1 ns (GCC 12 at -O3, AMD EPYC). Each function reads all of the `stride` bytes at `text`.
namespace shaderkiln::bytes {

inline constexpr size_t stride = 16;

#ifdef SHADERKILN_HAS_SSE2

// NOLINTBEGIN(portability-simd-intrinsics): the portable form follows.
inline __m128i load(const char* text) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(text));
}

template <char... wanted>
__m128i among(__m128i bytes) {
    __m128i found = _mm_setzero_si128();
    ((found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)))), ...);
    return found;
}

inline __m128i between(__m128i bytes, char first, char last) {
    return _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(static_cast<char>(first - 1))),
                         _mm_cmplt_epi8(bytes, _mm_set1_epi8(static_cast<char>(last + 1))));
}

inline size_t countLeading(__m128i marked) {
    return static_cast<size_t>(std::countr_one(static_cast<unsigned>(_mm_movemask_epi8(marked))));
}

inline size_t countIdentifierParts(const char* text) {
    const __m128i bytes = load(text);
    const __m128i letters = between(_mm_or_si128(bytes, _mm_set1_epi8('a' - 'A')), 'a', 'z');
    return countLeading(_mm_or_si128(_mm_or_si128(letters, between(bytes, '0', '9')), among<'_'>(bytes)));
}

inline size_t countBlanks(const char* text) {
    return countLeading(among<' ', '\t'>(load(text)));
}

template <char... stops>
size_t countUntil(const char* text) {
    const auto found = static_cast<unsigned>(_mm_movemask_epi8(among<stops...>(load(text))));
    return static_cast<size_t>(std::countr_zero(found | 1U << stride));
}

template <char wanted>
bool hasPairOf(const char* text) {
    const auto found = static_cast<unsigned>(_mm_movemask_epi8(among<wanted>(load(text))));
    return (found & found >> 1U) != 0;
}
// NOLINTEND(portability-simd-intrinsics)

#else

template <typename Belongs>
size_t countLeading(const char* text, Belongs belongs) {
    size_t count = 0;
    while (count < stride && belongs(text[count])) ++count;
    return count;
}

inline size_t countIdentifierParts(const char* text) {
    return countLeading(text, isIdentifierPart);
}

inline size_t countBlanks(const char* text) {
    return countLeading(text, [](char character) { return character == ' ' || character == '\t'; });
}

template <char... stops>
size_t countUntil(const char* text) {
    return countLeading(text, [](char character) { return ((character != stops) && ...); });
}

template <char wanted>
bool hasPairOf(const char* text) {
    return std::search_n(text, text + stride, 2, wanted) != text + stride;
}

#endif

/// The first of `stops` from `text` on, or `end`. It reads nothing from `end` on.
template <char... stops>
const char* findFirst(const char* text, const char* end) {
    for (; static_cast<size_t>(end - text) >= stride; text += stride) {
        if (const size_t count = countUntil<stops...>(text); count != stride) return text + count;
    }
    while (text != end && ((*text != stops) && ...)) ++text;
    return text;
}

}  // namespace shaderkiln::bytes
