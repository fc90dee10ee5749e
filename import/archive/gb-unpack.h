/* Takes the traces out of an archive, into nameless files that are gone once they are closed. */
#pragma once

#include "import/core/gb-input.h"

/* The members of a package that hold the work on its trace. */
#define GB_PACKAGE_FOLDER "goldbar-package/"

/* Whether a member is wanted, by its name and its first bytes. */
typedef gboolean (*GbIsTraceFunc) (const char *name, const guint8 *head, gsize size);

/* Returns at least one GbInput. What a damaged archive still gives is kept, and counted in *@n_damaged.
 * Archives that lie beside its traces are added to @left_out. */
GPtrArray *gb_unpack_traces (const GbInput *archive, GbIsTraceFunc is_trace, GPtrArray *left_out,
                             guint *n_damaged, GCancellable *cancellable, GError **error);

/* The view profile that a WPA package holds beside its trace; NULL if @archive has none. */
GBytes *gb_unpack_profile (const GbFile *archive);
