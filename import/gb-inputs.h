/* The files that a path stands for: itself, the traces in a folder, or those in an archive. */
#pragma once

#include "import/core/gb-trace-format.h"
#include "model/store/gb-file-set.h"

typedef struct
{
  GPtrArray *opened;   /* the GbInputs on disk, packed or not */
  GPtrArray *items;    /* those to read; NULL until unpacked */
  GPtrArray *left_out; /* archives and recordings of other formats that lie among them */
  char *within;        /* the folder of a package that has them; else NULL */
  char *first_below;   /* of the traces in a folder's subfolders, which are among those left out */
  guint n_below;
  guint n_damaged; /* archives, or members of them, that could be read only in part */
} GbInputs;

/* Quick: it unpacks nothing. */
GbInputs *gb_inputs_open (const char *path, GError **error);
/* The same for one file of a set. */
GbInputs *gb_inputs_open_of_set (const GbSetFile *file, GError **error);
void gb_inputs_free (GbInputs *inputs);

/* Fails for a folder that has more traces in its subfolders, as an answer would leave those out. */
gboolean gb_inputs_check_below (const GbInputs *inputs, const char *path, GError **error);

/* A text that changes when any of the files does. */
char *gb_inputs_identify (const GbInputs *inputs, GError **error);
/* Fills `items` with at least one, and returns their format. */
const GbTraceFormat *gb_inputs_unpack (GbInputs *inputs, GCancellable *cancellable, GError **error);
/* Fails if a file has been written to since it was opened. */
gboolean gb_inputs_check_unchanged (const GbInputs *inputs, GError **error);

/* Whether the file at @path is a trace of any format, or an archive. For gb_files_set_guard(). */
gboolean gb_path_holds_recording (const char *path);

/* Whether @file is of a format whose recordings are folders. */
gboolean gb_file_is_part_of_folder (const GbFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbInputs, gb_inputs_free)
