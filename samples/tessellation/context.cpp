#include "context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <map>
#include <stdexcept>
#include <string>

void openContext(int side) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const EGLint pixels[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_GREEN_SIZE, 8,
                             EGL_NONE};
    EGLConfig config = nullptr;
    EGLint found = 0;
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, pixels, &config, 1, &found) || found == 0) {
        throw std::runtime_error("EGL has no OpenGL without a window");
    }

    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, side, EGL_HEIGHT, side, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version))) {
        throw std::runtime_error("there is no OpenGL 4.5");
    }
}

GLuint linkProgram(const shaders::Variant& variant) {
    // A module gives its stage as Vulkan's bit.
    const std::map<uint32_t, GLenum> types = {{0x1, GL_VERTEX_SHADER},
                                              {0x2, GL_TESS_CONTROL_SHADER},
                                              {0x4, GL_TESS_EVALUATION_SHADER},
                                              {0x8, GL_GEOMETRY_SHADER},
                                              {0x10, GL_FRAGMENT_SHADER}};
    const auto specialize = reinterpret_cast<PFNGLSPECIALIZESHADERARBPROC>(eglGetProcAddress("glSpecializeShaderARB"));

    const GLuint program = glCreateProgram();
    for (const shaders::Module& module : variant.modules) {
        const GLuint shader = glCreateShader(types.at(module.stage));
        glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module.code, static_cast<GLsizei>(module.codeSize));
        if (glGetError() != GL_NO_ERROR) throw std::runtime_error("the driver does not take SPIR-V");
        specialize(shader, "main", 0, nullptr, nullptr);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);

    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) return program;
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    throw std::runtime_error(std::string("cannot link the program: ") + log);
}
