/* A rundown may come at either end of the trace. So the events are collected first, and only then is each
 * packet given its engine and its start. */
#include "model/tables/gb-gpu-packets.h"

#include <glib/gi18n.h>

#include "model/base/gb-id-map.h"
#include "model/base/gb-sort.h"
#include "model/tables/gb-event-cells.h"

enum
{
  DEVICE_START = 27,
  DEVICE_STOP,
  DEVICE_RUNDOWN,
  CONTEXT_START,
  CONTEXT_STOP,
  CONTEXT_RUNDOWN,
  DMA_SUBMITTED = 175,
  DMA_INTERRUPT = 177,
  QUEUE_START,
  QUEUE_STOP = 180,
  QUEUE_WAIT = 244,
  NODE_METADATA = 250,
  HARDWARE_QUEUE_START = 422,
  HARDWARE_QUEUE_RUNDOWN = 424,
};

/* The kernel's numbers for the types of queue packets, and for interrupts. */
enum
{
  QUEUED_RENDER = 0,
  QUEUED_WAIT = 4,
  QUEUED_PAGING = 8,
  INTERRUPT_COMPLETED = 1,
  INTERRUPT_PREEMPTED = 2,
};

/* A link is a place in an array plus 1, and 0 for none. */
typedef guint32 Link;

typedef struct
{
  gint64 process;
  Link device;
  guint32 node;
  Link parent; /* of a hardware queue: its context */
  Link line;
} Context;

/* What runs one packet at a time: an engine, or a hardware queue. */
typedef struct
{
  gint64 name;
  gint64 engine_type;
  gint64 free_ns;
  gboolean is_known;
} Line;

typedef struct
{
  GbGpuPacket shown;
  Link context;
  Link line;
  gboolean is_dma;
  guint64 submission; /* each engine counts its DMA packets */
} Packet;

typedef struct
{
  GbTrace *trace;
  GArray *devices; /* for each, the number of its adapter plus 1 */
  GArray *contexts;
  GArray *packets;
  GArray *lines;
  GbIdMap adapters_by_handle;
  GbIdMap devices_by_handle;
  GbIdMap contexts_by_handle;
  GbIdMap engine_types; /* by adapter and node; plus 1 */
  GbIdMap queued;       /* the open packets of either kind */
  GbIdMap submitted;
  GbIdMap lines_by_engine;
  GbIdMap lines_by_submission; /* by the one that each expects next */
} Tracker;

static Context *
get_context (const Tracker *tracker, Link link)
{
  return &g_array_index (tracker->contexts, Context, link - 1);
}

static Packet *
get_packet (const Tracker *tracker, Link link)
{
  return &g_array_index (tracker->packets, Packet, link - 1);
}

static Line *
get_line (const Tracker *tracker, Link link)
{
  return &g_array_index (tracker->lines, Line, link - 1);
}

static guint32
number_adapter (Tracker *tracker, guint64 handle)
{
  guint32 *number = gb_id_map_slot (&tracker->adapters_by_handle, handle);

  return *number != 0 ? *number : (*number = (guint32) tracker->adapters_by_handle.size);
}

/* Handles are used again, so @is_new ends what one meant before. */
static Link
find_device (Tracker *tracker, guint64 handle, gboolean is_new)
{
  Link *link = gb_id_map_slot (&tracker->devices_by_handle, handle);

  if (*link == 0 || is_new)
    *link = g_array_set_size (tracker->devices, tracker->devices->len + 1)->len;
  return *link;
}

static Link
find_context (Tracker *tracker, guint64 handle, gboolean is_new)
{
  Link *link = gb_id_map_slot (&tracker->contexts_by_handle, handle);

  if (*link == 0 || is_new)
    *link = g_array_append_vals (tracker->contexts, &(Context){ GB_NULL }, 1)->len;
  return *link;
}

static void
take_device (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const Link device = find_device (tracker, event->values[0], event->id == DEVICE_START);

  g_array_index (tracker->devices, guint32, device - 1) = number_adapter (tracker, event->values[1]);
}

static void
take_context (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  Context *context =
    get_context (tracker, find_context (tracker, event->values[0], event->id == CONTEXT_START));

  context->device = find_device (tracker, event->values[1], FALSE);
  context->node = (guint32) event->values[2];
  /* A rundown is logged by the recorder. */
  if (event->id == CONTEXT_START)
    context->process = event->process;
}

