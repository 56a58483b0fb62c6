#include "plugin/emit/translate/cross/translate.hpp"

int main() {
    using namespace shaderkiln;
    return serve<TranslationRequest>(translateWithCross);
}
