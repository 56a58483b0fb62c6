#pragma once

// The enumerations of ShaderLang.h.

/// The stages. The names with NV are older ones for the same stages.
enum EShLanguage {
    EShLangVertex = 0,
    EShLangTessControl = 1,
    EShLangTessEvaluation = 2,
    EShLangGeometry = 3,
    EShLangFragment = 4,
    EShLangCompute = 5,
    EShLangRayGen = 6,
    EShLangIntersect = 7,
    EShLangAnyHit = 8,
    EShLangClosestHit = 9,
    EShLangMiss = 10,
    EShLangCallable = 11,
    EShLangTask = 12,
    EShLangMesh = 13,
    EShLangCount = 14,
    EShLangRayGenNV = EShLangRayGen,
    EShLangIntersectNV = EShLangIntersect,
    EShLangAnyHitNV = EShLangAnyHit,
    EShLangClosestHitNV = EShLangClosestHit,
    EShLangMissNV = EShLangMiss,
    EShLangCallableNV = EShLangCallable,
    EShLangTaskNV = EShLangTask,
    EShLangMeshNV = EShLangMesh,
};

enum EShLanguageMask : unsigned {
    EShLangVertexMask = 0x1,
    EShLangTessControlMask = 0x2,
    EShLangTessEvaluationMask = 0x4,
    EShLangGeometryMask = 0x8,
    EShLangFragmentMask = 0x10,
    EShLangComputeMask = 0x20,
    EShLangRayGenMask = 0x40,
    EShLangIntersectMask = 0x80,
    EShLangAnyHitMask = 0x100,
    EShLangClosestHitMask = 0x200,
    EShLangMissMask = 0x400,
    EShLangCallableMask = 0x800,
    EShLangTaskMask = 0x1000,
    EShLangMeshMask = 0x2000,
    EShLanguageMaskCount,
    EShLangRayGenNVMask = EShLangRayGenMask,
    EShLangIntersectNVMask = EShLangIntersectMask,
    EShLangAnyHitNVMask = EShLangAnyHitMask,
    EShLangClosestHitNVMask = EShLangClosestHitMask,
    EShLangMissNVMask = EShLangMissMask,
    EShLangCallableNVMask = EShLangCallableMask,
    EShLangTaskNVMask = EShLangTaskMask,
    EShLangMeshNVMask = EShLangMeshMask,
};

/// Flags for parsing and linking.
enum EShMessages : unsigned {
    EShMsgDefault = 0,
    EShMsgSpvRules = 0x8,                  ///< The target is SPIR-V: for OpenGL, unless something says Vulkan.
    EShMsgVulkanRules = 0x10,              ///< The target is Vulkan.
    EShMsgRelaxedErrors = 0x1,             ///< A missing extension or default precision is only a warning.
    EShMsgHlslOffsets = 0x200,             ///< Blocks are packed as HLSL packs them.
    EShMsgDebugInfo = 0x400,               ///< Debug information will hold the source text.
    EShMsgReadHlsl = 0x40,                 ///< An error.
    EShMsgKeepUncalled = 0x100,            ///< Linking keeps the functions that nothing calls.
    EShMsgLinkTimeOptimization = 0x40000,  ///< Linking drops the inputs and outputs that nothing reads.
    EShMsgValidateCrossStageIO = 0x80000,  ///< Linking requires an output for each input that is read.
    EShMsgSuppressWarnings = 0x2,          ///< The log has no warnings.
    EShMsgAbsolutePath = 0x10000,          ///< The log has absolute paths.
    EShMsgDisplayErrorColumn = 0x20000,    ///< The log has columns.
    EShMsgAST = 0x4,                       ///< The debug log has the tree.
    EShMsgBuiltinSymbolTable = 0x4000,     ///< The debug log has the built-ins.

    // These change nothing.
    EShMsgOnlyPreprocessor = 0x20,
    EShMsgCascadingErrors = 0x80,
    EShMsgHlslEnable16BitTypes = 0x800,
    EShMsgHlslLegalization = 0x1000,
    EShMsgHlslDX9Compatible = 0x2000,
    EShMsgEnhanced = 0x8000,
    EShMsgRelaxSetBindingLimits = 0x100000,
    EShMsgCount,
};

/// Flags for `TProgram::buildReflection`, which mean what glslang's `--reflect-...` options do.
enum EShReflectionOptions {
    EShReflectionDefault = 0,
    EShReflectionStrictArraySuffix = 0x1,
    EShReflectionBasicArraySuffix = 0x2,
    EShReflectionIntermediateIO = 0x4,
    EShReflectionSeparateBuffers = 0x8,
    EShReflectionAllBlockVariables = 0x10,
    EShReflectionUnwrapIOBlocks = 0x20,
    EShReflectionAllIOVariables = 0x40,
    EShReflectionSharedStd140SSBO = 0x80,
    EShReflectionSharedStd140UBO = 0x100,
    EShReflectionCount,
};

enum EShTextureSamplerTransformMode {
    EShTexSampTransKeep = 0,
    EShTexSampTransUpgradeTextureRemoveSampler = 1,  ///< Textures become combined samplers.
    EShTexSampTransCount = 2,
};

// No function takes these two.
enum EShExecutable { EShExVertexFragment, EShExFragment };
enum EShOptimizationLevel { EShOptNoGeneration, EShOptNone, EShOptSimple, EShOptFull, EshOptLevelCount };

namespace glslang {

/// Only GLSL is compiled.
enum EShSource { EShSourceNone, EShSourceGlsl, EShSourceHlsl, EShSourceCount };

/// The API that a module is for.
enum EShClient { EShClientNone, EShClientVulkan, EShClientOpenGL, EShClientCount };

/// Vulkan's are as `VK_MAKE_API_VERSION` makes them.
enum EShTargetClientVersion {
    EShTargetOpenGL_450 = 450,
    EShTargetVulkan_1_0 = 0x400000,
    EShTargetVulkan_1_1 = 0x401000,
    EShTargetVulkan_1_2 = 0x402000,
    EShTargetVulkan_1_3 = 0x403000,
    EShTargetVulkan_1_4 = 0x404000,
    EShTargetClientVersionCount = 6,
};
using EshTargetClientVersion = EShTargetClientVersion;

enum EShTargetLanguage { EShTargetNone, EShTargetSpv, EShTargetCount, EshTargetSpv = EShTargetSpv };

/// As in a module's header.
enum EShTargetLanguageVersion {
    EShTargetSpv_1_0 = 0x10000,
    EShTargetSpv_1_1 = 0x10100,
    EShTargetSpv_1_2 = 0x10200,
    EShTargetSpv_1_3 = 0x10300,
    EShTargetSpv_1_4 = 0x10400,
    EShTargetSpv_1_5 = 0x10500,
    EShTargetSpv_1_6 = 0x10600,
    EShTargetLanguageVersionCount = 7,
};

/// The kinds of resource whose bindings can be shifted.
enum TResourceType {
    EResSampler = 0,
    EResTexture = 1,
    EResImage = 2,
    EResUbo = 3,
    EResSsbo = 4,
    EResUav = 5,
    EResCombinedSampler = 6,
    EResAs = 7,
    EResTensor = 8,
    EResCount = 9,
};

enum TBlockStorageClass { EbsUniform, EbsStorageBuffer, EbsPushConstant, EbsNone, EbsCount };

}  // namespace glslang
