#pragma once

#include <GL/glcorearb.h>

#include <shaders/planet.hpp>

/// Makes an OpenGL context current that draws into a square in memory. Throws `std::runtime_error` if there is none.
void openContext(int side);

/// Loads a variant's SPIR-V modules, and links them.
GLuint linkProgram(const shaders::Variant& variant);
