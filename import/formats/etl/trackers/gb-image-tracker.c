#include "import/formats/etl/trackers/gb-image-tracker.h"

#include "import/formats/etl/trackers/gb-machine-tracker.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "model/base/gb-guid.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/base/gb-parallel.h"

#define KERNEL_START_32 0x80000000
#define LARGEST_USER_SPACE_32 0xc0000000

/* It may come before or after the event of its image. */
typedef struct
{
  guint32 process;
  guint64 base;
  gint64 time_ns;
  GbGuid guid;
  guint32 age;
  char *path;
} Identity;

struct GbImageTracker
{
  GbEtwImport *etw;
  guint64 kernel_start_32;
  GArray *images;  /* GbCodeRanges, whose code is a module */
  GbIdMap latest;  /* hash of (process, base) -> index + 1 */
  GArray *epochs;  /* by process + 1, so the kernel's is first */
  GbIdMap modules; /* hash of a file's identity -> id + 1 */
  GHashTable *spellings;
  GArray *identities;
  GbCodeMap *map;
  GbSubtask *writing;
  gboolean kernel_logs_images;
};

static void
clear_identity (gpointer identity)
{
  g_free (((Identity *) identity)->path);
}

GbImageTracker *
gb_image_tracker_new (GbEtwImport *etw)
{
  GbImageTracker *tracker = g_new0 (GbImageTracker, 1);

  tracker->etw = etw;
  tracker->kernel_start_32 = KERNEL_START_32;
  tracker->epochs = g_array_new (FALSE, TRUE, sizeof (guint32));
  tracker->images = g_array_new (FALSE, FALSE, sizeof (GbCodeRange));
  tracker->spellings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  tracker->identities = g_array_new (FALSE, FALSE, sizeof (Identity));
  g_array_set_clear_func (tracker->identities, clear_identity);
  return tracker;
}

void
gb_image_tracker_free (GbImageTracker *tracker)
{
  gb_image_tracker_wait (tracker);
  g_array_unref (tracker->images);
  gb_id_map_clear (&tracker->latest);
  g_array_unref (tracker->epochs);
  gb_id_map_clear (&tracker->modules);
  g_hash_table_unref (tracker->spellings);
  g_array_unref (tracker->identities);
  g_clear_pointer (&tracker->map, gb_code_map_free);
  g_free (tracker);
}

gboolean
gb_image_tracker_is_kernel (const GbImageTracker *tracker, guint64 address, guint pointer_size)
{
  if (pointer_size == 8)
    return address >> 63 != 0;
  /* On a 64-bit machine, a 32-bit program has all 4 GB to itself. */
  return !gb_machine_tracker_is_64_bit (tracker->etw->machine) && address >= tracker->kernel_start_32;
}

const GArray *
gb_image_tracker_get_epochs (const GbImageTracker *tracker)
{
  return tracker->epochs;
}

void
gb_image_tracker_advance_epoch (GbImageTracker *tracker, guint32 process)
{
  const guint32 index = process + 1;

  g_array_set_size (tracker->epochs, MAX (tracker->epochs->len, index + 1));
  g_array_index (tracker->epochs, guint32, index)++;
}

/* Windows ignores case, so one file comes in several spellings. The first stands for all. */
static const char *
get_module_name (GbImageTracker *tracker, const char *path)
{
  const char *name = path + strlen (path);

  while (name > path && name[-1] != '\\' && name[-1] != '/')
    name--;

  g_autofree char *folded = g_utf8_casefold (name, -1);

  if (!g_hash_table_contains (tracker->spellings, folded))
    g_hash_table_insert (tracker->spellings, g_strdup (folded), g_strdup (name));
  return g_hash_table_lookup (tracker->spellings, folded);
}

/* Returns its id + 1. */
static guint32
add_module (GbImageTracker *tracker, const char *path, guint32 size, guint32 checksum, guint32 stamp)
{
  const GbModuleRow row = { get_module_name (tracker, path), path, size, checksum, stamp };

  return gb_trace_builder_add_module (tracker->etw->builder, &row) + 1;
}

