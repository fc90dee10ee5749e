/* Reads what a package that Goldbar wrote holds beside its trace. docs/sharing.md has the format. */
#pragma once

#include "import/archive/gb-unpack.h"
#include "model/profile/gb-references.h"

#define GB_PACKAGE_TABS GB_PACKAGE_FOLDER "tabs.wpaProfile"
#define GB_PACKAGE_BOOKMARKS GB_PACKAGE_FOLDER "bookmarks.xml"
#define GB_PACKAGE_NAMES GB_PACKAGE_FOLDER "names.tsv"
#define GB_PACKAGE_TRACE_NAME GB_PACKAGE_FOLDER "trace-name"
#define GB_PACKAGE_TOGETHER GB_PACKAGE_FOLDER "together"
#define GB_PACKAGE_LOG_YEAR GB_PACKAGE_FOLDER "log-year"
#define GB_PACKAGE_LOG_ZONE GB_PACKAGE_FOLDER "log-zone"
#define GB_PACKAGE_FUNCTION GB_PACKAGE_FOLDER "source-function"
#define GB_PACKAGE_SQL GB_PACKAGE_FOLDER "sql-text"
#define GB_PACKAGE_SET GB_PACKAGE_FOLDER "files.gbset"

#define GB_N_PACKAGED_KINDS (GB_REFERENCE_TABLES + 1)

/* The folder in a package for the files of @kind, with its slash. */
const char *gb_package_get_folder (GbReferenceKind kind);
/* Whether it is one that Goldbar wrote. */
gboolean gb_path_is_package (const char *path);
/* NULL with no error if @path is no such package, or lacks that part. */
GBytes *gb_package_read_part (const char *path, const char *part, GError **error);
/* The same for a part that is a text, of which it gives the first @max_bytes; NULL if it is empty. */
char *gb_package_read_text (const char *path, const char *part, gsize max_bytes);
/* The same for a part that is one short text. */
char *gb_package_read_word (const char *path, const char *part);
/* The tabs of a package, or the profile in any other zip file; NULL with no error if there is neither. They
 * refer to the stack tags, regions and table definitions in that file, which it copies to the cache. */
GbProfile *gb_package_read_tabs (const char *path, GError **error);
