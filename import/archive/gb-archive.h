/* Zip, 7z and cab files. A member's name is only ever compared and shown: it never becomes a path.
 * Threads may share an archive. Errors start with its name. */
#pragma once

#include "model/base/gb-platform.h"

typedef enum
{
  GB_ARCHIVE_NONE,
  GB_ARCHIVE_ZIP,
  GB_ARCHIVE_7Z,
  GB_ARCHIVE_CAB,
} GbArchiveFormat;

typedef struct
{
  char *name; /* valid UTF-8, with "/" between folders */
  const char *base_name;
  guint64 size_bytes;
  guint index;
} GbArchiveMember;

/* By content, whatever the file's name. */
GbArchiveFormat gb_archive_recognize (const GbFile *file);
/* The regular files, as GbArchiveMember. */
GPtrArray *gb_archive_list (const GbFile *file, GCancellable *cancellable, GError **error);

/* These two refuse a member that is past gb_file_get_expansion_limit(). */
/* Writes over @path, and removes it on failure. */
gboolean gb_archive_extract (const GbFile *file, const GbArchiveMember *member, const char *path,
                             GCancellable *cancellable, GError **error);
/* To a nameless file in the cache folder, or else the temporary one, which is gone once it is closed. */
GbFile *gb_archive_open_member (const GbFile *file, const GbArchiveMember *member, GCancellable *cancellable,
                                GError **error);
