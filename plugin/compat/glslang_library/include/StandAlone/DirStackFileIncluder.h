#pragma once

#include "../glslang/StandAlone/DirStackFileIncluder.h"
