#pragma once

/// What appendix A of GLSL ES 1.00 lets a device leave out. Each is true if the device has it.
struct TLimits {
    bool nonInductiveForLoops, whileLoops, doWhileLoops;
    bool generalUniformIndexing, generalAttributeMatrixVectorIndexing, generalVaryingIndexing, generalSamplerIndexing,
        generalVariableIndexing, generalConstantMatrixVectorIndexing;
};

/// What a device allows, which a shader reads as the `gl_Max...` constants. Programs fill it by position.
struct TBuiltInResource {
    // The first versions of GLSL and GLSL ES.
    int maxLights, maxClipPlanes, maxTextureUnits, maxTextureCoords, maxVertexAttribs, maxVertexUniformComponents,
        maxVaryingFloats, maxVertexTextureImageUnits, maxCombinedTextureImageUnits, maxTextureImageUnits,
        maxFragmentUniformComponents, maxDrawBuffers, maxVertexUniformVectors, maxVaryingVectors,
        maxFragmentUniformVectors, maxVertexOutputVectors, maxFragmentInputVectors, minProgramTexelOffset,
        maxProgramTexelOffset, maxClipDistances;
    // Compute shaders.
    int maxComputeWorkGroupCountX, maxComputeWorkGroupCountY, maxComputeWorkGroupCountZ, maxComputeWorkGroupSizeX,
        maxComputeWorkGroupSizeY, maxComputeWorkGroupSizeZ, maxComputeUniformComponents, maxComputeTextureImageUnits,
        maxComputeImageUniforms, maxComputeAtomicCounters, maxComputeAtomicCounterBuffers;
    // Components between stages.
    int maxVaryingComponents, maxVertexOutputComponents, maxGeometryInputComponents, maxGeometryOutputComponents,
        maxFragmentInputComponents;
    // Images.
    int maxImageUnits, maxCombinedImageUnitsAndFragmentOutputs, maxCombinedShaderOutputResources, maxImageSamples,
        maxVertexImageUniforms, maxTessControlImageUniforms, maxTessEvaluationImageUniforms, maxGeometryImageUniforms,
        maxFragmentImageUniforms, maxCombinedImageUniforms;
    // Geometry shaders.
    int maxGeometryTextureImageUnits, maxGeometryOutputVertices, maxGeometryTotalOutputComponents,
        maxGeometryUniformComponents, maxGeometryVaryingComponents;
    // Tessellation, and viewports.
    int maxTessControlInputComponents, maxTessControlOutputComponents, maxTessControlTextureImageUnits,
        maxTessControlUniformComponents, maxTessControlTotalOutputComponents, maxTessEvaluationInputComponents,
        maxTessEvaluationOutputComponents, maxTessEvaluationTextureImageUnits, maxTessEvaluationUniformComponents,
        maxTessPatchComponents, maxPatchVertices, maxTessGenLevel, maxViewports;
    // Atomic counters.
    int maxVertexAtomicCounters, maxTessControlAtomicCounters, maxTessEvaluationAtomicCounters,
        maxGeometryAtomicCounters, maxFragmentAtomicCounters, maxCombinedAtomicCounters, maxAtomicCounterBindings,
        maxVertexAtomicCounterBuffers, maxTessControlAtomicCounterBuffers, maxTessEvaluationAtomicCounterBuffers,
        maxGeometryAtomicCounterBuffers, maxFragmentAtomicCounterBuffers, maxCombinedAtomicCounterBuffers,
        maxAtomicCounterBufferSize;
    // Transform feedback, culling and samples.
    int maxTransformFeedbackBuffers, maxTransformFeedbackInterleavedComponents, maxCullDistances,
        maxCombinedClipAndCullDistances, maxSamples;
    // GL_NV_mesh_shader.
    int maxMeshOutputVerticesNV, maxMeshOutputPrimitivesNV, maxMeshWorkGroupSizeX_NV, maxMeshWorkGroupSizeY_NV,
        maxMeshWorkGroupSizeZ_NV, maxTaskWorkGroupSizeX_NV, maxTaskWorkGroupSizeY_NV, maxTaskWorkGroupSizeZ_NV,
        maxMeshViewCountNV;
    // GL_EXT_mesh_shader.
    int maxMeshOutputVerticesEXT, maxMeshOutputPrimitivesEXT, maxMeshWorkGroupSizeX_EXT, maxMeshWorkGroupSizeY_EXT,
        maxMeshWorkGroupSizeZ_EXT, maxTaskWorkGroupSizeX_EXT, maxTaskWorkGroupSizeY_EXT, maxTaskWorkGroupSizeZ_EXT,
        maxMeshViewCountEXT;
    // GL_EXT_blend_func_extended.
    int maxDualSourceDrawBuffersEXT;

    TLimits limits;
};
