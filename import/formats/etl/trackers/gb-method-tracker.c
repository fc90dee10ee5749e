/* The runtime's provider and its rundown's give these events the same ids and the same first fields:
 *
 *   method   u64 method, u64 module, u64 address, u32 size, u32 token, u32 flags, then in UTF-16 its type,
 * its name and its signature module   u64 module, u64 assembly, u32 flags, u32 reserved, then in UTF-16 its
 * path */
#include "import/formats/etl/trackers/gb-method-tracker.h"

#include "import/formats/etl/trackers/gb-event-record.h"
#include "import/formats/etl/trackers/gb-image-tracker.h"
#include "import/formats/etl/trackers/gb-process-tracker.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"

#define PROVIDER_OFFSET 24

enum
{
  EVENT_METHOD_LOAD = 143,   /* in a rundown: at the start of the recording */
  EVENT_METHOD_UNLOAD = 144, /* in a rundown: still there at the end */
  EVENT_MODULE_LOAD = 152,
  EVENT_MODULE_UNLOAD = 153,
  EVENT_MODULE_OPENING_RUNDOWN = 153,
  EVENT_MODULE_CLOSING_RUNDOWN = 154,
};

/* e13c0d23-ccbc-4e12-931b-d9cc2eee27e4 and a669021c-c450-4609-a035-5af59af4df18 */
static const GbGuid runtime_provider = { { 0x23, 0x0d, 0x3c, 0xe1, 0xbc, 0xcc, 0x12, 0x4e, 0x93, 0x1b, 0xd9,
                                           0xcc, 0x2e, 0xee, 0x27, 0xe4 } };
static const GbGuid rundown_provider = { { 0x1c, 0x02, 0x69, 0xa6, 0x50, 0xc4, 0x09, 0x46, 0xa0, 0x35, 0x5a,
                                           0xf5, 0x9a, 0xf4, 0xdf, 0x18 } };

typedef struct
{
  GbMethod method;
  guint64 module_key;
} Method;

struct GbMethodTracker
{
  GbEtwImport *etw;
  GStringChunk *names;
  GArray *methods;
  GArray *ranges;  /* GbCodeRange, one for each method */
  GbIdMap latest;  /* hash of (process, address) -> index + 1 */
  GbIdMap modules; /* hash of (process, the runtime's id) -> stored module + 1 */
  GbCodeMap *map;
};

GbMethodTracker *
gb_method_tracker_new (GbEtwImport *etw)
{
  GbMethodTracker *tracker = g_new0 (GbMethodTracker, 1);

  tracker->etw = etw;
  tracker->names = g_string_chunk_new (1 << 16);
  tracker->methods = g_array_new (FALSE, FALSE, sizeof (Method));
  tracker->ranges = g_array_new (FALSE, FALSE, sizeof (GbCodeRange));
  return tracker;
}

void
gb_method_tracker_free (GbMethodTracker *tracker)
{
  g_clear_pointer (&tracker->map, gb_code_map_free);
  gb_id_map_clear (&tracker->modules);
  gb_id_map_clear (&tracker->latest);
  g_array_unref (tracker->ranges);
  g_array_unref (tracker->methods);
  g_string_chunk_free (tracker->names);
  g_free (tracker);
}

static guint64
make_key (guint32 process, guint64 id)
{
  return gb_hash (&id, sizeof id, process);
}

static void
add_module (GbMethodTracker *tracker, guint32 process, GbCursor *payload)
{
  guint64 id = gb_cursor_u64 (payload);

  gb_cursor_take (payload, 8 + 4 + 4);

  g_autofree char *path = gb_cursor_utf16 (payload);

  if (!payload->overrun && *path != '\0')
    *gb_id_map_slot (&tracker->modules, make_key (process, id)) =
      gb_image_tracker_intern_assembly (tracker->etw->images, path) + 1;
}

static gboolean
read_method (GbMethodTracker *tracker, guint32 process, GbCursor *payload, Method *method, GbCodeRange *range)
{
  gb_cursor_u64 (payload);

  guint64 module_key = make_key (process, gb_cursor_u64 (payload));
  guint64 base = gb_cursor_u64 (payload);
  guint32 size = gb_cursor_u32 (payload);

  gb_cursor_take (payload, 4 + 4);

  g_autofree char *type = gb_cursor_utf16 (payload);
  g_autofree char *name = gb_cursor_utf16 (payload);
  g_autofree char *whole = g_strconcat (type, *type != '\0' ? "::" : "", name, NULL);

  if (payload->overrun || *name == '\0')
    return FALSE;
  *method = (Method){ { g_string_chunk_insert_const (tracker->names, whole),
                        gb_id_map_get (&tracker->modules, module_key) - 1 },
                      module_key };
  *range =
    (GbCodeRange){ process,   tracker->methods->len, base, base + MIN (size, G_MAXUINT64 - base), G_MININT64,
                   G_MAXINT64 };
  return TRUE;
}

