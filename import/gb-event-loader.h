#pragma once

#include "model/trace/gb-trace.h"

/* Files or folders. Each list is NULL-terminated, or NULL. */
typedef struct
{
  char **manifests;
  char **format_files;
} GbSchemaFiles;

/* Gives @trace, which is not shared yet, its events: with its own schemas, those in @files, and the built-in
 * ones.
 * @files may be NULL. */
gboolean gb_event_loader_attach (GbTrace *trace, const GbSchemaFiles *files, GError **error);
