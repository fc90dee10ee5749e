/* A present is followed by its thread until the kernel has it, and then by its packet's number, its token or
 * its surface. PresentMon's source describes these orders of events. */
#include "model/tables/gb-presents.h"

#include <glib/gi18n.h>

#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/tables/gb-gpu-packets.h"

#define DXGI "ca11c036-0102-4a2d-a6ad-f03cfed5d3c9"
#define D3D9 "783aca0a-790e-4d7f-8451-aa850511c6b9"
#define WIN32K "8c416c79-d49b-4f01-a467-e56d3aa8234c"
#define DWM "9e9bba3c-2e38-40cb-99f4-9e8281425164"
#define KERNEL GB_DXGKRNL_PROVIDER

/* A driver that presents on a thread of its own is at most so many frames behind. */
#define MAX_DEFERRED 16

enum
{
  D3D9_START = 1,
  D3D9_STOP = 2,
  DXGI_START = 42,
  DXGI_STOP = 43,
  DXGI_OVERLAY_START = 55,
  DXGI_OVERLAY_STOP = 56,
  VSYNC = 17,
  MMIO_FLIP = 116,
  BLIT = 166,
  FLIP = 168,
  HISTORY_START = 171,
  HISTORY_READY = 172,
  QUEUE_START = 178,
  QUEUE_STOP = 180,
  KERNEL_PRESENT = 184,
  HISTORY_DETAILED_START = 215,
  OVERLAY_FLIP = 252,
  OVERLAY_MMIO_FLIP = 259,
  INDEPENDENT_FLIP = 266,
  OVERLAY_VSYNC = 273,
  OVERLAY_HSYNC = 382,
  BLIT_CANCEL = 501,
  TOKEN_SURFACE = 201,
  TOKEN_STATE = 301,
  DWM_PRESENT = 15,
  DWM_GET_HISTORY = 64,
  DWM_SURFACE_UPDATE = 196,
};

/* Values of their fields. */
enum
{
  DXGI_PRESENT_TEST = 1,
  FLIP_IMMEDIATE = 2,
  MODEL_GDI = 1,
  MODEL_COMPOSITION = 7,
  PACKET_MMIO_FLIP = 3,
  PACKET_SOFTWARE = 7,
  FLIP_WAITS_FOR_VSYNC = 5,
  FLIP_WAITS_FOR_HSYNC = 15,
  TOKEN_IN_FRAME = 3,
  TOKEN_DISCARDED = 6,
  DXGI_OCCLUDED = 0x087a0001,
  DXGI_NO_DESKTOP_ACCESS = 0x087a0005,
  DXGI_MODE_CHANGING = 0x087a0008,
  D3D9_OCCLUDED = 0x08760878,
};

/* A place in the presents plus 1, and 0 for none. */
typedef guint32 Link;

typedef struct
{
  GbPresent shown;
  Link earlier;  /* its process's present before it through a runtime */
  Link composer; /* the present of DWM that shows it */
  gboolean has_packet;
  gboolean has_token;
  gboolean has_surface;
  gboolean is_in_frame;
  gboolean waits_for_flip;
} Present;

typedef struct
{
  GArray *presents;
  GArray *copied;  /* Links: ready for DWM to take */
  GArray *waiting; /* Links: for DWM's next present */
  gint64 dwm_thread;
  GbIdMap in_runtime; /* by thread */
  GbIdMap in_kernel;  /* by thread */
  GbIdMap by_process; /* the last through a runtime */
  GbIdMap by_packet;
  GbIdMap by_sequence; /* those that may be flipped; those events name no context */
  GbIdMap by_token;
  GbIdMap by_surface;
} Tracker;

/* NULL for no link. */
static Present *
get (const Tracker *tracker, Link link)
{
  return link != 0 ? &g_array_index (tracker->presents, Present, link - 1) : NULL;
}

static Link
add (Tracker *tracker, const GbRoutedEvent *event)
{
  const Present present = { { event->process, event->thread, GB_RUNTIME_OTHER, GB_NULL, GB_NULL,
                              GB_MODE_UNKNOWN, GB_PRESENT_UNKNOWN, event->time_ns, GB_NULL, GB_NULL,
                              GB_NULL } };
  const Link link = g_array_append_val (tracker->presents, present)->len;

  *gb_id_map_slot (&tracker->in_kernel, (guint64) event->thread) = link;
  return link;
}

