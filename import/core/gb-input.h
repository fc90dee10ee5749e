/* One file of a recording, on disk or unpacked from an archive. */
#pragma once

#include "model/base/gb-platform.h"

#define GB_MAX_INPUTS 256
/* So many bytes from a file's start are enough to recognise it. */
#define GB_FILE_HEAD_BYTES ((gsize) 1 << 16)

typedef struct
{
  GbFile *file;
  char *name;         /* within its archive or folder */
  guint64 size_bytes; /* of a member that was left in its archive, and so has no file */
} GbInput;

/* Takes @file. */
GbInput *gb_input_new (GbFile *file, const char *name);
void gb_input_free (gpointer data);
/* Reads up to @size bytes from the start of @file, and returns how many; 0 on failure. */
gsize gb_file_read_head (const GbFile *file, guint8 *head, gsize size, GError **error);
