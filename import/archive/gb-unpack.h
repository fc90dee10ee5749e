/* Takes the traces out of an archive, into nameless files that are gone once they are closed. */
#pragma once

#include "import/core/gb-input.h"

/* The members of a package that hold the work on its trace. */
#define GB_PACKAGE_FOLDER "goldbar-package/"

/* Of a recording that is a tree of folders, which has a file for each CPU and channel. */
#define GB_MAX_STREAM_FILES 8192

typedef enum
{
  GB_MEMBER_OTHER,
  GB_MEMBER_TRACE,
  GB_MEMBER_STREAM, /* a file of a recording that is a tree of folders */
  GB_MEMBER_APART,  /* a recording that opens only by itself, and so is taken if there is no other */
} GbMemberKind;

/* By its name and its first bytes. */
typedef GbMemberKind (*GbClassifyFunc) (const char *name, const guint8 *head, gsize size);

/* Returns at least one GbInput. What a damaged archive still gives is kept, and counted in *@n_damaged.
 * Archives and other recordings that lie beside its traces are added to @left_out. */
GPtrArray *gb_unpack_traces (const GbInput *archive, GbClassifyFunc classify, GPtrArray *left_out,
                             guint *n_damaged, GCancellable *cancellable, GError **error);

/* The view profile that a WPA package holds beside its trace; NULL if @archive has none. */
GBytes *gb_unpack_profile (const GbFile *archive);
