/* Writes a trace and the work on it as one .wpapk file. */
#pragma once

#include "import/core/gb-import-options.h"
#include "model/profile/gb-profile.h"
#include "model/trace/gb-trace.h"

typedef struct GbPackageWriter GbPackageWriter;

/* What is in use beside the files that the tabs refer to. Each list is NULL-terminated, or NULL. */
typedef struct
{
  char *const *first_tag_files; /* those of the tabs win over these, and the next win over all */
  char *const *last_tag_files;
  char *const *region_files;
  gboolean joins_any_files;
  gboolean replaces_package; /* one that Goldbar wrote; any other trace or archive is never replaced */
  const char *function;      /* of the Source pane; may be NULL */
  const char *sql;           /* in the SQL Console; may be NULL */
} GbPackageExtras;

/* Copies all that it is given. It has the names that @trace has now, and all the user's table definitions. */
GbPackageWriter *gb_package_writer_new (GbTrace *trace, const GbProfile *tabs, const GbProfile *bookmarks,
                                        const GbPackageExtras *extras, GError **error);
void gb_package_writer_free (GbPackageWriter *writer);
/* What goes in and what stays out, a line each, for the user to read first. */
char *gb_package_writer_describe (const GbPackageWriter *writer);
/* It blocks. The file appears whole or not at all. @progress may be NULL. */
gboolean gb_package_writer_save (const GbPackageWriter *writer, const char *path, GbProgressFunc progress,
                                 gpointer progress_data, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbPackageWriter, gb_package_writer_free)
