#include "import/formats/procmon/gb-pml-rows.h"

#include "import/core/gb-table-writer.h"
#include "import/formats/procmon/gb-pml-codes.h"
#include "model/base/gb-hash.h"
#include "model/trace/gb-event-body.h"

struct GbPmlRows
{
  GbTraceBuilder *builder;
  const GbPmlImages *images;
  GbPmlStacks *stacks;
  GbTableWriter *events;
  GbIdMap results; /* status -> text + 1 */

  /* Nearly every event has a different detail, so details are written page by page, and deduplicated only
   * within a page. */
  GByteArray *page;
  guint32 page_number;
  GbIdMap details; /* hash -> offset in the page + 1 */
};

GbPmlRows *
gb_pml_rows_new (GbTraceBuilder *builder, const GbPmlImages *images, GbPmlStacks *stacks)
{
  static const GbTableWriterColumn columns[] = { [GB_N_ROW_CELLS] = { "class" },
                                                 { "operation", GB_CELL_TEXT },
                                                 { "path", GB_CELL_PATH },
                                                 { "result", GB_CELL_TEXT },
                                                 { "status" },
                                                 { "category" },
                                                 { "size" },
                                                 { "detail" } };
  static const GbTableWriterSchema schema = { GB_PROCMON_TABLE, columns, G_N_ELEMENTS (columns) };
  GbPmlRows rows = { builder, images, stacks, gb_table_writer_new (builder, &schema, NULL),
                     .page = g_byte_array_new () };

  return g_memdup2 (&rows, sizeof rows);
}

void
gb_pml_rows_free (GbPmlRows *rows)
{
  gb_id_map_clear (&rows->results);
  gb_id_map_clear (&rows->details);
  g_byte_array_unref (rows->page);
  g_free (rows);
}

static void
flush_page (GbPmlRows *rows)
{
  if (rows->page->len > 0)
    gb_store_writer_add_page (rows->builder->writer, rows->page_number++, rows->page);
  g_byte_array_set_size (rows->page, 0);
  gb_id_map_clear (&rows->details);
}

static gint64
store_detail (GbPmlRows *rows, const GString *detail)
{
  gsize size = MIN (detail->len, G_MAXUINT16);

  if (size == 0)
    return GB_NULL;
  while ((detail->str[size] & 0xc0) == 0x80)
    size--;
  if (rows->page->len >= GB_PAGE_BYTES)
    flush_page (rows);

  guint32 *known = gb_id_map_slot (&rows->details, gb_hash (detail->str, size, 0));

  if (*known == 0)
    {
      *known = rows->page->len + 1;
      gb_event_body_append (&(GbEventBody){ .payload = (const guint8 *) detail->str, size }, rows->page);
    }
  return gb_body_place (rows->page_number, *known - 1);
}

static gint64
intern_result (GbPmlRows *rows, guint32 status)
{
  guint32 *known = gb_id_map_slot (&rows->results, status);

  if (*known == 0)
    {
      g_autofree char *name = gb_pml_name_result (status);

      *known = gb_text_pool_add (rows->builder->texts, name) + 1;
    }
  return *known - 1;
}

/* The kernel takes the stack by a call in the thread, so its innermost frames are always the kernel's. A
 * thread that ran mostly in user mode is charged to its innermost user frame. */
static guint64
find_charged_address (const GbPmlRows *rows, const GbPmlEvent *event, const GbPmlMeaning *meaning)
{
  guint pointer_size = event->log->pointer_size;

  for (GbCursor rest = event->stack; rest.size > 0 && meaning->user_ns >= meaning->kernel_ns;)
    {
      guint64 address = gb_cursor_pointer (&rest, pointer_size);

      if (!gb_pml_images_is_kernel (rows->images, address))
        return address;
    }
  return gb_read_pointer (event->stack.data, pointer_size);
}

static void
add_sample (GbPmlRows *rows, const GbPmlEvent *event, const GbPmlMeaning *meaning, guint32 process,
            guint32 thread, guint32 stack)
{
  const guint64 address = stack != GB_NO_ID ? find_charged_address (rows, event, meaning) : 0;
  const guint32 frame =
    stack != GB_NO_ID ? gb_pml_stacks_intern_frame (rows->stacks, process, address) : GB_NO_ID;

  gb_trace_builder_add_sample (rows->builder,
                               &(GbSampleRow){ event->time_ns, meaning->user_ns + meaning->kernel_ns, thread,
                                               GB_NO_ID, address, frame, stack, GB_SAMPLE_REGULAR,
                                               .priority = GB_NULL, .service = GB_NO_ID });
}

void
gb_pml_rows_add (GbPmlRows *rows, const GbPmlEvent *event, const GbPmlMeaning *meaning, guint32 process,
                 guint32 thread)
{
  guint32 stack = gb_pml_stacks_intern (rows->stacks, process, event);
  gboolean is_pending = event->status == GB_PML_STATUS_PENDING;
  const gint64 values[] = {
    event->time_ns,
    event->duration_ns != GB_NULL ? event->time_ns + event->duration_ns : GB_NULL,
    gb_id_to_cell (thread),
    process,
    gb_id_to_cell (stack),
    event->event_class - GB_PML_PROCESS,
    gb_text_pool_add (rows->builder->texts, meaning->operation),
    gb_text_pool_add (rows->builder->paths, meaning->path->str),
    is_pending ? GB_NULL : intern_result (rows, event->status),
    is_pending ? GB_NULL : event->status,
    meaning->category,
    meaning->size_bytes,
    store_detail (rows, meaning->detail),
  };

  gb_table_writer_write (rows->events, values);
  if (meaning->effect == GB_PML_SAMPLES_THREAD)
    add_sample (rows, event, meaning, process, thread, stack);
}

void
gb_pml_rows_finish (GbPmlRows *rows)
{
  flush_page (rows);
}
