/* The process and the modules of a user-mode minidump (.dmp). Its memory is never read, so its size costs
 * nothing. */
#pragma once

#include "model/base/gb-guid.h"
#include "model/base/gb-platform.h"

typedef struct
{
  guint64 base;
  guint32 size_bytes;
  guint32 checksum;
  guint32 time_date_stamp;
  char *path;
  char *pdb_path; /* NULL if the dump has no identity for it */
  GbGuid pdb_guid;
  guint32 pdb_age;
} GbDumpModule;

typedef struct
{
  guint32 pid;     /* 0 if the dump does not tell */
  GArray *modules; /* at least one; the program comes first */
  guint32 n_damaged_modules;
} GbMinidump;

/* Errors name the file. */
GbMinidump *gb_minidump_read (const GbFile *file, GError **error);
void gb_minidump_free (GbMinidump *dump);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbMinidump, gb_minidump_free)