static Link
find_current (const Tracker *tracker, const GbRoutedEvent *event)
{
  return gb_id_map_get (&tracker->in_kernel, (guint64) event->thread);
}

/* The present that the kernel now begins to work on: the thread's own, or the oldest that its process has
 * left to the driver, or else one that came through no runtime. */
static Link
find_untouched (Tracker *tracker, const GbRoutedEvent *event)
{
  Link found = find_current (tracker, event);

  if (found != 0 && get (tracker, found)->shown.mode == GB_MODE_UNKNOWN)
    return found;
  found = 0;
  for (Link link = gb_id_map_get (&tracker->by_process, (guint64) event->process), count = 0;
       link != 0 && get (tracker, link)->shown.mode == GB_MODE_UNKNOWN && count < MAX_DEFERRED;
       link = get (tracker, link)->earlier, count++)
    if (get (tracker, link)->shown.outcome == GB_PRESENT_UNKNOWN &&
        get (tracker, link)->shown.thread != event->thread)
      found = link;
  if (found == 0)
    return add (tracker, event);
  return *gb_id_map_slot (&tracker->in_kernel, (guint64) event->thread) = found;
}

static void
name_target (Present *present, guint64 target)
{
  if (present->shown.swap_chain == GB_NULL)
    present->shown.swap_chain = (gint64) target;
}

static void
display (Present *present, gint64 time_ns)
{
  if (present->shown.displayed_ns == GB_NULL)
    present->shown.displayed_ns = time_ns;
}

static void
finish_rendering (Present *present, gint64 time_ns)
{
  if (present->shown.rendered_ns == GB_NULL)
    present->shown.rendered_ns = time_ns;
}

static void
take_runtime_start (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const gboolean is_dxgi = event->id != D3D9_START;

  gb_id_map_take (&tracker->in_runtime, (guint64) event->thread);
  if (is_dxgi && (event->values[1] & DXGI_PRESENT_TEST) != 0)
    return;

  const Link link = add (tracker, event);
  Present *present = get (tracker, link);

  present->shown.runtime = is_dxgi ? GB_RUNTIME_DXGI : GB_RUNTIME_D3D9;
  present->shown.swap_chain = (gint64) event->values[0];
  present->shown.sync_interval = is_dxgi ? (gint32) event->values[2] : GB_NULL;
  present->earlier = gb_id_map_get (&tracker->by_process, (guint64) event->process);
  *gb_id_map_slot (&tracker->by_process, (guint64) event->process) = link;
  *gb_id_map_slot (&tracker->in_runtime, (guint64) event->thread) = link;
}

static void
take_runtime_stop (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  Present *present = get (tracker, gb_id_map_take (&tracker->in_runtime, (guint64) event->thread));
  const guint32 result = (guint32) event->values[0];

  gb_id_map_take (&tracker->in_kernel, (guint64) event->thread);
  if (present == NULL)
    return;
  present->shown.returned_ns = event->time_ns;
  if (result >> 31 != 0)
    present->shown.outcome = GB_PRESENT_FAILED;
  else if (result == DXGI_OCCLUDED || result == DXGI_NO_DESKTOP_ACCESS || result == DXGI_MODE_CHANGING ||
           result == D3D9_OCCLUDED)
    present->shown.outcome = GB_PRESENT_DROPPED;
}

static void
take_blit (const GbRoutedEvent *event, gpointer user_data)
{
  Present *present = get (user_data, find_untouched (user_data, event));

  name_target (present, event->values[0]);
  present->shown.mode = event->values[1] != 0 ? GB_MODE_COMPOSED_CPU_COPY : GB_MODE_COPY_TO_FRONT_BUFFER;
}

static void
take_blit_cancel (const GbRoutedEvent *event, gpointer user_data)
{
  Present *present = get (user_data, find_current (user_data, event));

  if (present != NULL)
    present->shown.outcome = GB_PRESENT_DROPPED;
}

static void
take_flip (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const Present *current = get (tracker, find_current (tracker, event));

  /* One call may flip several planes. */
  if (current != NULL && current->shown.runtime != GB_RUNTIME_OTHER &&
      current->shown.mode != GB_MODE_UNKNOWN && current->shown.returned_ns == GB_NULL)
    return;

  const Link link = find_untouched (tracker, event);
  Present *present = get (tracker, link);

  name_target (present,
               gb_id_pair ((guint32) event->values[0], event->id == FLIP ? 0 : (guint32) event->values[1]));
  present->shown.mode = GB_MODE_LEGACY_FLIP;
  present->waits_for_flip = event->id != FLIP || event->values[1] != 0;
  if (event->thread != tracker->dwm_thread)
    return;
  for (guint i = 0; i < tracker->waiting->len; i++)
    get (tracker, g_array_index (tracker->waiting, Link, i))->composer = link;
  g_array_set_size (tracker->waiting, 0);
}

