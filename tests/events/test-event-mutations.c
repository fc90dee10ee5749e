/* Damages records, manifests and format files. Whatever is read from them must be well formed. With -m
 * thorough there are a hundred times the rounds. */
#include "import/events/gb-manifest.h"
#include "import/events/gb-message.h"
#include "import/events/gb-payload.h"
#include "import/events/gb-tmf.h"
#include "tests/etl/gb-provider-events.h"
#include "tests/events/gb-event-samples.h"

#define SEED 5

static guint
count_rounds (guint quick)
{
  return g_test_thorough () ? 100 * quick : quick;
}

/* A block of exactly *@size bytes. New bytes are mostly ones from elsewhere in it, which keeps its syntax
 * alive. */
static guint8 *
mutate (GRand *rand, const void *original, gsize *size)
{
  if (g_rand_int_range (rand, 0, 8) == 0)
    *size = g_rand_int_range (rand, 1, (gint32) *size + 1);

  guint8 *data = g_memdup2 (original, *size);

  for (int n = g_rand_int_range (rand, 1, 4); n > 0; n--)
    {
      const guint8 choices[] = { 0, 0xff, g_rand_int (rand), data[g_rand_int (rand) % *size],
                                 data[g_rand_int (rand) % *size] };

      data[g_rand_int (rand) % *size] = choices[g_rand_int (rand) % sizeof choices];
    }
  return data;
}

static GbEventLog *
write_samples (void)
{
  GbEventLog *log = gb_event_log_new ();

  gb_etl_session_emit_manifest (log->session, EVENT (0), gb_sample_manifest, 1000);
  gb_sample_emit_merged (log->session);
  gb_sample_emit_order (log->session);
  gb_sample_emit_nested (log->session);
  gb_sample_emit_messages (log->session);
  gb_etl_session_emit_string (log->session, EVENT (.related_activity_id = PROVIDER, .stack = FRAMES (APP)),
                              "text");
  gb_fixture_add_program (log->writer, AT (1), GB_OPCODE_START, 8, 9, "a.exe");
  gb_event_log_read_session (log);
  return log;
}

static void
test_records (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (SEED);
  g_autoptr (GbEventLog) log = write_samples ();
  g_autofree char *format_file = gb_test_write ("a.tmf", gb_sample_format_file, -1);
  guint n_by_fit[GB_EVENT_HAS_NO_SCHEMA + 1] = { 0 };

  for (guint round = 0; round < count_rounds (100); round++)
    {
      g_autoptr (GbSchemas) schemas = gb_schemas_new ();
      GbEventDecoder *decoder = gb_schemas_get_decoder (schemas);

      g_assert_true (gb_schemas_add_format_files (schemas, format_file, NULL));
      /* The first pass gives the schemas, and the others use them. */
      for (guint i = 0; i < 20 * log->events->len; i++)
        {
          const GbRecord *original = &gb_event_log_get (log, i % log->events->len)->record;
          gsize size = original->size;
          g_autofree guint8 *data = g_rand_boolean (rand) ? mutate (rand, original->header, &size)
                                                          : g_memdup2 (original->header, size);
          GbRecord record;
          GbEventRecord event;

          if (gb_record_parse (data, size, &record) != GB_RECORD_WHOLE)
            continue;
          gb_event_record_parse (&record, &event);
          g_assert_true (event.payload >= data && event.payload + event.payload_size <= data + size);
          if (i >= log->events->len)
            {
              const GbEventSchema *schema = decoder->find (decoder, &event.kind);

              g_assert_true (g_utf8_validate (schema->event_name, -1, NULL));
              decoder->decode (schema, &event.kind, event.payload, event.payload_size, TRUE, &log->decoded);
              gb_event_assert_well_formed (&log->decoded);
              n_by_fit[log->decoded.fit]++;
            }
          else if (gb_event_kind_carries_schema (&event.kind))
            gb_schemas_add_event (schemas, &event.kind, 0, event.payload, event.payload_size);
        }
    }
  for (gsize i = 0; i < G_N_ELEMENTS (n_by_fit); i++)
    g_assert_cmpuint (n_by_fit[i], >, 0);
}

static void
mutate_file (const char *text, gboolean (*read) (GbSchemaSet *, const char *, gsize, GPtrArray *, GError **))
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (SEED);
  g_autoptr (GbEventLog) log = write_samples ();
  guint n_decoded = 0;

  for (guint round = 0; round < count_rounds (2000); round++)
    {
      g_autoptr (GbSchemaSet) set = gb_schema_set_new (GB_SCHEMA_FROM_USER);
      g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (GError) error = NULL;
      gsize size = strlen (text);
      g_autofree guint8 *data = mutate (rand, text, &size);
      const gboolean was_read = read (set, (const char *) data, size, faults, &error);

      g_assert_true (was_read == (error == NULL));
      for (guint i = 0; i < log->events->len; i++)
        {
          const GbEventRecord *event = &gb_event_log_get (log, i)->event;
          const GbEventKind *kind = &event->kind;
          const GbSchema *schema =
            gb_schema_set_find (set, &(GbSchemaKey){ kind->provider, kind->style, kind->id, kind->version });

          if (schema == NULL)
            continue;
          gb_payload_decode (schema->layout, 8, event->payload, event->payload_size, &log->decoded);
          if (schema->about.message != NULL)
            gb_message_format (schema->about.message, kind, &log->decoded);
          gb_event_assert_well_formed (&log->decoded);
          n_decoded++;
        }
    }
  g_assert_cmpuint (n_decoded, >, 0);
}

static void
test_manifests (void)
{
  mutate_file (gb_sample_manifest, gb_manifest_read);
}

static void
test_format_files (void)
{
  mutate_file (gb_sample_format_file, gb_tmf_read);
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/events/mutations/records", test_records);
  gb_test_add ("/events/mutations/manifests", test_manifests);
  gb_test_add ("/events/mutations/format-files", test_format_files);
  return gb_test_run ();
}