static guint32
intern_module (GbImageTracker *tracker, GbCursor *path_field, guint32 size, guint32 checksum, guint32 stamp)
{
  guint32 *known = gb_id_map_slot (
    &tracker->modules, gb_hash (path_field->data, path_field->size, gb_id_pair (size, checksum ^ stamp)));

  if (*known == 0)
    {
      g_autofree char *path = gb_cursor_utf16 (path_field);

      *known = add_module (tracker, path, size, checksum, stamp);
    }
  return *known - 1;
}

guint32
gb_image_tracker_intern_assembly (GbImageTracker *tracker, const char *path)
{
  guint32 *known = gb_id_map_slot (&tracker->modules, gb_hash (path, strlen (path), 0));

  if (*known == 0)
    *known = add_module (tracker, path, 0, 0, 0);
  return *known - 1;
}

static gboolean
read_image (GbImageTracker *tracker, GbRecord *record, GbCodeRange *image)
{
  GbCursor *payload = &record->payload;
  guint64 base = gb_cursor_pointer (payload, record->pointer_size);
  guint32 size = gb_cursor_pointer (payload, record->version >= 1 ? record->pointer_size : 4);
  guint32 pid = record->version >= 1 ? gb_cursor_u32 (payload) : record->process_id;
  guint32 checksum = record->version >= 2 ? gb_cursor_u32 (payload) : 0;
  guint32 stamp = record->version >= 2 ? gb_cursor_u32 (payload) : 0;

  /* The preferred base, around which the kernel has reserved fields. */
  gb_cursor_take (
    payload, record->version < 2 ? 0 : record->pointer_size + (gb_record_is_from_provider (record) ? 0 : 20));
  if (payload->overrun)
    return FALSE;

  gboolean in_program = pid != GB_IDLE_ID && pid != GB_SYSTEM_PROCESS_ID;

  /* A 32-bit machine can be set to give programs 3 GB, which shows in where their images lie. */
  if (record->pointer_size == 4 && in_program && base < LARGEST_USER_SPACE_32 &&
      record->opcode == GB_OPCODE_OPENING_RUNDOWN)
    tracker->kernel_start_32 = MAX (tracker->kernel_start_32, base + size);

  gboolean in_kernel =
    pid == GB_IDLE_ID || gb_image_tracker_is_kernel (tracker, base, in_program ? 8 : record->pointer_size);

  *image = (GbCodeRange){
    .process =
      in_kernel ? GB_NO_ID : gb_process_tracker_process_at (tracker->etw->processes, pid, record->time_ns),
    .code = intern_module (tracker, payload, size, checksum, stamp),
    .base = base,
    .limit = base + MIN (size, G_MAXUINT64 - base),
    .start_ns = G_MININT64,
    .end_ns = G_MAXINT64,
  };
  return TRUE;
}

void
gb_image_tracker_add (GbImageTracker *tracker, GbRecord *record)
{
  gboolean is_load = record->opcode == GB_OPCODE_IMAGE_LOAD || record->opcode == GB_OPCODE_START;
  gboolean is_unload = record->opcode == GB_OPCODE_END;
  GbCodeRange image;

  if (!(is_load || is_unload || record->opcode == GB_OPCODE_OPENING_RUNDOWN ||
        record->opcode == GB_OPCODE_CLOSING_RUNDOWN) ||
      gb_record_is_repeat (record, &tracker->kernel_logs_images) || !read_image (tracker, record, &image))
    return;

  guint32 *latest =
    gb_id_map_slot (&tracker->latest, gb_hash (&image.base, sizeof image.base, image.process));
  GbCodeRange *known = *latest != 0 ? &g_array_index (tracker->images, GbCodeRange, *latest - 1) : NULL;
  /* A load and a rundown may spell one file's path differently, so only the size can tell files apart. */
  gboolean is_known = known != NULL && known->end_ns == G_MAXINT64 && known->limit == image.limit &&
                      (!is_load || known->code == image.code);

  if (!is_known)
    {
      if (known != NULL)
        image.start_ns = known->end_ns = MIN (known->end_ns, record->time_ns);
      if (is_load)
        image.start_ns = record->time_ns;
      g_array_append_val (tracker->images, image);
      *latest = tracker->images->len;
    }
  if (is_unload)
    g_array_index (tracker->images, GbCodeRange, *latest - 1).end_ns = record->time_ns;
  if (is_load || is_unload)
    gb_image_tracker_advance_epoch (tracker, image.process);
}

