/* One pass over the files in an archive, whichever code unpacks it. */
#pragma once

#include "model/base/gb-platform.h"

typedef struct GbMember GbMember;

struct GbMember
{
  const char
    *name; /* valid UTF-8, with "/" between folders; NULL if the format has none. It never becomes a path. */
  guint64 size_bytes; /* as declared, or 0 */
  gboolean is_costly_to_skip;
  /* Returns 0 at the end, and -1 with an error. */
  gssize (*read) (GbMember *member, guint8 *data, gsize size, GError **error);
  gpointer state;
};

/* It may read any part of @member. Returning FALSE, with @error, ends the pass. */
typedef gboolean (*GbMemberFunc) (GbMember *member, gpointer user_data, GError **error);

/* Errors start with the archive's name. Damage is G_IO_ERROR_INVALID_DATA, a method of compression that the
 * code lacks G_IO_ERROR_NOT_SUPPORTED, and a password G_IO_ERROR_PERMISSION_DENIED. */
typedef gboolean (*GbMembersFunc) (const GbFile *archive, GbMemberFunc func, gpointer user_data,
                                   GCancellable *cancellable, GError **error);

/* With libarchive. */
gboolean gb_archive_read_members (const GbFile *archive, GbMemberFunc func, gpointer user_data,
                                  GCancellable *cancellable, GError **error);
/* With zlib, as libarchive does not verify the checksum. */
gboolean gb_gzip_read_members (const GbFile *archive, GbMemberFunc func, gpointer user_data,
                               GCancellable *cancellable, GError **error);
/* With libgsf, for a .diagsession that is no zip. */
gboolean gb_compound_file_read_members (const GbFile *archive, GbMemberFunc func, gpointer user_data,
                                        GCancellable *cancellable, GError **error);
/* With the installed 7z, for Deflate64, which Windows uses for large files. */
gboolean gb_seven_zip_read_members (const GbFile *archive, GbMemberFunc func, gpointer user_data,
                                    GCancellable *cancellable, GError **error);
gboolean gb_seven_zip_is_installed (void);

/* Sets @error in that form, and returns FALSE. */
gboolean gb_members_fail (const GbFile *archive, GIOErrorEnum code, const char *reason, GError **error);
