/* The modules of a recording, and where each process has them mapped.
 *
 * A log lists all that a process ever mapped, with no times. Load Image events then tell which of two that
 * shared an address is there now, and add those that the list lacks. */
#pragma once

#include "import/formats/procmon/gb-minidump.h"
#include "import/formats/procmon/gb-pml-tasks.h"

typedef struct
{
  guint64 base;
  guint32 size_bytes;
  const char *path;
  gint64 time_date_stamp;                       /* GB_NULL from an event */
  const char *texts[GB_PROCMON_N_MODULE_TEXTS]; /* may be NULL */
} GbPmlMapping;

typedef struct GbPmlImages GbPmlImages;

GbPmlImages *gb_pml_images_new (GbTraceBuilder *builder, guint64 kernel_start);
void gb_pml_images_free (GbPmlImages *images);

/* @load_ns is GB_NULL for a mapping from a list. */
void gb_pml_images_add (GbPmlImages *images, guint32 process, const GbPmlMapping *mapping, gint64 load_ns);
/* Gives its PDB identity to that build of that file, in every process. @module must outlive @images. */
void gb_pml_images_identify (GbPmlImages *images, const GbDumpModule *module);

gboolean gb_pml_images_has_any (const GbPmlImages *images, guint32 process);
gboolean gb_pml_images_is_kernel (const GbPmlImages *images, guint64 address);
GbCodePlace gb_pml_images_find (const GbPmlImages *images, guint32 process, guint64 address);
/* It changes whenever an address of @process may get another meaning. */
guint32 gb_pml_images_get_epoch (const GbPmlImages *images, guint32 process);

void gb_pml_images_write (const GbPmlImages *images, const GbPmlTasks *tasks, GbRange full);
