/* What a reader program needs of its system. platform/ has the code. */
#pragma once

#include <glib.h>

/* Of CPU time, so that a busy machine or a slow disk ends nothing. */
#define GB_READER_PATIENCE_S 20
#define GB_READER_MAX_MEMORY_BYTES (G_GUINT64_CONSTANT (4) << 30)

/* Limits the memory. From now on @report, which must end the program, is called on a crash, or when the
 * patience runs out. */
void gb_reader_guard (void (*report) (void));
void gb_reader_renew_patience (void);

/* A descriptor to read from, or -1. */
int gb_reader_open (const char *path);
/* A descriptor, or -1, of a file that goes with the program. A library can open it at @path. */
int gb_reader_make_file (char **path);
