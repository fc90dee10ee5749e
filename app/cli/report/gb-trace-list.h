/* The files that `report` reads. */
#pragma once

#include <glib.h>

typedef struct
{
  char *path;
  GError *error;     /* of a folder that cannot be listed */
  gboolean is_guess; /* found in a folder and unlike a trace, so failing to open it is no error */
} GbListedTrace;

/* A GbListedTrace for each of the @operands, or for the files in it and below, by name, if it is a folder. */
GArray *gb_trace_list_new (char **operands, gboolean joins_folders);

/* Judges by the name or the first bytes. "a.etl.zip" counts as a trace. */
gboolean gb_path_looks_like_trace (const char *path);
gboolean gb_path_is_packed (const char *path);
