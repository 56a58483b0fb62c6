/* Turns a pack's items into the structures that the caller gets. */
#ifndef SHADERKILN_LOADER_RECORDS_H
#define SHADERKILN_LOADER_RECORDS_H

#include "reader.h"

/* Each makes the reader's result. */
void kiln_read_variant_record(KilnReader* reader, KilnPlace place);
void kiln_read_folder_record(KilnReader* reader, KilnPlace place);

#endif