static void
take_history_start (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  Link link = find_current (tracker, event);

  gb_id_map_take (&tracker->by_token, event->values[0]);
  if (event->values[1] == MODEL_GDI || event->values[1] == MODEL_COMPOSITION)
    return;
  if (link == 0 || get (tracker, link)->has_token)
    link = find_untouched (tracker, event);

  Present *present = get (tracker, link);

  /* It goes to DWM, so its copy was not to the screen. */
  present->shown.displayed_ns = GB_NULL;
  present->has_token = TRUE;
  *gb_id_map_slot (&tracker->by_token, event->values[0]) = link;
  if (present->shown.mode == GB_MODE_COPY_TO_FRONT_BUFFER)
    present->shown.mode = GB_MODE_COMPOSED_GPU_COPY;
  else if (present->shown.mode == GB_MODE_UNKNOWN)
    present->shown.mode = GB_MODE_COMPOSED_FLIP;
  else if (present->shown.mode == GB_MODE_COMPOSED_CPU_COPY && event->values[2] == 0)
    g_array_append_val (tracker->waiting, link);
}

static void
take_history_ready (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const Link link = gb_id_map_take (&tracker->by_token, event->values[0]);
  const Present *present = get (tracker, link);

  if (present != NULL && present->shown.mode == GB_MODE_COMPOSED_GPU_COPY)
    g_array_append_val (tracker->copied, link);
  else if (present != NULL && present->shown.mode == GB_MODE_COMPOSED_FLIP && !present->has_surface)
    g_array_append_val (tracker->waiting, link);
}

static void
take_queue_start (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const Link link = find_current (tracker, event);
  Present *present = get (tracker, link);

  if (present == NULL || present->has_packet ||
      (event->values[2] != PACKET_MMIO_FLIP && event->values[2] != PACKET_SOFTWARE && event->values[3] == 0))
    return;
  present->has_packet = TRUE;
  *gb_id_map_slot (&tracker->by_packet, gb_gpu_identify_packet (event->values[0], event->values[1])) = link;
  if (present->shown.mode == GB_MODE_LEGACY_FLIP || present->shown.mode == GB_MODE_COMPOSED_FLIP)
    *gb_id_map_slot (&tracker->by_sequence, (guint32) event->values[1]) = link;
}

static void
take_queue_stop (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  Present *present =
    get (tracker,
         gb_id_map_take (&tracker->by_packet, gb_gpu_identify_packet (event->values[0], event->values[1])));

  if (present == NULL)
    return;
  finish_rendering (present, event->time_ns);
  if (present->shown.mode == GB_MODE_COPY_TO_FRONT_BUFFER ||
      (present->shown.mode == GB_MODE_LEGACY_FLIP && !present->waits_for_flip))
    display (present, event->time_ns);
}

static void
take_kernel_present (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  Present *present = get (tracker, gb_id_map_take (&tracker->in_kernel, (guint64) event->thread));

  if (present != NULL)
    name_target (present, event->values[0]);
}

/* The present that the display is told to show, which DWM thus does not compose; or NULL. */
static Present *
find_flipped (const Tracker *tracker, guint64 sequence)
{
  Present *present = get (tracker, gb_id_map_get (&tracker->by_sequence, (guint32) sequence));

  if (present == NULL || present->composer != 0 || present->shown.outcome != GB_PRESENT_UNKNOWN)
    return NULL;
  if (present->shown.mode == GB_MODE_COMPOSED_FLIP)
    present->shown.mode = GB_MODE_INDEPENDENT_FLIP;
  return present;
}

static void
take_mmio_flip (const GbRoutedEvent *event, gpointer user_data)
{
  Present *present = find_flipped (user_data, event->values[0]);

  if (present != NULL && event->id == MMIO_FLIP && (event->values[1] & FLIP_IMMEDIATE) != 0)
    display (present, event->time_ns);
}

static void
take_overlay_mmio_flip (const GbRoutedEvent *event, gpointer user_data)
{
  Present *present = find_flipped (user_data, event->values[0] >> 32);

  if (present == NULL)
    return;
  finish_rendering (present, event->time_ns);
  if (event->values[1] != FLIP_WAITS_FOR_VSYNC && event->values[1] != FLIP_WAITS_FOR_HSYNC)
    display (present, event->time_ns);
}

