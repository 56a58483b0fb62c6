#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

const float vertices[] = {
    -1, -1, 1.0F, 0.3F, 0.2F, /**/
    1,  -1, 0.2F, 1.0F, 0.3F, /**/
    -1, 1,  0.3F, 0.2F, 1.0F, /**/
    1,  1,  1.0F, 1.0F, 0.4F,
};
const float view[] = {0.68F, 0.23F, -0.23F, 0.68F};
const float gain = 0.9F;
const uint8_t pattern[] = {255, 255, 255, 255, 140, 140, 200, 255, 200, 140, 140, 255, 255, 255, 255, 255};

void require(int holds, const char* complaint) {
    if (holds) return;
    fprintf(stderr, "error: %s\n", complaint);
    exit(1);
}

KilnStatus load_tile(const KilnPack* pack, const KilnVariant** variant) {
    const KilnDefine rings = {"RINGS", "1"};
    return kiln_find_variant(pack, "tile", NULL, &rings, 1, variant);
}

void save_ppm(const Picture* picture, const char* path) {
    FILE* file = fopen(path, "wb");
    require(file != NULL, "cannot write the picture");
    fprintf(file, "P6 %d %d 255\n", SIDE, SIDE);
    for (size_t at = 0; at < sizeof picture->rgba; at += 4) fwrite(picture->rgba + at, 1, 3, file);
    require(fclose(file) == 0, "cannot write the picture");
}
