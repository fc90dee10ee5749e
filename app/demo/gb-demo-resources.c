#include "app/demo/gb-demo-resources.h"

#include "app/demo/gb-etl-resources.h"
#include "model/tables/gb-stored-resources.h"

#define VOLUME "\\Device\\HarddiskVolume3\\"
#define OWN_ADDRESS "192.0.2.15"
#define KERNEL_POOL G_GUINT64_CONSTANT (0xffffa00000000000)
#define USER_MEMORY G_GUINT64_CONSTANT (0x20000000000)
#define NORMAL_PRIORITY 3
#define REQUEST_BYTES 640
#define FILE_TYPE 37
#define EVENT_TYPE 16

/* A stack is matched to its event by time, so simultaneous events are written a tick apart. Samples use the
 * fifth tick. */
#define TICK_NS G_GINT64_CONSTANT (100)

static guint64
get_file_key (const char *path)
{
  return KERNEL_POOL + (guint64) g_str_hash (path) * 16;
}

static guint64
get_irp (const GbDemoThread *thread)
{
  return KERNEL_POOL + (guint64) thread->tid * 256;
}

static gboolean
is_file_transfer (const GbDemoStep *step)
{
  return step->transfer.kind == GB_DEMO_READ || step->transfer.kind == GB_DEMO_WRITE;
}

static GbAuthor
get_author (GbMoment at, gint64 ticks, const GbDemoThread *thread, const guint64 *stack)
{
  return (GbAuthor){ { at.cpu, at.time_ns + ticks * TICK_NS }, thread->pid, thread->tid, stack };
}

static GbWrittenRequest
describe_request (const GbDemoThread *thread, const GbDemoStep *step, gint64 start_ns)
{
  return (GbWrittenRequest){ step->transfer.kind == GB_DEMO_WRITE ? GB_WRITE_DISK_WRITE : GB_WRITE_DISK_READ,
                             get_irp (thread),
                             start_ns - TICK_NS,
                             thread->tid,
                             step->transfer.size,
                             get_file_key (step->transfer.object),
                             (guint64) g_str_hash (step->transfer.object) % 100000 << 20,
                             .priority = thread->priority < 8 ? 1 : NORMAL_PRIORITY };
}

static void
write_transfer (GbDemoLog *log, GbMoment at, const GbDemoThread *thread, const GbDemoStep *step,
                GbNetworkOperation operation)
{
  g_autofree char *local = g_strdup_printf (OWN_ADDRESS ":%u", 49152 + thread->tid);

  gb_write_transfer (gb_demo_log_get_writer (log), at,
                     &(GbWrittenTransfer){ operation, thread->pid,
                                           operation == GB_NETWORK_SEND ? REQUEST_BYTES : step->transfer.size,
                                           local, step->transfer.object });
}

void
gb_demo_log_request (GbDemoLog *log, GbMoment at, const GbDemoThread *thread, const GbDemoStep *step)
{
  GbEtlWriter *writer = gb_demo_log_get_writer (log);
  guint64 stack[GB_DEMO_MAX_FRAMES + 1];

  if (step->transfer.kind == GB_DEMO_EXCHANGE)
    write_transfer (log, at, thread, step, GB_NETWORK_SEND);
  if (step->transfer.kind == GB_DEMO_NO_TRANSFER || step->transfer.kind == GB_DEMO_EXCHANGE)
    return;

  GbWrittenRequest request = describe_request (thread, step, at.time_ns);

  gb_demo_log_walk (log, &(GbDemoPlace){ thread, { step->stack } }, stack);
  if (is_file_transfer (step))
    gb_write_file_operation (
      writer, get_author (at, -2, thread, stack),
      &(GbWrittenFileOperation){ step->transfer.kind == GB_DEMO_READ ? GB_FILE_READ : GB_FILE_WRITE,
                                 request.irp, request.file_key + 8, request.file_key, request.size,
                                 .detail = 1 });
  gb_write_disk_init (writer, get_author (at, -1, thread, stack), &request);
}