static void
take_hardware_queue (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const Link parent = find_context (tracker, event->values[0], FALSE);
  Context *queue =
    get_context (tracker, find_context (tracker, event->values[1], event->id == HARDWARE_QUEUE_START));

  queue->parent = parent;
  if (queue->process == GB_NULL)
    queue->process = get_context (tracker, parent)->process;
}

static void
take_node (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const guint64 engine = gb_id_pair (number_adapter (tracker, event->values[0]), (guint32) event->values[1]);

  *gb_id_map_slot (&tracker->engine_types, engine) = (guint32) event->values[2] + 1;
}

/* The first two values of @event are its context and its sequence. */
static guint64
identify (const GbRoutedEvent *event)
{
  return gb_gpu_identify_packet (event->values[0], event->values[1]);
}

static Packet *
add_packet (Tracker *tracker, GbIdMap *open, const GbRoutedEvent *event, GbGpuWork work)
{
  const Packet packet = { { GB_NULL, GB_NULL, (gint64) event->values[0], work, GB_GPU_UNFINISHED, GB_NULL,
                            GB_NULL, GB_NULL, event->time_ns, GB_NULL, GB_NULL, GB_NULL },
                          find_context (tracker, event->values[0], FALSE) };

  *gb_id_map_slot (open, identify (event)) = g_array_append_val (tracker->packets, packet)->len;
  return get_packet (tracker, tracker->packets->len);
}

static void
take_queue_start (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const guint64 type = event->id == QUEUE_WAIT ? QUEUED_WAIT : event->values[2];
  Packet *packet = add_packet (tracker, &tracker->queued, event,
                               type == QUEUED_RENDER   ? GB_GPU_RENDER
                               : type == QUEUED_WAIT   ? GB_GPU_WAIT
                               : type == QUEUED_PAGING ? GB_GPU_CLIENT_PAGING
                                                       : GB_GPU_OTHER_WORK);
  Context *context = get_context (tracker, packet->context);

  if (context->process == GB_NULL)
    context->process = event->process;
  packet->shown.queued_ns = event->time_ns;
  packet->shown.thread = event->process == context->process ? event->thread : GB_NULL;
}

static void
take_submission (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const Link queued = gb_id_map_get (&tracker->queued, identify (event));
  Packet *packet =
    add_packet (tracker, &tracker->submitted, event,
                (guint32) event->values[1] == 0 ? GB_GPU_PREEMPTION
                                                : (GbGpuWork) MIN (event->values[2], GB_GPU_OTHER_WORK));

  packet->is_dma = TRUE;
  packet->submission = event->values[3];
  /* No program asks for these: they are the scheduler's own. */
  if (packet->shown.work == GB_GPU_PREEMPTION || packet->shown.work == GB_GPU_SYSTEM_PAGING)
    packet->shown.process = event->process;
  else if (queued != 0)
    packet->shown.thread = get_packet (tracker, queued)->shown.thread;
  if (queued != 0)
    packet->shown.queued_ns = get_packet (tracker, queued)->shown.queued_ns;
}

static void
take_end (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const gboolean is_dma = event->id == DMA_INTERRUPT;
  const Link link = gb_id_map_take (is_dma ? &tracker->submitted : &tracker->queued, identify (event));

  if (link == 0)
    return;
  get_packet (tracker, link)->shown.finished_ns = event->time_ns;
  get_packet (tracker, link)->shown.outcome = !is_dma || event->values[2] == INTERRUPT_COMPLETED
                                                ? GB_GPU_COMPLETED
                                              : event->values[2] == INTERRUPT_PREEMPTED ? GB_GPU_PREEMPTED
                                                                                        : GB_GPU_FAULTED;
}

