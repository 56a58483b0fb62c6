#include "plugin/spirv/tools.hpp"
#include "plugin/system/helper.hpp"

int main() {
    using namespace shaderkiln;
    return serve<SpirvJob>(runSpirvTools);
}