void
gb_demo_log_completion (GbDemoLog *log, GbMoment at, const GbDemoThread *thread, const GbDemoStep *step,
                        gint64 start_ns)
{
  if (step->transfer.kind == GB_DEMO_EXCHANGE)
    write_transfer (log, at, thread, step, GB_NETWORK_RECEIVE);
  else if (step->transfer.kind != GB_DEMO_NO_TRANSFER)
    {
      GbWrittenRequest request = describe_request (thread, step, start_ns);

      gb_write_disk_completion (gb_demo_log_get_writer (log), at, &request);
    }
}

void
gb_demo_log_resumption (GbDemoLog *log, GbMoment at, const GbDemoThread *thread, const GbDemoStep *step,
                        gint64 start_ns)
{
  GbEtlWriter *writer = gb_demo_log_get_writer (log);
  guint64 stack[GB_DEMO_MAX_FRAMES + 1];

  if (is_file_transfer (step))
    gb_write_file_end (writer, get_author (at, 1, thread, NULL), get_irp (thread), 0, step->transfer.size);
  if (step->transfer.kind != GB_DEMO_FAULT)
    return;
  gb_demo_log_walk (log, &(GbDemoPlace){ thread, { step->stack } }, stack);
  gb_write_hard_fault (writer, get_author (at, 1, thread, stack), start_ns - 2 * TICK_NS,
                       get_file_key (step->transfer.object), USER_MEMORY + step->transfer.size,
                       step->transfer.size);
}

/* @index is the block's or handle's among those of its kind; @older is that of the one to free, or 0. */
static void
write_acquisition (GbEtlWriter *writer, GbAuthor by, const GbDemoResource *resource, guint32 index,
                   guint32 older)
{
  GbWrittenHandle handle = { 4 * index, resource->name != NULL ? FILE_TYPE : EVENT_TYPE,
                             KERNEL_POOL + (guint64) index * 64, resource->name };
  GbAuthor freer = { by.at, by.pid, by.tid };

  freer.at.time_ns += TICK_NS;
  if (resource->kind == GB_DEMO_ALLOCATE)
    gb_write_heap_alloc (writer, by, USER_MEMORY, USER_MEMORY + ((guint64) index << 20), resource->size);
  else
    gb_write_handle (writer, by, GB_WRITE_HANDLE_CREATE, &handle);
  if (older == 0)
    return;
  handle.value = 4 * older;
  if (resource->kind == GB_DEMO_ALLOCATE)
    gb_write_heap_free (writer, freer, USER_MEMORY, USER_MEMORY + ((guint64) older << 20));
  else
    gb_write_handle (writer, freer, GB_WRITE_HANDLE_CLOSE, &handle);
}

void
gb_demo_log_acquisition (GbDemoLog *log, GbMoment at, const GbDemoThread *thread, const GbDemoStep *step,
                         guint round)
{
  guint64 stack[GB_DEMO_MAX_FRAMES + 1];
  const GbDemoResource *resource = &step->resource;
  guint32 place = step - thread->steps + 1;

  gb_demo_log_walk (log, &(GbDemoPlace){ thread, { step->stack } }, stack);
  write_acquisition (gb_demo_log_get_writer (log), get_author (at, -2, thread, stack), resource,
                     round * thread->n_steps + place,
                     resource->n_rounds_kept > 0 && round >= resource->n_rounds_kept
                       ? (round - resource->n_rounds_kept) * thread->n_steps + place
                       : 0);
}

void
gb_demo_write_resource_names (GbEtlWriter *writer, GbMoment at, const GbDemoStory *story)
{
  g_autoptr (GHashTable) named = g_hash_table_new (g_str_hash, g_str_equal);

  for (const GbDemoThread *thread = story->threads; thread < story->threads + story->n_threads; thread++)
    for (const GbDemoStep *step = thread->steps; step < thread->steps + thread->n_steps; step++)
      if ((is_file_transfer (step) || step->transfer.kind == GB_DEMO_FAULT) &&
          g_hash_table_add (named, (gpointer) step->transfer.object))
        {
          g_autofree char *path = g_strconcat (VOLUME, step->transfer.object, NULL);

          gb_write_file_name (writer, at, GB_WRITE_FILE_RUNDOWN, get_file_key (step->transfer.object), path);
        }
  gb_write_object_type (writer, at, EVENT_TYPE, "Event");
  gb_write_object_type (writer, at, FILE_TYPE, "File");
  gb_write_volume (writer, at, VOLUME, "C:\\");
}