/* clang-format off */
static const GbEventRoute routes[] = {
  { GB_DXGKRNL_PROVIDER, DEVICE_START, take_device, { "hDevice", "pDxgAdapter" } },
  { GB_DXGKRNL_PROVIDER, DEVICE_STOP, take_device, { "hDevice", "pDxgAdapter" } },
  { GB_DXGKRNL_PROVIDER, DEVICE_RUNDOWN, take_device, { "hDevice", "pDxgAdapter" } },
  { GB_DXGKRNL_PROVIDER, CONTEXT_START, take_context, { "hContext", "hDevice", "NodeOrdinal" } },
  { GB_DXGKRNL_PROVIDER, CONTEXT_STOP, take_context, { "hContext", "hDevice", "NodeOrdinal" } },
  { GB_DXGKRNL_PROVIDER, CONTEXT_RUNDOWN, take_context, { "hContext", "hDevice", "NodeOrdinal" } },
  { GB_DXGKRNL_PROVIDER, HARDWARE_QUEUE_START, take_hardware_queue, { "hContext", "ParentDxgHwQueue" } },
  { GB_DXGKRNL_PROVIDER, HARDWARE_QUEUE_RUNDOWN, take_hardware_queue, { "hContext", "ParentDxgHwQueue" } },
  { GB_DXGKRNL_PROVIDER, NODE_METADATA, take_node, { "pDxgAdapter", "NodeOrdinal", "EngineType" } },
  { GB_DXGKRNL_PROVIDER, QUEUE_START, take_queue_start, { "hContext", "SubmitSequence", "PacketType" } },
  { GB_DXGKRNL_PROVIDER, QUEUE_WAIT, take_queue_start, { "hContext", "SubmitSequence" } },
  { GB_DXGKRNL_PROVIDER, QUEUE_STOP, take_end, { "hContext", "SubmitSequence" } },
  { GB_DXGKRNL_PROVIDER, DMA_SUBMITTED, take_submission, { "hContext", "ulQueueSubmitSequence", "PacketType", "uliSubmissionId" } },
  { GB_DXGKRNL_PROVIDER, DMA_INTERRUPT, take_end, { "hContext", "ulQueueSubmitSequence", "InterruptType" } },
  { NULL },
};
/* clang-format on */

/* The adapter's number plus 1, and the node; 0 if they are not known. */
static guint64
find_engine (const Tracker *tracker, const Context *context)
{
  const Context *owner = context->parent != 0 ? get_context (tracker, context->parent) : context;
  const guint32 adapter =
    owner->device != 0 ? g_array_index (tracker->devices, guint32, owner->device - 1) : 0;

  return adapter != 0 ? gb_id_pair (adapter, owner->node) : 0;
}

static void
name_line (const Tracker *tracker, Link link, guint64 engine)
{
  g_autofree char *name = engine != 0
                            ? g_strdup_printf ("%u/%u", (guint32) (engine >> 32) - 1, (guint32) engine)
                            : g_strdup_printf ("Unknown %u", link);
  const guint32 type = gb_id_map_get (&tracker->engine_types, engine);

  get_line (tracker, link)->name = gb_text_cell (gb_trace_get_strings (tracker->trace), name);
  get_line (tracker, link)->engine_type = type != 0 ? (gint64) type - 1 : GB_NULL;
  get_line (tracker, link)->is_known = engine != 0;
}

/* For the context of @packet, its first. One whose engine is not known joins the engine whose count of
 * submissions it continues. */
static Link
choose_line (Tracker *tracker, const Packet *packet)
{
  const guint64 engine = find_engine (tracker, get_context (tracker, packet->context));
  Link link = packet->is_dma ? gb_id_map_get (&tracker->lines_by_engine, engine) : 0;

  if (link != 0)
    return link;
  link = packet->is_dma ? gb_id_map_get (&tracker->lines_by_submission, packet->submission) : 0;
  if (link != 0 && engine == 0)
    return link;
  if (link == 0 || get_line (tracker, link)->is_known)
    link = g_array_append_vals (tracker->lines, &(Line){ .free_ns = GB_NULL }, 1)->len;
  if (packet->is_dma && engine != 0)
    *gb_id_map_slot (&tracker->lines_by_engine, engine) = link;
  name_line (tracker, link, engine);
  return link;
}

/* It runs from the later of its submission and the end of the packet before it. */
static void
schedule (Tracker *tracker, Packet *packet)
{
  Context *context = get_context (tracker, packet->context);
  GbGpuPacket *shown = &packet->shown;

  if (shown->process == GB_NULL)
    shown->process = context->process;
  /* These have a count of their own, and take no time. */
  if (shown->work == GB_GPU_PREEMPTION)
    return;
  if (context->line == 0)
    context->line = choose_line (tracker, packet);
  packet->line = context->line;
  if (packet->is_dma)
    {
      gb_id_map_take (&tracker->lines_by_submission, packet->submission);
      *gb_id_map_slot (&tracker->lines_by_submission, packet->submission + 1) = packet->line;
    }
  if (shown->finished_ns == GB_NULL)
    return;

  Line *line = get_line (tracker, packet->line);

  shown->started_ns = MIN (MAX (shown->submitted_ns, line->free_ns), shown->finished_ns);
  line->free_ns = MAX (line->free_ns, shown->finished_ns);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const GbGpuPacket *first = a;
  const GbGpuPacket *second = b;

  return GB_COMPARE (MAX (first->started_ns, first->submitted_ns),
                     MAX (second->started_ns, second->submitted_ns));
}

