/* Images: which file was mapped where, in which process, and when. */
#pragma once

#include "import/formats/etl/trackers/gb-code-map.h"
#include "import/formats/etl/trackers/gb-etw-import.h"

#define GB_OPCODE_IMAGE_LOAD 10

GbImageTracker *gb_image_tracker_new (GbEtwImport *etw);
void gb_image_tracker_free (GbImageTracker *tracker);

void gb_image_tracker_add (GbImageTracker *tracker, GbRecord *record);
/* Takes any record that is not the kernel's, and looks for the PDB identities that merging adds. */
void gb_image_tracker_add_identity (GbImageTracker *tracker, const GbRecord *record);
gboolean gb_image_tracker_is_kernel (const GbImageTracker *tracker, guint64 address, guint pointer_size);
/* Counts the loads and unloads in @process, or in the kernel for GB_NO_ID. While it stays, addresses keep
 * their meaning. */
const GArray *gb_image_tracker_get_epochs (const GbImageTracker *tracker);

static inline guint32
gb_epochs_get (const GArray *epochs, guint32 process)
{
  const guint32 index = process + 1;

  return index < epochs->len ? g_array_index (epochs, guint32, index) : 0;
}
void gb_image_tracker_advance_epoch (GbImageTracker *tracker, guint32 process);

/* The stored module for a file of .NET code, which need not be mapped as an image. */
guint32 gb_image_tracker_intern_assembly (GbImageTracker *tracker, const char *path);

void gb_image_tracker_finish (GbImageTracker *tracker);
/* A worker writes the images, while the caller goes on. This waits for it. */
void gb_image_tracker_wait (GbImageTracker *tracker);
/* After finishing. @process is a stored id, or GB_NO_ID. */
GbCodePlace gb_image_tracker_find (const GbImageTracker *tracker, guint32 process, guint64 address,
                                   gint64 time_ns, GbCodeMatch match);
