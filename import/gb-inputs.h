/* The files that a path stands for: itself, the traces in a folder, or those in an archive. */
#pragma once

#include "model/base/gb-platform.h"

#define GB_MAX_INPUTS 256

typedef struct
{
  GbFile *file;
  char *name;         /* within its archive or folder */
  guint64 size_bytes; /* of a member that was left in its archive, and so has no file */
} GbInput;

typedef struct
{
  GPtrArray *opened;   /* the GbInputs on disk, packed or not */
  GPtrArray *items;    /* those to read; NULL until unpacked */
  GPtrArray *left_out; /* archives and recordings of other formats that lie among them */
  guint n_damaged;     /* archives, or members of them, that could be read only in part */
} GbInputs;

/* Quick: it unpacks nothing. */
GbInputs *gb_inputs_open (const char *path, GError **error);
void gb_inputs_free (GbInputs *inputs);

/* A text that changes when any of the files does. */
char *gb_inputs_identify (const GbInputs *inputs, GError **error);
/* Fills `items`, with at least one. */
gboolean gb_inputs_unpack (GbInputs *inputs, GCancellable *cancellable, GError **error);
/* Fails if a file has been written to since it was opened. */
gboolean gb_inputs_check_unchanged (const GbInputs *inputs, GError **error);

/* Takes @file. */
GbInput *gb_input_new (GbFile *file, const char *name);
void gb_input_free (gpointer data);
/* Whether a file's name or first bytes say that it is a trace: one whose start is damaged has only its name.
 */
gboolean gb_input_is_trace (const char *name, const guint8 *head, gsize size);

/* Whether the file at @path is a trace of any format, or an archive. For gb_files_set_guard(). */
gboolean gb_path_holds_recording (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbInputs, gb_inputs_free)
