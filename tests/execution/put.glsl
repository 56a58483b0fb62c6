// put(value) hands each component of a value to the test, which compares them with the `gives:` comments in order.
// With WIDE_INTEGERS it also takes 64-bit ones.

const uint signedKind = 0u, unsignedKind = 1u, floatKind = 2u, doubleKind = 3u;

struct Result { uint kind; uint low; uint high; };
layout(binding = 0, std430) buffer Results { uint resultCount; Result results[]; };

void putBits(uint kind, uint low, uint high) { results[resultCount++] = Result(kind, low, high); }

void put(bool value) { putBits(unsignedKind, value ? 1u : 0u, 0u); }
void put(int value) { putBits(signedKind, uint(value), uint(value >> 31)); }
void put(uint value) { putBits(unsignedKind, value, 0u); }
void put(float value) { putBits(floatKind, floatBitsToUint(value), 0u); }
void put(double value) { putBits(doubleKind, unpackDouble2x32(value).x, unpackDouble2x32(value).y); }

#define PUT_VECTORS(vector) \
    void put(vector##2 v) { put(v.x); put(v.y); } \
    void put(vector##3 v) { put(v.xy); put(v.z); } \
    void put(vector##4 v) { put(v.xyz); put(v.w); }
PUT_VECTORS(bvec)
PUT_VECTORS(ivec)
PUT_VECTORS(uvec)
PUT_VECTORS(vec)
PUT_VECTORS(dvec)

void put(mat2 m) { put(m[0]); put(m[1]); }

#ifdef WIDE_INTEGERS
void put(int64_t value) { putBits(signedKind, uint(value), uint(value >> 32)); }
void put(uint64_t value) { putBits(unsignedKind, uint(value), uint(value >> 32)); }
PUT_VECTORS(i64vec)
PUT_VECTORS(u64vec)
#endif
