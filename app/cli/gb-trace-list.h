/* The files that a command on many traces reads. */
#pragma once

#include <glib.h>

typedef struct
{
  char *path;
  GError *error;       /* of a folder that cannot be listed */
  gboolean is_counted; /* it starts as a trace or an archive does; progress counts only these */
  gboolean is_guess;   /* found in a folder and unlike a trace, so failing to open it is no error */
} GbListedTrace;

/* A GbListedTrace for each of the @operands, or for the files in it and below, by name, if it is a folder. */
GArray *gb_trace_list_new (char **operands, gboolean joins_folders);

/* Those that are counted. */
guint gb_trace_list_count (const GArray *list);

#define GB_MOST_JOBS 256

/* Calls @visit for each index of @list, on up to @n_jobs threads, or with 0 on one for each CPU. Fewer run at
 * once if their traces would take too much memory. */
void gb_trace_list_visit (const GArray *list, guint32 n_jobs, gboolean shows_progress,
                          void (*visit) (guint index, gpointer data), gpointer data);
/* Whether @error, which may be NULL, only shows that a file in a folder is no trace. */
gboolean gb_listed_trace_is_stray (const GbListedTrace *listed, const GError *error);
/* The same, and it says why an archive is skipped, which was probably meant to hold one. */
gboolean gb_listed_trace_skip (const GbListedTrace *listed, const GError *error);

/* Judges by the name or the first bytes. "a.etl.zip" counts as a trace. */
gboolean gb_path_looks_like_trace (const char *path);
gboolean gb_path_is_packed (const char *path);
