/* Zip, 7z and cab files. A member's name is only ever compared and shown: it never becomes a path.
 * Threads may share an archive. Errors start with its name. */
#pragma once

#include "import/archive/gb-file-kind.h"

typedef struct
{
  char *name; /* valid UTF-8, with "/" between folders */
  const char *base_name;
  guint64 size_bytes;
  guint index;
} GbArchiveMember;

/* The regular files, as GbArchiveMember. */
GPtrArray *gb_archive_list (const GbFile *file, GCancellable *cancellable, GError **error);

/* These two refuse a member that is past gb_file_get_expansion_limit(). */
/* Writes over @path, and removes it on failure. */
gboolean gb_archive_extract (const GbFile *file, const GbArchiveMember *member, const char *path,
                             GCancellable *cancellable, GError **error);
/* To a nameless file in the cache folder, or else the temporary one, which is gone once it is closed. */
GbFile *gb_archive_open_member (const GbFile *file, const GbArchiveMember *member, GCancellable *cancellable,
                                GError **error);
