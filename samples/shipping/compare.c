#include <stdio.h>
#include <stdlib.h>

#include "scene.h"

int main(int argc, char** argv) {
    require(argc == 2, "usage: compare PACK");
    KilnPack* pack = NULL;
    const KilnVariant* variant = NULL;
    KilnStatus status = kiln_open_file(argv[1], &pack);
    if (status == KILN_OK) status = load_tile(pack, &variant);
    require(status == KILN_OK, kiln_status_text(status));

    /* Both APIs put y = -1 in the first row of the memory, so neither picture has to be turned over. */
    static Picture vulkan;
    static Picture gles;
    draw_with_vulkan(variant, &vulkan);
    draw_with_gles(variant, &gles);
    save_ppm(&vulkan, "vulkan.ppm");
    save_ppm(&gles, "gles.ppm");
    kiln_release(variant);
    kiln_close(pack);

    int drawn = 0;
    int different = 0;
    for (int at = 0; at < SIDE * SIDE * 4; at += 4) {
        int differs = 0;
        for (int channel = at; channel < at + 4; ++channel)
            differs |= abs(vulkan.rgba[channel] - gles.rgba[channel]) > 1;
        drawn += vulkan.rgba[at + 3] != 0;
        different += differs;
    }
    printf("%d of %d drawn pixels differ by more than 1/255\n", different, drawn);
    /* Drivers may round an edge differently. */
    return drawn != 0 && different <= drawn / 100 ? 0 : 1;
}
