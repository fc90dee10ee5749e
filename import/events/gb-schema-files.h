/* Reads the files of one sort that the user names, alone or by their folder. */
#pragma once

#include "import/events/gb-schema-set.h"

typedef struct
{
  const char *const *suffixes; /* of the files to take from a folder; in lower case, NULL-terminated */
  gboolean (*read) (GbSchemaSet *set, const char *data, gsize size, GPtrArray *faults, GError **error);
} GbSchemaFormat;

/* Fails if @path itself cannot be read. Other faults go to @notes. All name their file. */
gboolean gb_schema_files_read (GbSchemaSet *set, const GbSchemaFormat *format, const char *path,
                               GPtrArray *notes, GError **error);
