/* Prints how long the table of each definition file takes to derive from a trace. With a trace alone, it
 * writes that: ten million simulated events of http.sys, for docs/examples/http-requests.gbtable. */
#include <time.h>

#include "app/demo/gb-etl-providers.h"
#include "import/gb-import.h"
#include "model/base/gb-files.h"
#include "model/definitions/gb-definition.h"
#include "model/table/gb-rows.h"

#define HTTP_SERVICE "dd5ef90a-6398-47a4-ad34-4dcecdef795f"
#define N_REQUESTS 5000000
#define N_URLS 1000
#define N_AT_ONCE 100
#define N_RUNS 5

static void
write_event (GbEtlSession *session, guint32 request, guint16 id, gint64 time_ns)
{
  g_autofree char *activity = g_strdup_printf ("%08x-0000-ff00-b63f-84710c7967bb", request);

  gb_etl_session_emit_manifested (session,
                                  &(GbProviderEvent){ HTTP_SERVICE, time_ns, request % 2, 100,
                                                      104 + request % 8 * 4, id, .activity_id = activity });
}

static gboolean
write_trace (const char *path, GError **error)
{
  static const GbWriterField parse[] = {
    { "RequestObj", GB_IN_POINTER }, { "HttpVerb", GB_IN_UINT32 }, { "Url", GB_IN_UTF16 }, { NULL }
  };
  static const GbWriterField send[] = { { "RequestId", GB_IN_HEX64 },
                                        { "HttpStatus", GB_IN_UINT16 },
                                        { NULL } };
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ 0 });
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);
  gint64 time_ns = 0;

  gb_etl_session_emit_event_info (session, &(GbProviderEvent){ HTTP_SERVICE, .id = 2 },
                                  &(GbWriterSchema){ "Parse", .fields = parse });
  gb_etl_session_emit_event_info (session, &(GbProviderEvent){ HTTP_SERVICE, .id = 12 },
                                  &(GbWriterSchema){ "FastSend", .fields = send });
  for (guint32 request = 0; request < N_REQUESTS + N_AT_ONCE; request++)
    {
      g_autofree char *url = g_strdup_printf ("http://shop:80/item/%u", request % N_URLS);

      if (request < N_REQUESTS)
        {
          gb_etl_session_put (session, request, 8);
          gb_etl_session_put (session, 4, 4);
          gb_etl_session_put_utf16 (session, url);
          write_event (session, request, 2, time_ns += 1000);
        }
      if (request >= N_AT_ONCE)
        {
          gb_etl_session_put (session, request, 8);
          gb_etl_session_put (session, 200, 2);
          write_event (session, request - N_AT_ONCE, 12, time_ns += 1000);
        }
    }

  g_autoptr (GBytes) file = gb_etl_session_finish (session, time_ns);

  return gb_files_replace (path, g_bytes_get_data (file, NULL), g_bytes_get_size (file), error);
}

static gboolean
time_definition (GbTrace *trace, const char *path, GError **error)
{
  gsize size;
  g_autofree char *text = gb_files_read (path, &size, error);
  g_autoptr (GbDefinition) definition = text != NULL ? gb_definition_parse (path, text, size, error) : NULL;

  for (guint run = 0; definition != NULL && run < N_RUNS; run++)
    {
      const gint64 start_us = g_get_monotonic_time ();
      const clock_t start_cpu = clock ();
      g_autoptr (GbRows) rows = definition->table.derive (&definition->table, trace, NULL, NULL, error);

      if (rows == NULL)
        return FALSE;
      g_print ("%s: %u rows in %.2f s, with %.2f s of CPU time\n", definition->table.name, rows->count,
               (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC,
               (double) (clock () - start_cpu) / CLOCKS_PER_SEC);
    }
  return definition != NULL;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc < 2 || (argc == 2 && g_file_test (argv[1], G_FILE_TEST_EXISTS)))
    {
      g_printerr ("Usage: time-definition NEW.etl, and then time-definition TRACE DEFINITION...\n");
      return 2;
    }

  g_autoptr (GbTrace) trace = argc > 2 ? gb_import_open (argv[1], &(GbImportOptions){ 0 }, &error) : NULL;

  if (argc == 2)
    write_trace (argv[1], &error);
  for (int i = 2; i < argc && error == NULL; i++)
    time_definition (trace, argv[i], &error);
  if (error != NULL)
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
