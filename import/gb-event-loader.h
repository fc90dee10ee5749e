#pragma once

#include "model/trace/gb-trace.h"

/* Files or folders. Each list is NULL-terminated, or NULL. */
typedef struct
{
  char **manifests;
  char **format_files;
  char **remembered; /* of either kind; one that cannot be read is only a note */
} GbSchemaFiles;

/* The events of @trace, with its own schemas, those in @files, and the built-in ones. @files may be NULL. */
GbEvents *gb_event_loader_load (GbTrace *trace, const GbSchemaFiles *files, GError **error);
/* Gives them to @trace, which is not shared yet. */
gboolean gb_event_loader_attach (GbTrace *trace, const GbSchemaFiles *files, GError **error);
