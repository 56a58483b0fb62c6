#include <array>
#include <cmath>
#include <cstdio>
#include <set>
#include <stdexcept>
#include <vector>

#include "context.hpp"

namespace {

namespace planet = shaders::planet;

using Point = std::array<float, 3>;

/// As planet.geom lays it out for transform feedback.
struct Vertex {
    Point position;
    Point normal;
};
using Triangle = std::array<Vertex, 3>;

constexpr int side = 64;
constexpr GLsizei faces = 8;
constexpr size_t triangleLimit = 20000;

GLuint makeBuffer(size_t size, const void* content) {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, static_cast<GLsizeiptr>(size), content, 0);
    return buffer;
}

std::vector<Triangle> drawAndCapture(const planet::blocks::detail& detail) {
    glUseProgram(linkProgram(planet::variants[0]));
    glBindBufferBase(GL_UNIFORM_BUFFER, planet::bindings::detail.binding, makeBuffer(sizeof detail, &detail));
    const GLuint captured = makeBuffer(triangleLimit * sizeof(Triangle), nullptr);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured);
    GLuint noAttributes = 0;
    glCreateVertexArrays(1, &noAttributes);
    glBindVertexArray(noAttributes);
    glEnable(GL_CULL_FACE);
    glClear(GL_COLOR_BUFFER_BIT);

    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawArrays(GL_PATCHES, 0, 3 * faces);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);

    GLuint count = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    std::vector<Triangle> triangles(count);
    glGetNamedBufferSubData(captured, 0, static_cast<GLsizeiptr>(count * sizeof(Triangle)), triangles.data());
    if (glGetError() != GL_NO_ERROR || triangles.empty()) throw std::runtime_error("nothing was captured");
    return triangles;
}

/// On a closed surface, every edge is also walked backwards by a neighbour, between exactly the same points.
size_t countCracks(const std::vector<Triangle>& triangles) {
    std::set<std::pair<Point, Point>> edges;
    for (const Triangle& triangle : triangles) {
        for (size_t at = 0; at < 3; ++at) edges.emplace(triangle[at].position, triangle[(at + 1) % 3].position);
    }
    size_t cracks = 0;
    for (const auto& [from, to] : edges) cracks += 1 - edges.count({to, from});
    return cracks;
}

/// The area of the planet's outline, which is that of the faces that look toward the viewer.
double outlineInPixels(const std::vector<Triangle>& triangles) {
    double area = 0;
    for (const auto& [a, b, c] : triangles) {
        if (a.normal[2] <= 0) continue;
        area += ((b.position[0] - a.position[0]) * (c.position[1] - a.position[1]) -
                 (b.position[1] - a.position[1]) * (c.position[0] - a.position[0])) /
                2;
    }
    return area * side * side / 4;
}

int countLitPixels() {
    std::vector<GLubyte> greens(size_t{side} * side);
    glReadPixels(0, 0, side, side, GL_GREEN, GL_UNSIGNED_BYTE, greens.data());
    int lit = 0;
    for (const GLubyte green : greens) lit += green != 0 ? 1 : 0;
    return lit;
}

}  // namespace

int main() {
    try {
        openContext(side);
        const std::vector<Triangle> triangles = drawAndCapture({{0.5F, 0.3F, 2.0F}, 36.0F});
        const size_t cracks = countCracks(triangles);
        const double expected = outlineInPixels(triangles);
        const int lit = countLitPixels();
        std::printf("Captured %zu triangles with %zu open edges.\n", triangles.size(), cracks);
        std::printf("They cover %.0f pixels, and %d were drawn.\n", expected, lit);
        return cracks == 0 && std::abs(lit - expected) < 0.02 * expected ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
