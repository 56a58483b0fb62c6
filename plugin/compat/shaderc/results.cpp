#include "plugin/compat/shaderc/handles.hpp"

void shaderc_result_release(shaderc_compilation_result_t result) {
    delete result;
}

shaderc_compilation_status shaderc_result_get_compilation_status(shaderc_compilation_result_t result) {
    return result ? result->status : shaderc_compilation_status_null_result_object;
}

const char* shaderc_result_get_bytes(shaderc_compilation_result_t result) {
    if (!result || result->status != shaderc_compilation_status_success) return nullptr;
    return result->module.empty() ? result->text.c_str() : reinterpret_cast<const char*>(result->module.data());
}

size_t shaderc_result_get_length(shaderc_compilation_result_t result) {
    return result ? result->module.size() * sizeof(uint32_t) + result->text.size() : 0;
}

const char* shaderc_result_get_error_message(shaderc_compilation_result_t result) {
    if (!result) return "error: out of memory\n";
    return result->emergency ? result->emergency : result->messages.c_str();
}

size_t shaderc_result_get_num_warnings(shaderc_compilation_result_t result) {
    return result ? result->warnings : 0;
}

size_t shaderc_result_get_num_errors(shaderc_compilation_result_t result) {
    return result ? result->errors : 0;
}
