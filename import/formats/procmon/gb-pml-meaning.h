/* Decodes the request and the reply of an event. */
#pragma once

#include "import/formats/procmon/gb-pml-reader.h"
#include "model/tables/gb-stored-procmon.h"

/* What an event means for the other tables. */
typedef enum
{
  GB_PML_NO_EFFECT,
  GB_PML_CREATES_PROCESS,
  GB_PML_STARTS_PROCESS,
  GB_PML_ENDS_PROCESS,
  GB_PML_STARTS_THREAD,
  GB_PML_ENDS_THREAD,
  GB_PML_LOADS_IMAGE,
  GB_PML_SAMPLES_THREAD,
} GbPmlEffect;

/* Zeroed, it is ready for use. Decoding reuses its memory. */
typedef struct
{
  GString *path;
  GString *detail;
  const char *operation;
  GbProcmonCategory category;
  gint64 size_bytes; /* read, written, sent or received; else GB_NULL */

  GbPmlEffect effect;
  guint32 new_id; /* of the new process or thread */
  guint32 child_index;
  gsize command_line_start; /* in the detail */
  guint64 image_base;
  guint32 image_bytes;
  gint64 user_ns; /* of a thread, since its last sample */
  gint64 kernel_ns;
} GbPmlMeaning;

/* FALSE if the request is too short for its operation; @meaning then has what could be read. */
gboolean gb_pml_interpret (const GbPmlEvent *event, GbPmlMeaning *meaning);
void gb_pml_meaning_clear (GbPmlMeaning *meaning);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbPmlMeaning, gb_pml_meaning_clear)