void
gb_image_tracker_add_identity (GbImageTracker *tracker, const GbRecord *record)
{
  enum
  {
    OPCODE_PDB_IDENTITY = 36,
    GUID_OFFSET = 24
  };
  static const GbGuid provider = { { 0xd7, 0x75, 0xe6, 0xb3, 0x54, 0x25, 0x18, 0x4f, 0x83, 0x0b, 0x27, 0x62,
                                     0x73, 0x25, 0x60, 0xde } };
  GbCursor payload = record->payload;

  if (record->shape != GB_SHAPE_CLASSIC || record->opcode != OPCODE_PDB_IDENTITY ||
      memcmp (record->header + GUID_OFFSET, provider.bytes, sizeof provider.bytes) != 0)
    return;

  Identity identity = { .base = gb_cursor_pointer (&payload, record->pointer_size),
                        .time_ns = record->time_ns };
  guint32 pid = gb_cursor_u32 (&payload);
  const guint8 *guid = gb_cursor_take (&payload, sizeof identity.guid.bytes);

  identity.age = gb_cursor_u32 (&payload);
  if (payload.overrun)
    return;
  memcpy (identity.guid.bytes, guid, sizeof identity.guid.bytes);
  identity.process = pid != GB_IDLE_ID
                       ? gb_process_tracker_process_at (tracker->etw->processes, pid, record->time_ns)
                       : GB_NO_ID;
  identity.path = gb_cursor_ansi (&payload);
  g_array_append_val (tracker->identities, identity);
}

static void
write_identities (const GbImageTracker *tracker)
{
  g_auto (GbIdMap) written = { 0 };

  for (guint i = 0; i < tracker->identities->len; i++)
    {
      const Identity *identity = &g_array_index (tracker->identities, Identity, i);
      GbCodePlace place = gb_image_tracker_find (
        tracker, gb_process_tracker_stored_process (tracker->etw->processes, identity->process),
        identity->base, identity->time_ns, GB_CODE_THERE_THEN_OR_NEXT);
      if (place.module != GB_NO_ID && place.offset == 0 && (*gb_id_map_slot (&written, place.module))++ == 0)
        gb_trace_builder_add_pdb (tracker->etw->builder, place.module, identity->path, &identity->guid,
                                  identity->age);
    }
}

static void
write_images (gpointer data)
{
  const GbImageTracker *tracker = data;
  GCancellable *cancellable = tracker->etw->builder->options->cancellable;

  for (guint i = 0; i < tracker->images->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const GbCodeRange *image = &g_array_index (tracker->images, GbCodeRange, i);
      const GbRange life = { image->start_ns != G_MININT64 ? image->start_ns : GB_NULL,
                             image->end_ns != G_MAXINT64 ? image->end_ns : GB_NULL };

      gb_trace_builder_add_image (tracker->etw->builder, image->process, image->code, image->base, life);
    }
}

void
gb_image_tracker_finish (GbImageTracker *tracker)
{
  for (guint i = 0; i < tracker->images->len; i++)
    {
      GbCodeRange *image = &g_array_index (tracker->images, GbCodeRange, i);

      image->process = gb_process_tracker_stored_process (tracker->etw->processes, image->process);
    }
  gb_id_map_clear (&tracker->latest);
  tracker->map = gb_code_map_new (tracker->images);
  tracker->writing = gb_subtask_start (write_images, tracker);
  write_identities (tracker);
}

void
gb_image_tracker_wait (GbImageTracker *tracker)
{
  gb_subtask_finish (&tracker->writing);
}

GbCodePlace
gb_image_tracker_find (const GbImageTracker *tracker, guint32 process, guint64 address, gint64 time_ns,
                       GbCodeMatch match)
{
  const GbCodeRange *image = process != GB_NO_ID && address >> 63 == 0
                               ? gb_code_map_find (tracker->map, process, address, time_ns, match)
                               : NULL;

  if (image == NULL)
    image = gb_code_map_find (tracker->map, GB_NO_ID, address, time_ns, match);
  return image != NULL ? (GbCodePlace){ image->code, address - image->base }
                       : (GbCodePlace){ GB_NO_ID, address };
}
