/* One file of a Process Monitor log, version 9. Microsoft does not document it; the layout is the one that
 * github.com/eronnen/procmon-parser describes.
 *
 *   header, events, index of the events, processes with their modules, strings, icons, hosts and ports
 *
 * All that follows the events is written when the log is closed, so a cut file has nothing but events. */
#pragma once

#include "import/core/gb-defect-counts.h"
#include "import/core/gb-ids.h"
#include "import/core/gb-input.h"
#include "model/base/gb-id-map.h"

#define GB_PML_MAGIC "PML_"
#define GB_PML_VERSION 9
#define GB_PML_HEADER_BYTES 0x3a8
#define GB_PML_INDEX_ENTRY_BYTES 5
/* Times count in these, from the year 1601. */
#define GB_PML_TICK_NS 100
#define GB_PML_TICKS_PER_S G_GINT64_CONSTANT (10000000)
#define GB_PML_UNIX_EPOCH_TICKS (G_GINT64_CONSTANT (11644473600) * GB_PML_TICKS_PER_S)

typedef struct
{
  const GbInput *input;
  GbDefectCounts *defect_counts;
  guint32 source; /* its place among the files of the recording */

  guint pointer_size;
  char *computer;
  guint32 os_build;
  guint32 n_cpus;
  guint32 n_events; /* as the header has it */
  guint64 kernel_start;
  /* Each is 0 if the log was never closed. */
  guint64 index_offset;
  guint64 processes_offset;
  guint64 strings_offset;
  guint64 hosts_offset;

  gint64 first_ticks; /* 0 if it has no event */
  guint64 n_events_read;
  GbIdMap processes; /* the log's own index -> stored id + 1 */
  GbIdMap name_ids;  /* gb_pml_host_key() or gb_pml_port_key() -> index in names + 1 */
  GPtrArray *names;
} GbPmlLog;

/* Reads the header. The arguments must outlive it. */
GbPmlLog *gb_pml_log_open (const GbInput *input, GbDefectCounts *defect_counts, GError **error);
void gb_pml_log_free (GbPmlLog *log);

/* Whether the index ends where the processes begin, which shows that the header has its place and size right.
 */
gboolean gb_pml_log_places_index (const GbPmlLog *log);
void gb_pml_log_note (const GbPmlLog *log, GbDefectKind kind, guint64 count, guint64 file_offset,
                      gint64 time_ns);

guint64 gb_pml_host_key (const guint8 address[16]);
guint64 gb_pml_port_key (guint16 port, gboolean is_tcp);
/* NULL if the log has no name for it. */
const char *gb_pml_log_find_name (const GbPmlLog *log, guint64 key);

/* Whether @ticks lies between 1990 and 2200, so that it can be the time of an event. */
gboolean gb_pml_is_date (gint64 ticks);
/* What follows the last backslash. */
const char *gb_pml_get_file_name (const char *path);