static void
add_method (GbMethodTracker *tracker, guint32 process, GbCursor *payload, gint64 load_ns, gint64 unload_ns,
            gint64 time_ns)
{
  Method method;
  GbCodeRange range;

  if (!read_method (tracker, process, payload, &method, &range))
    return;

  guint32 *latest = gb_id_map_slot (&tracker->latest, make_key (process, range.base));
  GbCodeRange *known = *latest != 0 ? &g_array_index (tracker->ranges, GbCodeRange, *latest - 1) : NULL;
  gboolean is_there = known != NULL && known->end_ns == G_MAXINT64;
  gboolean is_known = is_there && known->limit == range.limit &&
                      g_array_index (tracker->methods, Method, known->code).method.name == method.method.name;

  if (!is_known)
    {
      if (known != NULL)
        range.start_ns = known->end_ns = MIN (known->end_ns, time_ns);
      range.start_ns = MAX (range.start_ns, load_ns);
      g_array_append_val (tracker->methods, method);
      g_array_append_val (tracker->ranges, range);
      *latest = tracker->ranges->len;
    }
  g_array_index (tracker->ranges, GbCodeRange, *latest - 1).end_ns = unload_ns;
  /* Only a method that goes away lets an address change its meaning. */
  if (unload_ns != G_MAXINT64 || (is_there && !is_known))
    gb_image_tracker_advance_epoch (tracker->etw->images, process);
}

static gboolean
is_from (const GbRecord *record, const GbGuid *provider)
{
  return record->shape == GB_SHAPE_EVENT &&
         memcmp (record->header + PROVIDER_OFFSET, provider->bytes, sizeof provider->bytes) == 0;
}

void
gb_method_tracker_add (GbMethodTracker *tracker, const GbRecord *record)
{
  gboolean is_rundown = is_from (record, &rundown_provider);
  GbEventRecord event;

  if (!(is_rundown || is_from (record, &runtime_provider)) || record->process_id == GB_NO_ID ||
      !gb_event_record_parse (record, &event))
    return;

  guint32 id = event.kind.id;
  gboolean is_module = is_rundown ? id == EVENT_MODULE_OPENING_RUNDOWN || id == EVENT_MODULE_CLOSING_RUNDOWN
                                  : id == EVENT_MODULE_LOAD || id == EVENT_MODULE_UNLOAD;

  if (!is_module && id != EVENT_METHOD_LOAD && id != EVENT_METHOD_UNLOAD)
    return;

  gint64 time_ns = record->time_ns;
  guint32 process = gb_process_tracker_process_at (tracker->etw->processes, record->process_id, time_ns);
  GbCursor payload = { event.payload, event.payload_size };

  if (is_module)
    add_module (tracker, process, &payload);
  else
    add_method (tracker, process, &payload, !is_rundown && id == EVENT_METHOD_LOAD ? time_ns : G_MININT64,
                !is_rundown && id == EVENT_METHOD_UNLOAD ? time_ns : G_MAXINT64, time_ns);
  if (payload.overrun)
    gb_etw_import_note (tracker->etw, GB_DEFECT_SHORT_PAYLOAD, record);
}

void
gb_method_tracker_finish (GbMethodTracker *tracker)
{
  for (guint i = 0; i < tracker->methods->len; i++)
    {
      Method *method = &g_array_index (tracker->methods, Method, i);
      GbCodeRange *range = &g_array_index (tracker->ranges, GbCodeRange, i);

      /* A rundown may list a module after its methods. */
      if (method->method.module == GB_NO_ID)
        method->method.module = gb_id_map_get (&tracker->modules, method->module_key) - 1;
      range->process = gb_process_tracker_stored_process (tracker->etw->processes, range->process);
    }
  tracker->map = gb_code_map_new (tracker->ranges);
}

const GbMethod *
gb_method_tracker_find (const GbMethodTracker *tracker, guint32 process, guint64 address, gint64 time_ns)
{
  const GbCodeRange *range =
    tracker->methods->len > 0 ? gb_code_map_find (tracker->map, process, address, time_ns, GB_CODE_THERE_THEN)
                              : NULL;

  return range != NULL ? &g_array_index (tracker->methods, Method, range->code).method : NULL;
}
