#define _POSIX_C_SOURCE 199309L

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "scene.h"

#ifdef _WIN32
#include <windows.h>
#endif

static void wait_a_frame(void) {
#ifdef _WIN32
    Sleep(16);
#else
    const struct timespec frame = {.tv_nsec = 16000000};
    nanosleep(&frame, NULL);
#endif
}

int main(int argc, char** argv) {
    require(argc == 2 || argc == 3, "usage: reload PACK [NUMBER OF PICTURES]");
    const long most = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    KilnPack* pack = NULL;
    KilnStatus status = kiln_open_file(argv[1], &pack);
    require(status == KILN_OK, kiln_status_text(status));

    for (long number = 1;; ++number) {
        const KilnVariant* variant = NULL;
        status = load_tile(pack, &variant);
        if (status == KILN_OK) {
            static Picture picture;
            char path[32];
            snprintf(path, sizeof path, "picture%ld.ppm", number);
            draw_with_vulkan(variant, &picture);
            save_ppm(&picture, path);
            printf("drew %s\n", path);
        } else {
            /* A game would go on with the pipeline that it has. */
            printf("not drawn: %s\n", kiln_status_text(status));
        }
        fflush(stdout);
        kiln_release(variant);
        if (number == most) break;
        while (!kiln_has_changed(pack)) wait_a_frame();
    }
    kiln_close(pack);
    return status == KILN_OK ? 0 : 1;
}
