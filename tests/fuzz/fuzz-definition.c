/* The input is a table definition, whose table is then made from a small trace and shown with each preset. */
#include "model/definitions/gb-definition.h"
#include "model/table/gb-rows.h"
#include "model/tables/gb-table-events.h"
#include "tests/events/gb-event-samples.h"
#include "tests/fuzz/gb-fuzz-tables.h"
#include "tests/fuzz/gb-fuzz-trace.h"
#include "tests/fuzz/gb-fuzz.h"

#define LOAD "Provider='" PROVIDER "' Name='Load'"
#define TIMES "<Column Name='A' Role='Start'/><Column Name='B' Role='End'/><Column Name='D' Role='Duration'/>"
/* A query may rightly run until its time limit, which is longer than an input may take. */
#define MOST_US (G_USEC_PER_SEC / 2)

static gpointer
cancel_unless_told (gpointer done)
{
  GCancellable *cancellable = g_async_queue_pop (done);

  if (g_async_queue_timeout_pop (done, MOST_US) == NULL)
    g_cancellable_cancel (cancellable);
  return NULL;
}

static gboolean
derive (const GbTable *table, GbTrace *trace)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncQueue) done = g_async_queue_new ();
  g_autoptr (GError) error = NULL;

  g_async_queue_push (done, cancellable);

  GThread *timer = g_thread_new ("timer", cancel_unless_told, done);
  g_autoptr (GbRows) rows = gb_rows_open (table, trace, NULL, cancellable, &error);

  g_async_queue_push (done, cancellable);
  g_thread_join (timer);
  g_assert_true ((rows == NULL) == (error != NULL));
  assert_utf8 (error != NULL ? error->message : NULL);
  return rows != NULL;
}

static gboolean
run (const guint8 *data, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GbDefinition) definition = gb_definition_parse ("t.gbtable", (const char *) data, size, &error);

  if (definition == NULL)
    {
      assert_utf8 (error->message);
      g_assert_true (g_str_has_prefix (error->message, "t.gbtable: line "));
      return FALSE;
    }

  g_autoptr (GbTrace) trace = gb_trace_new_edition (gb_fuzz_trace_get ());
  const GbTable *table = &definition->table;
  g_autofree char *lack = table->explain_lack (table, trace);

  assert_utf8 (lack);
  g_ptr_array_add (definition->readable, (gpointer) &gb_table_generic_events);
  if (!derive (table, trace))
    return FALSE;
  for (guint i = 0; i < table->presets->len; i++)
    gb_fuzz_compute_view (trace, table, table->presets->pdata[i], gb_trace_get_info (trace)->full);
  return TRUE;
}

static void
add_seeds (GPtrArray *seeds)
{
  static const char *const bodies[] = {
    "<Events><Event Provider='" PROVIDER
    ", Windows Kernel' Version='0-9'/></Events><Column Name='step' Bits='0-1'>"
    "<Value Is='1' Text='One'/></Column><Column Name='S' Role='Stack'/><Column Name='P' Role='Process'/>",
    "<Pairs Key='etw:ActivityId' Open='Instant'><Start " LOAD
    "><Where Field='step' Is='1'/></Start><Stop " LOAD " Opcode='2'/></Pairs>"
    "<Column Name='T' Role='ThreadId' From='Stop'/>" TIMES
    "<Preset Name='P' Keys='T' Data='max(D)' Graph='A, B'/>",
    "<Steps Key='etw:Thread'><Event " LOAD
    "/></Steps><Column Name='step' Type='size' Unit='4KB' Level='true'/>" TIMES
    "<Preset Name='P' Graph='step' InitialFilterQuery='[D]:>0'/>",
    "<Events><Event " LOAD "/></Events><Lookup Name='L' Key='step'><Event " LOAD
    " Key='etw:Opcode'/></Lookup>"
    "<Column Name='N' From='L' Field='etw:Time' Hidden='true'/><Column Name='A' Role='Start' Sql='n - 5'/>"
    "<Column Name='I' Role='ProcessId' Field='x, step'/>",
    "<Sql>SELECT time a, time + 9 b, thread_id t, stack FROM generic_events</Sql>" TIMES
    "<Column Name='T' Role='ThreadId'/><Column Name='Stack' Role='Stack'/><Column Name='N' "
    "Role='ThreadName'/>",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (bodies); i++)
    {
      g_autofree char *xml =
        g_strconcat ("<Table Name='T' Record='wpr -start CPU'>", bodies[i], "</Table>", NULL);

      gb_fuzz_add_text (seeds, xml);
    }
}

const GbFuzzTarget gb_fuzz_definition = { "definition", run, add_seeds, 3000 };