static void
take_sync (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  Present *present = find_flipped (tracker, event->values[0] >> 32);

  if (present == NULL)
    return;
  display (present, event->time_ns);
  gb_id_map_take (&tracker->by_sequence, event->values[0] >> 32);
}

/* From the surface, the count of its presents and its binding. One of the events has only 32 bits of the
 * count. */
static guint64
identify_surface (const GbRoutedEvent *event)
{
  const guint64 parts[] = { event->values[0], (guint32) event->values[1], event->values[2] };

  return gb_hash (parts, sizeof parts, 0);
}

static void
take_surface (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  Link link = find_current (tracker, event);

  if (link == 0 || get (tracker, link)->has_surface)
    link = find_untouched (tracker, event);
  get (tracker, link)->shown.mode = GB_MODE_COMPOSED_FLIP;
  get (tracker, link)->has_surface = TRUE;
  name_target (get (tracker, link), event->values[0]);
  *gb_id_map_slot (&tracker->by_surface, identify_surface (event)) = link;
}

static void
take_token_state (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  Present *present = get (tracker, gb_id_map_get (&tracker->by_surface, identify_surface (event)));

  if (present != NULL && event->values[3] == TOKEN_IN_FRAME)
    {
      present->is_in_frame = TRUE;
      if (event->values[4] != 0)
        present->shown.mode = GB_MODE_INDEPENDENT_FLIP;
    }
  else if (present != NULL && event->values[3] == TOKEN_DISCARDED)
    {
      if (!present->is_in_frame && present->shown.displayed_ns == GB_NULL)
        present->shown.outcome = GB_PRESENT_DROPPED;
      gb_id_map_take (&tracker->by_surface, identify_surface (event));
    }
}

static void
take_surface_update (const GbRoutedEvent *event, gpointer user_data)
{
  Tracker *tracker = user_data;
  const Link link = gb_id_map_get (&tracker->by_surface, identify_surface (event));

  if (link != 0 && get (tracker, link)->is_in_frame && get (tracker, link)->composer == 0 &&
      get (tracker, link)->shown.mode == GB_MODE_COMPOSED_FLIP)
    g_array_append_val (tracker->waiting, link);
}

static void
take_dwm_history (const GbRoutedEvent *event, gpointer user_data)
{
  const Tracker *tracker = user_data;

  g_array_append_vals (tracker->waiting, tracker->copied->data, tracker->copied->len);
  g_array_set_size (tracker->copied, 0);
}

static void
take_dwm_present (const GbRoutedEvent *event, gpointer user_data)
{
  ((Tracker *) user_data)->dwm_thread = event->thread;
}

/* clang-format off */
static const GbEventRoute routes[] = {
  { DXGI, DXGI_START, take_runtime_start, { "pIDXGISwapChain", "Flags", "SyncInterval" } },
  { DXGI, DXGI_OVERLAY_START, take_runtime_start, { "pIDXGISwapChain", "Flags", "SyncInterval" } },
  { D3D9, D3D9_START, take_runtime_start, { "pSwapchain" } },
  { DXGI, DXGI_STOP, take_runtime_stop, { "Result" } },
  { DXGI, DXGI_OVERLAY_STOP, take_runtime_stop, { "Result" } },
  { D3D9, D3D9_STOP, take_runtime_stop, { "Result" } },
  { KERNEL, BLIT, take_blit, { "hwnd", "bRedirectedPresent" } },
  { KERNEL, BLIT_CANCEL, take_blit_cancel },
  { KERNEL, FLIP, take_flip, { "VidPnSourceId", "MMIOFlip" } },
  { KERNEL, OVERLAY_FLIP, take_flip, { "VidPnSourceId", "LayerIndex" } },
  { KERNEL, HISTORY_START, take_history_start, { "Token", "Model", "TokenData" } },
  { KERNEL, HISTORY_DETAILED_START, take_history_start, { "Token", "Model", "TokenData" } },
  { KERNEL, HISTORY_READY, take_history_ready, { "Token" } },
  { KERNEL, QUEUE_START, take_queue_start, { "hContext", "SubmitSequence", "PacketType", "bPresent" } },
  { KERNEL, QUEUE_STOP, take_queue_stop, { "hContext", "SubmitSequence" } },
  { KERNEL, KERNEL_PRESENT, take_kernel_present, { "hWindow" } },
  { KERNEL, MMIO_FLIP, take_mmio_flip, { "FlipSubmitSequence", "Flags" } },
  { KERNEL, INDEPENDENT_FLIP, take_mmio_flip, { "SubmitSequence" } },
  { KERNEL, OVERLAY_MMIO_FLIP, take_overlay_mmio_flip, { "FlipSubmitSequence", "FlipEntryStatusAfterFlip" } },
  { KERNEL, VSYNC, take_sync, { "FlipFenceId" } },
  { KERNEL, OVERLAY_VSYNC, take_sync, { "FlipSubmitSequence" } },
  { KERNEL, OVERLAY_HSYNC, take_sync, { "FlipSubmitSequence" } },
  { WIN32K, TOKEN_SURFACE, take_surface, { "CompositionSurfaceLuid", "PresentCount", "BindId" } },
  { WIN32K, TOKEN_STATE, take_token_state, { "CompositionSurfaceLuid", "PresentCount", "BindId", "NewState", "IndependentFlip" } },
  { DWM, DWM_SURFACE_UPDATE, take_surface_update, { "luidSurface", "PresentCount", "bindId" } },
  { DWM, DWM_GET_HISTORY, take_dwm_history },
  { DWM, DWM_PRESENT, take_dwm_present },
  { NULL },
};
/* clang-format on */

