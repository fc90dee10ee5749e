/* Tells archives, and files that are mistaken for traces, by their content. */
#pragma once

#include "import/core/gb-input.h"

typedef enum
{
  GB_FILE_OTHER,
  GB_FILE_ZIP,
  GB_FILE_7Z,
  GB_FILE_CAB,
  GB_FILE_TAR,
  GB_FILE_COMPOUND, /* OLE */
  GB_FILE_GZIP,
  GB_FILE_COMPRESSED, /* xz, bzip2 or Zstandard */
} GbFileKind;

GbFileKind gb_file_kind_of_head (const guint8 *head, gsize size);
GbFileKind gb_file_get_kind (const GbFile *file);

static inline gboolean
gb_file_kind_is_packed (GbFileKind kind)
{
  return kind != GB_FILE_OTHER;
}

/* For what people send in place of a trace: "it is a …", translated; else NULL. */
const char *gb_file_name_other_kind (const GbFile *file);

/* The size past which what @file unpacks to is taken for a decompression bomb. */
guint64 gb_file_get_expansion_limit (const GbFile *file);