static void
find_overlaps (GArray *packets)
{
  g_auto (GbIdMap) longest = { 0 }; /* by process: the packet so far that ends last */

  for (Link link = 1; link <= packets->len; link++)
    {
      GbGpuPacket *packet = &g_array_index (packets, GbGpuPacket, link - 1);
      Link *other = gb_id_map_slot (&longest, (guint64) packet->process);
      const gint64 busy_ns =
        *other != 0 ? g_array_index (packets, GbGpuPacket, *other - 1).finished_ns : GB_NULL;

      if (packet->started_ns == GB_NULL)
        continue;
      packet->alone_ns = CLAMP (busy_ns, packet->started_ns, packet->finished_ns);
      if (packet->finished_ns > busy_ns)
        *other = link;
    }
}

/* Without hardware scheduling, a queue packet only leads to a DMA packet. */
static gboolean
reaches_engine (const Tracker *tracker, const Packet *packet)
{
  return packet->is_dma != (get_context (tracker, packet->context)->parent != 0);
}

static GArray *
list_packets (Tracker *tracker)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (GbGpuPacket));

  for (Link link = 1; link <= tracker->packets->len; link++)
    if (reaches_engine (tracker, get_packet (tracker, link)))
      schedule (tracker, get_packet (tracker, link));
  for (Link link = 1; link <= tracker->packets->len; link++)
    {
      Packet *packet = get_packet (tracker, link);

      if (packet->line != 0)
        {
          packet->shown.engine = get_line (tracker, packet->line)->name;
          packet->shown.engine_type = get_line (tracker, packet->line)->engine_type;
        }
      if (reaches_engine (tracker, packet) && packet->shown.work != GB_GPU_WAIT)
        g_array_append_val (list, packet->shown);
    }
  g_array_sort (list, compare_starts);
  find_overlaps (list);
  return list;
}

GArray *
gb_gpu_packets_find (GbTrace *trace, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (GArray) contexts = g_array_new (FALSE, FALSE, sizeof (Context));
  g_autoptr (GArray) packets = g_array_new (FALSE, FALSE, sizeof (Packet));
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  Tracker tracker = { trace, devices, contexts, packets, lines };
  GArray *list =
    gb_event_routes_follow (routes, trace, &tracker, cancellable, error) ? list_packets (&tracker) : NULL;

  gb_id_map_clear (&tracker.adapters_by_handle);
  gb_id_map_clear (&tracker.devices_by_handle);
  gb_id_map_clear (&tracker.contexts_by_handle);
  gb_id_map_clear (&tracker.engine_types);
  gb_id_map_clear (&tracker.queued);
  gb_id_map_clear (&tracker.submitted);
  gb_id_map_clear (&tracker.lines_by_engine);
  gb_id_map_clear (&tracker.lines_by_submission);
  return list;
}

gboolean
gb_gpu_packets_are_recorded (const GbTable *table, const GbTrace *trace)
{
  return gb_trace_has_events (trace, GB_DXGKRNL_PROVIDER, GB_EVENT_IDS (DMA_SUBMITTED, QUEUE_START));
}

char *
gb_gpu_packets_explain_lack (const GbTable *table, const GbTrace *trace)
{
  char *lack = gb_event_routes_explain_lack (routes, trace);

  if (lack != NULL || !gb_gpu_packets_are_recorded (table, trace) ||
      gb_trace_has_events (trace, GB_DXGKRNL_PROVIDER, GB_EVENT_IDS (CONTEXT_RUNDOWN)))
    return lack;
  return g_strdup (
    _ ("This trace has no rundown of the GPU’s contexts. For those that began before it, the adapter "
       "and the engine are unknown, and which of them share an engine is inferred from their packets’ "
       "numbers. Their work is left out if the GPU schedules it in hardware."));
}