static GArray *
list_presents (const Tracker *tracker)
{
  GArray *list = g_array_sized_new (FALSE, FALSE, sizeof (GbPresent), tracker->presents->len);

  for (Link link = 1; link <= tracker->presents->len; link++)
    {
      Present *present = get (tracker, link);

      if (present->composer != 0)
        display (present, get (tracker, present->composer)->shown.displayed_ns);
      if (present->shown.outcome != GB_PRESENT_UNKNOWN)
        present->shown.displayed_ns = GB_NULL;
      else if (present->shown.displayed_ns != GB_NULL)
        present->shown.outcome = GB_PRESENT_DISPLAYED;
      g_array_append_val (list, present->shown);
    }
  return list;
}

GArray *
gb_presents_find (GbTrace *trace, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) presents = g_array_new (FALSE, FALSE, sizeof (Present));
  g_autoptr (GArray) copied = g_array_new (FALSE, FALSE, sizeof (Link));
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (Link));
  Tracker tracker = { presents, copied, waiting, -1 };
  GArray *list =
    gb_event_routes_follow (routes, trace, &tracker, cancellable, error) ? list_presents (&tracker) : NULL;

  gb_id_map_clear (&tracker.in_runtime);
  gb_id_map_clear (&tracker.in_kernel);
  gb_id_map_clear (&tracker.by_process);
  gb_id_map_clear (&tracker.by_packet);
  gb_id_map_clear (&tracker.by_sequence);
  gb_id_map_clear (&tracker.by_token);
  gb_id_map_clear (&tracker.by_surface);
  return list;
}

static gboolean
has_kernel_presents (const GbTrace *trace)
{
  return gb_trace_has_events (trace, KERNEL,
                              GB_EVENT_IDS (BLIT, FLIP, OVERLAY_FLIP, HISTORY_START, HISTORY_DETAILED_START));
}

gboolean
gb_presents_are_recorded (const GbTable *table, const GbTrace *trace)
{
  return has_kernel_presents (trace) ||
         gb_trace_has_events (trace, DXGI, GB_EVENT_IDS (DXGI_START, DXGI_OVERLAY_START)) ||
         gb_trace_has_events (trace, D3D9, GB_EVENT_IDS (D3D9_START));
}

char *
gb_presents_explain_lack (const GbTable *table, const GbTrace *trace)
{
  char *lack = gb_event_routes_explain_lack (routes, trace);

  if (lack != NULL || !gb_presents_are_recorded (table, trace))
    return lack;
  if (!has_kernel_presents (trace))
    return g_strdup (_ ("This trace has no presents of the graphics kernel, so it is unknown which frames "
                        "were displayed, and when."));
  if (gb_trace_has_events (trace, KERNEL, GB_EVENT_IDS (HISTORY_START, HISTORY_DETAILED_START)) &&
      !gb_trace_has_events (trace, DWM, GB_EVENT_IDS (DWM_PRESENT)))
    return g_strdup (_ ("This trace has no events of the Desktop Window Manager, so it is unknown which of "
                        "the windows’ frames were displayed, and when."));
  return NULL;
}
